"""One sync: the file's edits become drafts, and then the saved notes are written to it."""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NoReturn

from sayso.assistants.project import Project
from sayso.client import Client, OtherRecord, Rejected, Reply, assisting
from sayso.client.client import PAGE
from sayso.client.models import AssertionPage, Card
from sayso.client.names import engagement_path
from sayso.errors import SaysoError
from sayso.language import grants
from sayso.schemas import limits
from sayso.schemas.base import Grant
from sayso.sync.comparing import Comparison, Edit, Notes, same_topic
from sayso.sync.document import Document, Entry
from sayso.sync.history import History
from sayso.sync.ledger import Checkout, Ledger, Line, stamp
from sayso.sync.rules_file import NAMES, RulesFile, with_included
from sayso.sync.writing import Rewritten, rewritten

LOADED = {"claude-code": ("CLAUDE.md", ".claude/CLAUDE.md"), "codex": NAMES[:1], "cursor": NAMES}
"""The files that each assistant reads by itself."""
MOST_RANGES = 300


class Session:
    def __init__(self, project: Project, file: RulesFile, client: Client) -> None:
        self._project, self._file, self._client = project, file, client
        self._ledger = Ledger.load(project, file.name)
        self._history = History(project, file.name)
        self._notes: Notes = {}
        self._placed: dict[Entry, float | None] = {}

    async def compare(self) -> list[Edit]:
        """Reads the notes, and gives the file's edits that are not drafts yet."""
        if self._ledger.engagement != self._client.engagement:
            self._ledger = Ledger(engagement=self._client.engagement)
        try:
            self._notes, self._ledger.mark = await _notes(self._client, self._ledger.mark)
        except OtherRecord:
            self._ledger = Ledger()
            return await self.compare()
        last = self._ledger.checkouts.get(str(self._project.folder))
        self.compared = Comparison(
            self._file.document, self._notes, self._ledger, self._history, last
        )
        self._placed = {
            entry: self._notes[number].place
            for entry, standing in self.compared.standings.items()
            if (number := standing.number or standing.draft) in self._notes
        }
        # A file that is gone or blank is written anew.
        edits = self.compared.edits(self._file.name) if self._file.text.strip() else []
        self._included = {
            note.display_number
            for file in with_included(self._project, [self._file])[1:]
            for entry in file.document.entries
            if (note := self.compared.namesake(entry))
        }
        return [
            e for e in edits if e.entry or (e.note and e.note.display_number not in self._included)
        ]

    async def propose(self, edit: Edit) -> Card | None:
        """Its draft, unless the same was lately turned down."""
        entry, note = edit.entry, edit.note
        where = f"{self._file.name}:{entry.own.line}" if entry else self._file.name
        source = (where + (f", by {edit.author}" if edit.author else ""))[-limits.SOURCE_CHARS :]
        if entry and len(edit.text) > limits.TEXT_CHARS:
            raise SaysoError(f"{where}: a note has at most {limits.TEXT_CHARS:,} characters")
        fields: dict[str, Any]
        if entry and note:
            topic = None if same_topic(note.topic, entry.topic) else entry.topic
            fields = {"text": edit.text, "topic": topic}
        elif entry:
            fields = {"text": edit.text, "topic": entry.topic, "place": self._place(entry)}
        else:
            fields = {"reason": f"Removed from {source}"[: limits.SOURCE_CHARS]}
        verb, items = ("propose_revision", [note]) if note else ("add_knowledge", [])
        draft = None
        # A line that reads like a grant stays in the file, and never becomes one.
        if note or not isinstance(grants.match(edit.text), Grant):
            reply = await self._client.command(verb, *items, source=source, **fields)
            draft, self._ledger.mark = assisting.newly_held(reply), reply.mark
            if reply.outcome == "refused" and reply.refusal != "turned_down":
                await self._refused(where, reply)
        if entry and draft:
            self._ledger.remember(entry.key, draft, time.time())
            self._placed[entry] = note.place if note else draft.place
        elif entry:
            self._ledger.lines.setdefault(entry.key, Line(0, "", None, time.time()))
        elif note:
            self._ledger.absent.add(note.display_number)
        if entry and (last := self._ledger.checkouts.get(str(self._project.folder))):
            last.keys.add(entry.key)
        self._ledger.save(self._project, self._file.name)
        return draft

    async def _refused(self, where: str, reply: Reply) -> NoReturn:
        why = reply.companion_message
        me = await self._client.request("GET", "/v1/me")
        if me["agent"] and not await assisting.notes_are_allowed(self._client):
            why = (
                "sync is using an assistant's token, and assistants may not take notes here. "
                "Run `sayso sync --as-me`, or tell Sayso “You can take notes” and save that."
            )
        raise SaysoError(f"{where} was edited, but no draft was held: {why} The file is unchanged.")

    def rewritten(self, edits: Iterable[Edit] = ()) -> Rewritten:
        """The file with the saved notes. It keeps `edits`, which are yet to be proposed."""
        covered = self._included | {edit.note.display_number for edit in edits if edit.note}
        to_add = {n: note for n, note in self.compared.missing().items() if n not in covered}
        return rewritten(Document(self._file.text), self.compared, self._ledger, to_add)

    def waiting(self) -> int:
        """How many drafts wait for edits to this file."""
        drafts = {standing.draft for standing in self.compared.standings.values()}
        return sum(
            note.state == "held"
            and (n in drafts or (note.retracts and note.replaces in self._ledger.absent))
            for n, note in self._notes.items()
        )

    def record(self, written: Rewritten) -> None:
        """Remembers the file as it now is."""
        ledger, history, now = self._ledger, self._history, time.time()
        entries = Document(written.text).entries
        for entry, standing in self.compared.standings.items():
            if entry.key not in ledger.lines and standing.kind == "outdated" and standing.number:
                ledger.lines[entry.key] = Line(standing.number, "", None, now)
        ledger.absent.update(written.removed)
        for entry in entries:
            if note := self._notes.get(written.numbers.get(entry.own.line, 0)):
                # A draft may be reworded while it waits, and its line then has to follow.
                if note.state == "committed" or entry.key not in ledger.lines:
                    ledger.remember(entry.key, note, now)
                if not history.committed or entry.key in history.keys_in_head:
                    ledger.absent.discard(note.display_number)
        ledger.checkouts[str(self._project.folder)] = Checkout(
            committed=history.committed, keys={entry.key for entry in entries}
        )
        ledger.heads += filter(None, [history.head])
        ledger.save(self._project, self._file.name)

    def _place(self, entry: Entry) -> float | None:
        """Between its neighbours. At the end of a topic, the server gives one."""
        section = [e for e in self._file.document.entries if e.topic and e.topic == entry.topic]
        at = section.index(entry) if section else 0
        places = [self._placed.get(each) for each in section]
        above = next(filter(None, reversed(places[:at])), None)
        below = next(filter(None, places[at + 1 :]), None)
        return below and ((above or below - abs(below) * 1e-6) + below) / 2


