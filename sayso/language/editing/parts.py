"""Which of a note's values a name means: "the dose", "the start time", "the rent"."""

import re
from collections.abc import Sequence

from sayso.language.editing import spans, value_edits
from sayso.language.editing.spans import Span
from sayso.language.editing.wording import TABLE, words

_NEAR_CHARS = 16
_LONGEST_NAME = 80
_PARTS = {name: set(sorts.split()) for row, sorts in TABLE["parts"].items() for name in row.split()}


def keywords(name: str) -> list[str]:
    idle = (*words("articles"), *words("prepositions"), *words("idle"))
    said = re.findall(r"\w[\w-]+", name[:_LONGEST_NAME].lower())
    return [word for word in said if word not in idle]


def is_a_name(old: str) -> bool:
    """Whether an edit's old words only say which part is meant."""
    said = keywords(old)
    return bool(said) and said[-1] in _PARTS and not spans.find(old[:_LONGEST_NAME])


def labels_a_value(old: str, note: str) -> bool:
    """Whether the note has a value just after these words, as in "Mileage is 410"."""
    if len(old) > _LONGEST_NAME or spans.find(old):
        return False
    reach = _NEAR_CHARS if is_a_name(old) else len(" is ")
    present, _ = value_edits.values_in(note)
    return any(_gap_before(note, span, keywords(old)[-1:]) <= reach for span in present)


def meant(note: str, present: Sequence[Span], name: str, values: Sequence[Span]) -> list[Span]:
    """The values that the name leaves in question. Empty if it says nothing about them."""
    said = keywords(name)
    sorts = next((_PARTS[word] for word in reversed(said) if word in _PARTS), set())
    named = [span for span in present if sorts & {span.kind, span.form}]
    named = [span for span in named if span.form != "plain" or "number" in sorts] or named
    if len(values) > 1:
        return named if len(named) >= len(values) else []
    pool = named or present
    fitting = [span for span in pool if value_edits.own_kind(note, [span], values[0])] or [
        span for span in pool if value_edits.near_kind(note, [span], values[0])
    ]
    for word in reversed(said):
        close = [span for span in fitting if _gap_before(note, span, [word]) <= _NEAR_CHARS]
        if close:
            return close[:1]
    for order, index in (("earlier", 0), ("later", -1)):
        if fitting and not set(said).isdisjoint(words(order)):
            return [fitting[index]]
    return fitting if named else []


def _gap_before(note: str, span: Span, said: Sequence[str]) -> float:
    """How many characters lie between one of the words and the value that follows it."""
    before = note[max(0, span.start - _LONGEST_NAME) : span.start].lower()
    found = (it for word in said for it in re.finditer(rf"\b{re.escape(word)}(?:s|es)?\b", before))
    return min((len(before) - it.end() for it in found), default=float("inf"))
