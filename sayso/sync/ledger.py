"""What sync remembers of a file, among the project's untracked state: digests, never words."""

from contextlib import suppress
from typing import NamedTuple, Self

from pydantic import BaseModel

from sayso.assistants.project import Project
from sayso.client.models import Card
from sayso.sync.document import digest

HEADS_KEPT = 20


class Line(NamedTuple):
    number: int
    """The note or draft that it stood for. 0 if Sayso does not take this line."""
    stamp: str
    """Of that note's text and topic at the time."""
    place: float | None
    seen: float
    """When sync last found it in the file."""
    replaces: int = 0
    """For a draft, which an assistant's token may not see once it is settled."""


class Checkout(BaseModel):
    """The file as the last sync left it in one worktree."""

    committed: str
    """The blob that it had in HEAD."""
    keys: set[str]


class Ledger(BaseModel):
    """One for all branches and worktrees, since a line means the same in each."""

    engagement: str = ""
    mark: str | None = None
    """Tells whether the server still has the record in which these numbers were given."""
    lines: dict[str, Line] = {}
    """By key, every line that the file has had at a sync."""
    absent: set[int] = set()
    """Notes whose absence from the file is no news: sync took them out, or has proposed that."""
    heads: list[str] = []
    """The latest commits at which it was synced."""
    checkouts: dict[str, Checkout] = {}

    @classmethod
    def load(cls, project: Project, file: str) -> Self:
        """A damaged one counts as none: the record and Git's history tell most of it again."""
        with suppress(FileNotFoundError, ValueError):
            return cls.model_validate_json((project.state / _name(file)).read_bytes())
        return cls()

    def save(self, project: Project, file: str) -> None:
        self.heads = list(dict.fromkeys(reversed(self.heads)))[:HEADS_KEPT][::-1]
        project.keep(_name(file), self.model_dump_json())

    def remember(self, key: str, note: Card, now: float) -> None:
        self.lines[key] = Line(
            note.display_number, stamp(note), note.place, now, note.replaces or 0
        )


def stamp(note: Card) -> str:
    return digest(note.content, note.topic)


def _name(file: str) -> str:
    return f"{digest(file.encode(errors='surrogateescape').hex())}.sync"
