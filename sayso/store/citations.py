"""Finds, for each text of a step, a row that already has it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from sayso.schemas.base import Card
from sayso.schemas.records import FILING, Item
from sayso.schemas.references import Place
from sayso.store.jobs import Job


class Citations:
    def __init__(self, job: Job, written: Iterable[Item]) -> None:
        self.words: list[str] = []
        """Those that no row has. The step's own row keeps them."""
        self._job = job
        self._written = {item.number: item for item in written}
        self._known = {job.turn.text: Place("t", *job.turn[:2]).reference()}
        for item in self._written.values():
            self._known[item.content] = Place("v", *item.ref).reference()
            if item.source:
                self._known[item.source] = Place("v", *item.ref).reference(1)
            self._known |= _filing(item)

    def reference(self, text: str) -> str:
        if known := self._known.get(text):
            return known
        if read := self._read.get(text):
            self._known[text] = read[0].reference(read[1])
        else:
            step = self._job.dispatch
            own = Place("s", step.engagement_id, step.seq, step.step)
            self._known[text] = own.reference(len(self.words))
            self.words.append(text)
        return self._known[text]

    def version(self, card: Card) -> Place | None:
        state, number = self._job.state, card.display_number
        likely = self._written.get(number), state.items.get(number)
        for item in chain(likely, state.found, state.near, state.foreign_grants):
            if item and _is_shown_by(card, item):
                return Place("v", *item.ref)
        return None

    @cached_property
    def _read(self) -> dict[str | None, tuple[Place, int]]:
        """Each text that the step read, with its row and index there. Of several versions with
        one text, that of an item which the step is about wins."""
        state = self._job.state
        revised = (state.items[number] for number in self._written if number in state.items)
        read: dict[str | None, tuple[Place, int]] = {}
        for item in chain(state.items.values(), state.near, state.found, revised):
            read[item.content] = Place("v", *item.ref), 0
        for number, moments in state.moments.items():
            for moment in moments:
                row = Place("v", state.engagement_id, number, moment.version)
                filing = row._replace(table="f")
                read |= {getattr(moment, name): (filing, at) for at, name in enumerate(FILING)}
                read |= {moment.source: (row, 1), moment.content: (row, 0)}
        return read


def _filing(item: Item) -> dict[str, str]:
    texts = enumerate(getattr(item, name) for name in FILING)
    return {text: Place("f", *item.ref).reference(index) for index, text in texts if text}


def _is_shown_by(card: Card, item: Item) -> bool:
    shown = card.display_number, card.version, card.content, card.dates
    same = shown == (item.number, item.version, item.content, item.dates)
    # A narrow token is shown another engagement's note without these.
    return same and card.source in (None, item.source) and card.topic in (None, item.topic)
