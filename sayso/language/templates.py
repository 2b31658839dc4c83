"""Each language's templates, compiled once."""

from collections.abc import Iterable

from sayso.language.match import Grammar
from sayso.language.meanings import MEANINGS
from sayso.language.slots import slots
from sayso.language.vocabulary import tables
from sayso.language.wording import Section, rules

ENGLISH_FILES = "manners targets decisions changes reads upkeep notes answers grants turns"


def _grammar(language: str, files: Iterable[dict[str, list[Section]]]) -> Grammar:
    """A rule may have sections in several files."""
    found: dict[str, list[Section]] = {}
    for file in files:
        for name, sections in file.items():
            found.setdefault(name, []).extend(sections)
    return Grammar(language, found, slots(language), MEANINGS)


ENGLISH = _grammar("en", map(rules, ENGLISH_FILES.split()))
OTHERS = tuple(
    _grammar(language, [rules("basic", "."), rules("phrases", language)])
    for language in tables("words")
    if language != "en"
)