async def _notes(client: Client, mark: str | None, **filters: str) -> tuple[Notes, str | None]:
    """In every state that the token may see, and the record's present mark."""
    path = f"{engagement_path(client.engagement)}/assertions"
    asked: dict[str, Any] = {
        "kind": "note",
        "limit": PAGE,
        **filters,
        **({"mark": mark} if mark else {}),
    }
    notes: Notes = {}
    after: int | None = 0
    while after is not None:
        try:
            answer = await client.request("GET", path, params={**asked, "after": after})
        except Rejected as error:
            # An engagement does not exist until its first turn.
            if error.status != 404 or mark:
                raise
            break
        page = AssertionPage.read(answer)
        notes |= {note.display_number: note for note in page.assertions}
        after, mark = page.next, answer["mark"]
    return notes, mark


async def already_told(project: Project, assistant: str, client: Client) -> str | None:
    """The saved notes that the assistant reads in a synced file, as in "1-7,9"."""
    told: set[int] = set()
    # A file that cannot be read tells it nothing.
    with suppress(SaysoError, OSError):
        files = [RulesFile(project, project.folder / name) for name in LOADED.get(assistant, ())]
        for file in with_included(project, files) if assistant == "claude-code" else files:
            ledger = Ledger.load(project, file.name)
            if ledger.engagement == client.engagement:
                notes, _ = await _notes(client, ledger.mark, state="committed")
                lines = filter(None, (ledger.lines.get(e.key) for e in file.document.entries))
                stamps = {(line.number, line.stamp) for line in lines}
                # The context marks an unsettled pair, which the file does not.
                pairs = {n for old in notes.values() for n in old.outdated_by}
                pairs |= {n for n, old in notes.items() if old.outdated_by}
                told |= {n for n, note in notes.items() if (n, stamp(note)) in stamps} - pairs
    starts, ends = (sorted(n for n in told if n + step not in told) for step in (-1, 1))
    ranges = [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    return ",".join(ranges[:MOST_RANGES]) or None
