"""Tables, JSON and progress for output that may be too long to hold in memory."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel
from rich.cells import cell_len

from sayso.cli.plain_text import one_line

TEXT_SHOWN = 100


def excerpt(text: str, length: int = TEXT_SHOWN) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def say(line: str = "") -> None:
    print(one_line(line))


def print_table(header: Sequence[str], rows: Callable[[], Iterable[Sequence[object]]]) -> None:
    """Reads `rows` twice, the first time for the widths."""
    widths = [len(title) for title in header]
    for row in rows():
        widths = [max(width, cell_len(_cell(c))) for width, c in zip(widths, row, strict=True)]
    for part in ([header], rows()):
        for row in part:
            cells = zip(map(_cell, row), widths, strict=True)
            print(
                "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip()
            )


def _cell(value: object) -> str:
    return one_line(str(value)).replace("\t", "\\t")


def print_json(fields: Mapping[str, Any], **lists: Iterable[BaseModel] | None) -> None:
    """One document, in ASCII so that no character in it acts on a terminal."""
    print(json.dumps(fields).removesuffix("}"), end="")
    for name, entries in lists.items():
        if entries is not None:
            print(f', "{name}": [', end="")
            for position, entry in enumerate(entries):
                print(
                    "," * bool(position),
                    json.dumps(entry.model_dump(mode="json")),
                    sep="\n",
                    end="",
                )
            print("]", end="")
    print("}")


class ProgressLine:
    """On standard error: redrawn on a terminal, and otherwise a line every few seconds."""

    def __init__(self, verb: str) -> None:
        self._verb = verb
        self._redraws = sys.stderr.isatty()
        self._interval = 0.25 if self._redraws else 5.0
        self._due = time.monotonic() + self._interval

    def __call__(self, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + self._interval
            line = f"{self._verb} {done:,} of {max(done, total):,} turns"
            print(line, end="\r" if self._redraws else "\n", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._redraws:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
