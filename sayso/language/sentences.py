"""Where a text's sentences end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex  # type: ignore[import-untyped]

from sayso.language.vocabulary import any_of, language_of, merged

WRAPPED_LINE = 50
"""A line of prose this long may have been broken for want of room."""


def _any(*keys: str) -> str:
    return any_of(word for key in keys for word in merged("sentences", key))


_WORD = re.compile(r"\w+")
_LINE = re.compile(r"(?P<bullet>[ \t]*(?:[-*•]|\d{1,3}[.)]|#+)[ \t]+)?(?P<words>.*)")
_CLOSED = re.compile(r"[.!?…:。！？][\"'”’»)]*\s*$")
_OPEN = re.compile(rf"(?:,|\b{_any('joining')})\s*$")
# The library knows few of the abbreviations in notes, and takes most capitals for initials.
_GOES_ON = re.compile(
    rf"(?:(?<![\w.'’])(?<!\d ){_any('titles', 'abbreviations')}"
    rf"|\b{_any('before_ordinals')} \d\d?)\.\s*$",
    re.IGNORECASE,
)
_ALSO_ENDS = re.compile(
    rf"(?i:\b{_any('lettered')} [a-z]|\d [a-z]|(?<![a-z]){_any('closing')})\.\s+"
    r"(?=[¿¡]|[A-ZÀ-Ý](?![A-Z]|[a-z]{2,5}day\b(?! is)))"
)


def sentences(text: str) -> list[str]:
    """Each sentence, or entry of a list, exactly as it stands in the text, less any bullet."""
    language = language_of({*_WORD.findall(text.lower())})
    found = []
    for start, end in _unwrapped_lines(text):
        line = text[start:end]
        cuts = sorted({0, *_cuts(re.sub(r"\s", " ", line), language), len(line)})
        found += [line[first:last].strip() for first, last in pairwise(cuts)]
    return [sentence for sentence in found if _WORD.search(sentence)]


def _cuts(line: str, language: str) -> Iterator[int]:
    yield from (found.end() for found in _ALSO_ENDS.finditer(line))
    at = 0
    for piece in sentencex.segment(language, line):
        at = line.index(piece.strip(), at)
        before = line[max(at - 20, 0) : at]
        if not _GOES_ON.search(before) and (before.endswith(" ") or not before[-1:].isascii()):
            yield at
        at += len(piece.strip())


def _unwrapped_lines(text: str) -> list[tuple[int, int]]:
    is_prose = bool(re.search(r"[.!?](?:\s|$)", text))
    lines: list[tuple[int, int]] = []
    previous, at = "", 0
    for whole in text.split("\n"):
        line = _LINE.match(whole)
        assert line
        start = at + line.start("words")
        if not line["bullet"] and _is_wrapped(previous.strip(), whole.strip(), is_prose):
            start = lines.pop()[0]
        lines.append((start, at + len(whole)))
        previous, at = line["words"], at + len(whole) + 1
    return lines


def _is_wrapped(line: str, following: str, is_prose: bool) -> bool:
    if not line or not following or _CLOSED.search(line[-8:]):
        return bool(following and _GOES_ON.search(line[-20:]))
    if _OPEN.search(line[-20:]):
        return True
    if following[0].isupper():
        return is_prose and len(line) >= WRAPPED_LINE
    return len(line.split()) > 2 and (is_prose or (line[0].isupper() and following[0].islower()))
