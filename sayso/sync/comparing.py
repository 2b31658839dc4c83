"""Compares the file with the notes, and works out which side changed what."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from sayso.client.models import Assertion
from sayso.language.secrets import looks_secret
from sayso.sync.document import Document, Entry, essence, less
from sayso.sync.history import History
from sayso.sync.ledger import Checkout, Ledger, stamp

ALIKE = 0.55
"""How much of its text a line shares with the note that it rewords."""

Notes = dict[int, Assertion]


class Standing(NamedTuple):
    """How one entry of the file stands with the record."""

    kind: Literal["same", "waiting", "outdated", "turned down", "edited"]
    number: int = 0
    """The note that it is, or was, or would change."""
    draft: int = 0


class Edit(NamedTuple):
    """What to propose: with no note a new one, and with no entry a retraction."""

    entry: Entry | None
    note: Assertion | None
    author: str = ""

    @property
    def text(self) -> str:
        """A note that did not repeat its headings does not start to."""
        assert self.entry
        if self.note and same_topic(self.note.topic, self.entry.topic):
            if less(self.entry.labels, self.note.content) == self.note.content:
                return self.entry.readings()[-1]
        elif self.note and _says(self.entry, self.note):
            return self.note.content
        return self.entry.text


def same_topic(one: str | None, other: str | None) -> bool:
    return essence(one or "").casefold() == essence(other or "").casefold()


def fits_under(entry: Entry, topic: str | None) -> bool:
    """A note with no topic may stand under any heading."""
    return not topic or same_topic(topic, entry.topic)


def _says(entry: Entry, note: Assertion) -> bool:
    return essence(note.content) in map(essence, entry.readings())


def kept_out(note: Assertion | None, notes: Notes) -> str:
    """Why a note does not belong in the file, if it does not."""
    if note is None or note.state != "committed":
        return "is no longer saved"
    # An earlier release flagged fewer credentials.
    words = f"{note.topic or ''}\n{note.content}"
    if note.secret or (not getattr(note, "cleared", False) and looks_secret(words)):
        return "is a secret"
    if note.about_me or note.everywhere:
        return "is personal"
    if note.lapsed:
        return "has lapsed"
    later = next((n for n in note.outdated_by if kept_out(notes.get(n), notes)), None)
    return f"may be outdated by note {later}, which is kept out of the file" if later else ""


class Comparison:
    def __init__(
        self,
        document: Document,
        notes: Notes,
        ledger: Ledger,
        history: History,
        last: Checkout | None,
    ) -> None:
        self.notes, self._ledger, self._history, self._last = notes, ledger, history, last
        self._by_text: dict[str, list[Assertion]] = defaultdict(list)
        for note in reversed(notes.values()):
            for text in {essence(version.content) for version in note.versions} - {""}:
                self._by_text[text] += [] if note.retracts else [note]
        self.standings = {entry: self._standing(entry) for entry in document.entries}

    def namesake(self, entry: Entry) -> Assertion | None:
        """The note that has its text, saved rather than held, or else the last one that had it."""
        texts = [essence(text) for text in entry.readings()]

        def fit(note: Assertion) -> tuple[bool, ...]:
            has_it = essence(note.content) in texts and note.state in ("committed", "held")
            is_here = same_topic(note.topic, entry.topic)
            return has_it, has_it and is_here, note.state == "committed"

        return max(
            (n for text in texts for n in self._by_text.get(text, ())), key=fit, default=None
        )

    def _standing(self, entry: Entry) -> Standing:
        line, note = self._ledger.lines.get(entry.key), self.namesake(entry)
        known = self.notes.get(line.number) if line else None
        if line and not line.number:
            return Standing("waiting")
        if line and known and known.state == "committed" and line.stamp == stamp(known):
            return Standing("same", line.number)
        if note and not line and _says(entry, note):
            if note.state == "committed" and (fits_under(entry, note.topic) or not entry.topic):
                return Standing("same", note.display_number)
            if not any(fits_under(entry, version.topic) for version in note.versions):
                is_saved = note.state == "committed"
                return Standing("edited", note.display_number if is_saved else 0)
        # The same words may have been said again since the line's own note ended.
        is_live = note and note.state in ("held", "committed") and _says(entry, note)
        if line and not (is_live and (known is None or known.state != "committed")):
            number = line.number if known else line.replaces or line.number
            return self._since(entry, number, line.seen)
        if note:
            return self._since(entry, note.display_number, note.versions[-1].created_at.timestamp())
        # On an old branch, a line that a later commit had removed by the time of a sync.
        heads = self._ledger.heads
        if heads and self._history.is_before(self._history.last_change(entry).commit, heads):
            return Standing("outdated")
        return Standing("edited")

    def _since(self, entry: Entry, number: int, seen: float) -> Standing:
        """For a line that once stood for this note or draft."""
        note = self.notes.get(number)
        if note and note.state == "held":
            return Standing("waiting", note.replaces or 0, number)
        if note and note.state == "discarded":
            parts = range(note.used_for or 0, (note.used_for or 0) + note.split_into)
            if any(self.notes[n].state == "held" for n in parts if n in self.notes):
                return Standing("waiting", 0, number)
            if note.left_as not in ("replacement", "split"):
                return Standing("turned down", note.replaces or 0, number)
            number = 0 if parts else note.used_for or 0
            note = self.notes.get(number)
        is_saved = note is not None and note.state == "committed"
        if note and is_saved and fits_under(entry, note.topic) and _says(entry, note):
            return Standing("same", number)
        # Someone put it back after the note had moved on.
        if self._last and entry.key not in self._last.keys:
            change = self._history.last_change(entry)
            is_new = change.commit or entry.key not in self._history.keys_in_head
            if self._is_edited_by_hand() or (is_new and change.time > seen):
                return Standing("edited", number if is_saved else 0)
        return Standing("outdated", number)

    def _is_edited_by_hand(self) -> bool:
        """False if a checkout, a stash or a reset may be why it differs from the last sync."""
        last, history = self._last, self._history
        return last is not None and last.committed == history.committed and not history.is_clean

    def missing(self) -> Notes:
        """The notes that belong in the file and have no line, unless their retraction waits."""
        present = {standing.number for standing in self.standings.values()}
        present |= {
            n.replaces or 0 for n in self.notes.values() if n.retracts and n.state == "held"
        }
        return {
            number: note
            for number, note in self.notes.items()
            if number not in present and not kept_out(note, self.notes)
        }

    def edits(self, file: str) -> list[Edit]:
        once = {entry.key: entry for entry in self.standings}.values()
        edited = {e: s.number for e in once if (s := self.standings[e]).kind == "edited"}
        removed = self._removed(file)
        new = [entry for entry, number in edited.items() if not number]
        for entry, number in _rewordings(new, [self.notes[number] for number in removed]):
            edited[entry] = number
            del removed[number]
        return [
            *(
                Edit(e, self.notes.get(n), self._history.last_change(e).author)
                for e, n in edited.items()
            ),
            *(
                Edit(None, self.notes[n], self._history.remover(e) if e else "")
                for n, e in removed.items()
            ),
        ]

    def _removed(self, file: str) -> dict[int, Entry | None]:
        """The missing notes that this branch's file has had, with the entry that Git last has.

        One that it never had was saved since, or came from another branch.
        """
        missing = {n: note for n, note in self.missing().items() if n not in self._ledger.absent}
        removed: dict[int, Entry | None] = {}
        history, last = self._history, self._last
        if not missing:
            return removed
        if last and self._is_edited_by_hand():
            removed = {self._note_of(key): None for key in last.keys}
        elif not (self._ledger.lines or history.committed):
            imported = f"{file.rpartition('/')[2]}:"
            removed = {
                n: None for n, note in missing.items() if (note.source or "").startswith(imported)
            }
        for entry in {entry.key: entry for entry in history.earlier_entries()}.values():
            number = self._note_of(entry.key, self.namesake(entry))
            removed[number] = removed.get(number) or entry
        return {number: removed[number] for number in missing if number in removed}

    def _note_of(self, key: str, namesake: Assertion | None = None) -> int:
        line = self._ledger.lines.get(key)
        note = self.notes.get(line.number) if line else namesake
        if note is None:
            return line.replaces if line else 0
        return note.replaces or note.used_for or note.display_number


def _rewordings(entries: Iterable[Entry], notes: list[Assertion]) -> Iterator[tuple[Entry, int]]:
    """Pairs new lines with the removed notes that they resemble, the closest first."""
    pairs = []
    for entry in entries:
        for note in notes:
            score = max(_likeness(entry, text, note) for text in {v.content for v in note.versions})
            if score >= ALIKE:
                pairs.append((score, entry, note.display_number))
    taken: set[Entry | int] = set()
    for _, entry, number in sorted(pairs, key=lambda pair: -pair[0]):
        if taken.isdisjoint((entry, number)):
            taken.update((entry, number))
            yield entry, number


def _likeness(entry: Entry, text: str, note: Assertion) -> float:
    """Headings do not count, since every line under them shares them."""
    new = essence(entry.own.text)
    if essence(text).endswith(f": {new}"):
        return 1 + same_topic(note.topic, entry.topic)
    old = essence(less([*entry.labels, note.topic or ""], text))
    matcher = SequenceMatcher(None, old[:500], new[:500], autojunk=False)
    needed = ALIKE if same_topic(note.topic, entry.topic) else 0.8
    ratio = matcher.ratio() if matcher.quick_ratio() >= needed else 0
    return ratio if ratio >= needed else 0
