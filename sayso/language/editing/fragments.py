"""Where a few words belong in a note: in place of the part most like them. Always a guess."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from sayso.language.editing import parts, spans, value_edits
from sayso.language.editing.spans import Span
from sayso.language.editing.value_edits import Swap
from sayso.language.editing.wording import TABLE, pattern, words
from sayso.language.sentences import sentences

_LONGEST_FRAGMENT = 6
"""In words."""
_SIMILAR_ENOUGH = 0.6
_COMPARED_CHARS = 40
_WORDS_COMPARED = 300
_WORD = re.compile(r"""[^\s"“‘'(\[.,;:!?](?:\S*[^\s"”’')\].,;:!?。])?""")
_CLAUSE_END = re.compile(r"[,;!?](?:\s|$)| \(|$")
_SORTS = {word: sort for sort, row in TABLE["sorts"].items() for word in row.split()}

Word = re.Match[str]


def stands_as_a_note(new: str, note: str) -> bool:
    """Whether the words could be a note of their own, and so replace the whole of this one."""
    new = pattern("lead_in").sub("", new)
    said, had = new[: value_edits.closing_starts(new)].lower().split(), note.lower().split()
    if len(said) < 3 or pattern("titled_name").fullmatch(new.rstrip(".")):
        return False
    starts_alike = said[:1] == had[:1] and said[0] not in words("articles")
    if len(said) > _LONGEST_FRAGMENT or starts_alike:
        return True
    values = spans.find(new)
    has_a_verb = any(
        word in words("verbs") or pattern("past_tense").fullmatch(word) for word in said
    )
    if said[0] in words("prepositions") or (values and values[0].start == 0):
        return has_a_verb and len(said) > 4
    counts = any(value.kind in ("amount", "number") for value in values)
    if counts and len(said) < 5 and len(had) > len(said) + 1 and _by_value(note, new, ""):
        return False  # "listen on 4000", for a long command line
    if has_a_verb or new[0].isupper() or not new[0].isascii():
        return True
    if said[0] in words("articles"):
        return False
    return bool(values) or len(said) >= min(len(had), 5)


def likeliest_place(note: str, new: str, name: str = "") -> Swap:
    """`name` is what the person called the part, or the note."""
    new = pattern("lead_in").sub("", new).rstrip(".") or new
    said = list(_WORD.finditer(note, 0, value_edits.closing_starts(note)))[-_WORDS_COMPARED:]
    if not said:
        return Swap(0, len(note), new, note)
    if swap := _by_value(note, new, name):
        return swap
    start, end = (
        _by_shape(said, new)
        or _by_name(note, name)
        or _by_title(note, new)
        or _by_preposition(note, said, new)
        or _by_sort(said, new)
        or _by_spelling(note, said, new)
        or _by_capital(note, said, new)
        or said[-1].span()
    )
    # "the kitchen" for the last word of "on the balcony" must not double "the".
    first, _, rest = new.partition(" ")
    if rest and f" {note[:start]}".lower().endswith(f" {first.lower()} "):
        new = rest
    return Swap(start, end, new if start < end else f" {new}", note[start:end])


def _by_value(note: str, new: str, name: str) -> Swap | None:
    """The fragment has a value, and goes where the note has one of that kind."""
    present, _ = value_edits.values_in(note)
    pairs = []
    for value in spans.find(new[: spans.LONGEST_VALUE]):
        label = f"{name} {new[: value.start]}"
        pool = [*parts.meant(note, present, label, [value]), *present]
        if old := next((it for it in pool if _is_like(note, it, value)), None):
            pairs.append((old, value))
    if not pairs:
        return None
    olds = sorted({old.start: old for old, _ in pairs}.values(), key=lambda old: old.start)
    if len(note[olds[0].end : olds[-1].start].split()) > 2:
        olds = olds[:1]
    start, end = olds[0].start, olds[-1].end
    left, right = new[: pairs[0][1].start].split(), new[pairs[-1][1].end :].split()
    before, after = note[:start].split(), re.findall(r"\w+|\S", note[end:][:_COMPARED_CHARS])
    # What the note says already, on either side of its value, is not said twice.
    if left and before and _stem(left[-1]) == _stem(before[-1]):
        new = new[pairs[0][1].start :]
    elif left and before and {left[0].lower(), before[-1].lower()} <= set(words("prepositions")):
        start = note.rindex(before[-1], 0, start)
    if right and after and after[0].isalpha() and after[0] not in words("prepositions"):
        same = _stem(right[0]) == _stem(after[0])
        if same and ("/" in right[0] or right[1:2] == after[1:2]):
            new = new[: pairs[-1][1].end]
        elif same or olds[-1].form == "plain":  # the thing counted is replaced with its count
            end = note.index(after[0], end) + len(after[0])
    return Swap(start, end, new, note[start:end])


def _is_like(note: str, old: Span, value: Span) -> bool:
    if value.form == "plain":
        return old.form == "plain"
    return bool(value_edits.own_kind(note, [old], value))


def _stem(word: str) -> str:
    return re.split(r"\W", word.lower().lstrip("-"))[0][:5]


def _by_shape(said: Sequence[Word], new: str) -> spans.Extent | None:
    """An address for an address, and a code such as B7 for a code."""
    label, _, code = new.rpartition(" ")
    wanted = _shape(code)
    alike = (word.span() for word in reversed(said) if _shape(word[0]) == wanted)
    known = not label or any(word[0].lower() == label.lower() for word in said)
    return next(alike, None) if wanted and known else None


def _shape(word: str) -> str:
    mixed = any(map(str.isdigit, word)) and any(map(str.isalpha, word))
    return next((sign for sign in ("@", "://", "/", "_") if sign in word), "0a" * mixed)


def _by_name(note: str, name: str) -> spans.Extent | None:
    """What the note says that the named thing is."""
    copula = pattern("copula").search(note)
    if not copula or not any(
        word in note[: copula.start()].lower() for word in parts.keywords(name)
    ):
        return None
    return copula.end(), clause_end(note, copula.end())


def _by_title(note: str, new: str) -> spans.Extent | None:
    """ "Dr. Kim" for "Dr. Lee"."""
    names = pattern("titled_name").finditer(note) if pattern("title").match(new) else ()
    return next((name.span() for name in names), None)


def _by_preposition(note: str, said: Sequence[Word], new: str) -> spans.Extent | None:
    """A phrase such as "in the loft" replaces the note's own, or else is added."""
    lead = new.split()[0].lower()
    if lead not in words("prepositions"):
        return None
    timed = {span.start - 1 for span in value_edits.values_in(note)[0]}
    leads = [it for it in said[1:] if it[0] in words("prepositions")]
    places = [it for it in leads if it.end() not in timed]
    chosen = [it for it in places if it[0] == lead] or places
    if not chosen:
        return said[-1].end(), said[-1].end()
    start = chosen[-1].start()
    following = (it.start() - 1 for it in leads if it.start() > start)
    return start, min(clause_end(note, start), next(following, len(note)))


def clause_end(note: str, start: int) -> int:
    sentence = "".join(sentences(note[start:][: spans.LONGEST_VALUE * 10])[:1])
    clause = _CLAUSE_END.split(sentence)[0]
    return note.index(clause, start) + value_edits.closing_starts(clause)


def _by_sort(said: Sequence[Word], new: str) -> spans.Extent | None:
    """A colour for a colour, a room for a room."""
    sort = _SORTS.get(pattern("article").sub("", new).lower())
    alike = (word.span() for word in reversed(said) if _SORTS.get(word[0].lower()) == sort)
    return next(alike, None) if sort else None


def _by_spelling(note: str, said: Sequence[Word], new: str) -> spans.Extent | None:
    """The run of words most like `new`, short of the whole note."""
    longest = min(len(new.split()), _LONGEST_FRAGMENT, max(len(said) - 1, 1))
    matcher = SequenceMatcher(b=new[:_COMPARED_CHARS].lower(), autojunk=False)
    best, place = _SIMILAR_ENOUGH, None
    for length in range(1, longest + 1):
        for first, last in zip(said, said[length - 1 :], strict=False):
            matcher.set_seq1(note[first.start() : last.end()][:_COMPARED_CHARS].lower())
            if matcher.quick_ratio() >= best and (ratio := matcher.ratio()) >= best:
                best, place = ratio, (first.start(), last.end())
    return place


def _by_capital(note: str, said: Sequence[Word], new: str) -> spans.Extent | None:
    """A name for a name."""
    if not new.istitle():
        return None
    dated = {span.start for span in value_edits.values_in(note)[0]}
    names = [
        it for it in said[1:] if it[0].istitle() and len(it[0]) > 1 and it.start() not in dated
    ]
    return names[-1].span() if names else None
