"""Tables, JSON and progress for output that may be too long to hold in memory."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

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
                document = json.dumps(entry.model_dump(mode="json"))
                print(",\n" if position else "\n", document, sep="", end="")
            print("]", end="")
    print("}")


@contextmanager
def progress_line(verb: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error: redrawn on a terminal, and otherwise a line every few seconds."""
    redraws = sys.stderr.isatty()
    shown_at = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown_at
        if (now := time.monotonic()) - shown_at >= (0.25 if redraws else 5):
            shown_at = now
            line = f"{verb} {done:,} of {max(done, total):,} turns"
            print(line, end="\r" if redraws else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if redraws:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
