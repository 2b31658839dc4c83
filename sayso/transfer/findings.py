"""What a reader yields, and what it has to say about the rest of the file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from sayso.errors import SaysoError


class Note(NamedTuple):
    line: int
    text: str


class BadLine(SaysoError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass
class Remarks:
    skipped: Counter[str] = field(default_factory=Counter)
    """How many things were left out, by what they are."""
    warnings: list[str] = field(default_factory=list)


def tidy(text: str) -> str:
    """Text from another program, less the marks of how it was saved."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def is_current_note(kind: object, state: object, line: int, remarks: Remarks) -> bool:
    """For a row of Sayso's own export. Authority never travels, and what was put away stays so."""
    kind, state = str(kind).strip().lower(), str(state).strip().lower()
    if kind == "grant":
        remarks.skipped["grants"] += 1
    elif kind != "note":
        raise BadLine(line, "the kind is neither note nor grant")
    elif state in ("held", "committed"):
        return True
    elif state in ("discarded", "retracted"):
        remarks.skipped[f"{state} notes"] += 1
    else:
        raise BadLine(line, "the state is not held, committed, discarded or retracted")
    return False
