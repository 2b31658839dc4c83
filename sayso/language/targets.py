"""The items that a text names: "2", "1 to 3", "all but the dentist one"."""

from contextlib import suppress
from typing import NamedTuple

from sayso.language.match import Matcher, TooMuchWork
from sayso.language.reading import Scene
from sayso.language.templates import ENGLISH, OTHERS
from sayso.language.words import Words, plain_figure
from sayso.schemas.intents import Target


class Mention(NamedTuple):
    target: Target
    start: int
    end: int


def mentioned(words: Words) -> list[Mention]:
    """In the language that accounts for most of the words."""
    each = (_mentioned(Matcher(grammar, words, Scene())) for grammar in (ENGLISH, *OTHERS))
    return max(each, key=lambda mentions: sum(it.end - it.start for it in mentions))


def excepts(words: Words) -> bool:
    """Whether the words take anything out of "all": "everything but ...", "alles außer ..."."""
    matchers = (Matcher(grammar, words, Scene()) for grammar in (ENGLISH, *OTHERS))
    return any(matcher.occurs("except") for matcher in matchers)


def _mentioned(matcher: Matcher) -> list[Mention]:
    """From left to right, the longest at each place."""
    found, at = [], 0
    with suppress(TooMuchWork):
        while at < len(matcher.words):
            if named := max(matcher.at("mention", at), key=lambda it: it.end, default=None):
                found.append(Mention(named.value, at, named.end))
            at = named.end if named else at + 1
    return found


def chosen(matcher: Matcher) -> int | None:
    """The index of the option with which a turn answers a "which" question."""
    words, scene = matcher.words, matcher.scene
    options = [Words(option).keys for option in scene.options]
    if options.count(words.keys) == 1:
        return options.index(words.keys)
    for match in matcher.whole("choice"):
        target: Target = match.value
        places = target.positions
        if len(target.numbers) == 1 and not target.ranges:
            if [str(target.numbers[0])] in options:
                return options.index([str(target.numbers[0])])
            places = target.numbers if scene.question == "which_span" else ()
        if len(places) == 1 and 0 < abs(places[0]) <= len(options):
            return range(len(options))[places[0] - 1 if places[0] > 0 else places[0]]
    for match in matcher.whole("part_of_an_option"):
        wanted = set(map(plain_figure, Words(match.value.description).keys))
        fitting = [at for at, keys in enumerate(options) if wanted <= set(map(plain_figure, keys))]
        if len(fitting) == 1:
            return fitting[0]
    return None
