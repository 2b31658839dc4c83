"""What Git knows of the file. It tells an edit from a change of branch."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from sayso.assistants.project import Project
from sayso.errors import SaysoError
from sayso.sync.document import Document, Entry

VERSIONS_READ = 50

_BLAMED = re.compile(r"^([0-9a-f]{40,}) \d+ (\d+).*\nauthor (.*)\n.*\nauthor-time (\d+)", re.M)


class Change(NamedTuple):
    commit: str
    author: str
    time: float


class History:
    """Empty outside Git, and for a file that this branch has never committed."""

    def __init__(self, project: Project, file: str) -> None:
        self._git, self._file = project.git, file
        self.head = self._resolved("HEAD") if project.git_dir and file[0] != "/" else ""
        self.committed = self.head and self._resolved(f"HEAD:{file}")
        """The file's blob in HEAD."""

    def _resolved(self, name: str) -> str:
        return self._git("rev-parse", "--quiet", "--verify", name)

    @cached_property
    def is_clean(self) -> bool:
        return bool(self.committed) and self._git("hash-object", "--", self._file) == self.committed

    @cached_property
    def keys_in_head(self) -> set[str]:
        return {entry.key for entry in self._entries(self.committed)} if self.committed else set()

    def earlier_entries(self) -> Iterator[Entry]:
        """Of the file's latest versions on this branch, the newest first."""
        if self.committed:
            latest = ("rev-list", f"-{VERSIONS_READ}", "--full-history", "HEAD", "--", self._file)
            for commit in self._git(*latest).split():
                yield from self._entries(f"{commit}:{self._file}")

    def _entries(self, blob: str) -> list[Entry]:
        # A commit may have removed the file, or have left it unreadable.
        with suppress(SaysoError, UnicodeError):
            return Document(self._git("cat-file", "blob", blob).encode().decode()).entries
        return []

    @cached_property
    def _blame(self) -> dict[int, Change]:
        asked = ("blame", "-w", "--no-ignore-revs-file", "--line-porcelain", "--", self._file)
        found = _BLAMED.findall(self._git(*asked)) if self.committed else []
        return {
            int(n): Change(commit, who, int(at))
            for commit, n, who, at in found
            if commit.strip("0")
        }

    def last_change(self, entry: Entry) -> Change:
        """To its lines, or to a heading over them. With no commit, if that is not committed."""
        spans = (entry.own, *(span for span in entry.over if span.kind != "title"))
        uncommitted = Change("", "", time.time())
        lines = (line for span in spans for line in range(span.line, span.end))
        return max((self._blame.get(n, uncommitted) for n in lines), key=lambda change: change.time)

    def is_before(self, commit: str, heads: Sequence[str]) -> bool:
        """Whether one of those commits has it in its history."""
        excluded = (f"^{head}" for head in heads)
        return bool(commit) and not self._git(
            "rev-list", "-1", "--ignore-missing", commit, *excluded
        )

    def remover(self, entry: Entry) -> str:
        """The author of the commit that took it out."""
        if entry.key in self.keys_in_head:
            return ""
        words = " ".join(entry.own.text.split("\n")[0].split(" ")[:6])
        return self._git(
            "log", "-1", "--no-show-signature", "--format=%aN", f"-S{words}", "--", self._file
        )
