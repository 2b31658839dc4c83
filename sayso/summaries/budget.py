"""Chooses the notes that fit a budget, and puts them in reading order."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from sayso.schemas.records import Item, Ref

TOPICS_NAMED = 6


def choose(
    notes: Sequence[Item], rules: Collection[Ref], room: int, cost: Callable[[Item], int]
) -> list[Item]:
    """Pinned notes and those that apply everywhere go in first. Then the topics take turns, each
    with its rules first and its newest next. An older note goes in only with the later ones that
    may outdate it. `cost` may count a heading, the first time that it is needed."""
    turns: Counter[str | None] = Counter()
    ranks = {}
    for note in sorted(notes, key=lambda note: (note.ref not in rules, -note.seq, -note.number)):
        if note.pinned or note.everywhere:
            ranks[note.ref] = (0 if note.pinned else 1), 0
        else:
            turn = turns[note.topic]
            turns[note.topic] += 1
            ranks[note.ref] = (2 if note.ref in rules or not turn else 3), turn
    by_number = {note.ref[:2]: note for note in notes}
    taken: dict[Ref, Item] = {}
    for ref in sorted(ranks, key=ranks.__getitem__):
        wanted = _with_later(by_number[ref[:2]], by_number)
        new = [note for note in wanted if note.ref not in taken]
        if (price := sum(map(cost, new))) <= room:
            room -= price
            taken |= {note.ref: note for note in new}
    return list(taken.values())


def _with_later(note: Item, notes: Mapping[tuple[int, int], Item]) -> list[Item]:
    wanted = [note]
    for each in wanted:
        later = (notes.get((each.engagement_id, number)) for number in each.outdated_by)
        wanted += [found for found in later if found and found not in wanted]
    return wanted


def by_topic(notes: Iterable[Item]) -> dict[str | None, list[Item]]:
    """Topics and their notes in order. Those with no topic come last."""
    groups: dict[str | None, list[Item]] = {}
    for note in sorted(notes, key=lambda note: (not note.topic, note.place or 0, note.number)):
        groups.setdefault(note.topic, []).append(note)
    return groups


def left_out(counts: Counter[str | None], name: Callable[[str], str]) -> str:
    """As in "12 under Log, 3 with no topic". Empty if no topic is among them."""
    most = counts.most_common(TOPICS_NAMED)
    named = [f"{n} under {name(topic)}" if topic else f"{n} with no topic" for topic, n in most]
    if rest := counts.total() - sum(n for _, n in most):
        named.append(f"{rest} others")
    return ", ".join(named) if any(counts) else ""


def cut(text: str, chars: int) -> str:
    return text if len(text) <= chars else f"{text[:chars]}… (cut: it has {len(text)} characters)"
