"""Items as the cards that answers show, with where and when each was said."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from sayso.handlers.state import State
from sayso.schemas.findings import Findings
from sayso.schemas.records import Item
from sayso.schemas.replies import Change, Recollection, Related, Sourced

S = TypeVar("S", bound=Sourced)


def shown_as(kind: type[S], item: Item, **more: Any) -> S:
    return kind(**vars(item.card), engagement=item.engagement or "", said_at=item.said_at, **more)


def sourced(items: Iterable[Item]) -> tuple[Sourced, ...]:
    return tuple(shown_as(Sourced, item) for item in items)


def with_later(notes: Sequence[Item], by_number: Mapping[int, Item]) -> list[Item]:
    """Each note comes after those that may outdate it, so that it is never given alone."""
    given = {note.ref: note for note in notes}
    pairs = ((*(by_number[n] for n in reversed(note.outdated_by)), note) for note in notes)
    return list({i.ref: given.get(i.ref, i) for pair in pairs for i in pair}.values())


def by_topic(notes: Sequence[Item]) -> tuple[list[Item], tuple[int, ...]]:
    """The notes with each topic's together, and where each topic starts. Those with none last."""
    groups: dict[str | None, list[Item]] = {}
    for note in sorted(notes, key=lambda note: note.topic is None):
        groups.setdefault(note.topic, []).append(note)
    grouped = [note for group in groups.values() for note in group]
    return grouped, tuple(grouped.index(group[0]) for group in groups.values() if any(groups))


def recollections(state: State) -> tuple[Recollection, ...]:
    earlier, notes = state.findings.earlier, with_later(state.found, state.items)
    return tuple(shown_as(Recollection, i, earlier=i.ref in earlier) for i in notes)


def related(state: State, notes: Iterable[Item]) -> tuple[Related, ...]:
    outdated = state.findings.outdated
    return tuple(shown_as(Related, i, may_be_outdated=i.ref == outdated) for i in notes)


def changes(findings: Findings, items: Iterable[Item]) -> tuple[Change, ...]:
    """`items` are the versions that the reader may see, of those that the findings name."""
    seen = {item.ref: item for item in items}
    found = []
    for ref, at in zip(findings.best, findings.times, strict=True):
        if note := seen.get(ref):
            was = ref._replace(version=ref.version - 1)
            kind: Literal["added", "changed", "ended"] = "added"
            if was in findings.near or note.state != "committed":
                kind = "changed" if note.state == "committed" else "ended"
            before = seen[was].content if kind == "changed" and was in seen else None
            card = shown_as(Sourced, note)
            found.append(Change(kind=kind, note=card, before=before, at=at, by=note.changed_by))
    return tuple(found)
