"""What the local model thinks was meant: a verb, its target and new text, with their odds."""

import re
from collections import defaultdict
from itertools import groupby, pairwise

from sayso.language.editing import spans, wording
from sayso.language.labels import Guess, commands, targets
from sayso.language.network import ROLES, Network, Odds
from sayso.language.reading import Proposal, Scene
from sayso.language.words import bare
from sayso.models.embedding import Embedder
from sayso.schemas.intents import Command, Converse
from sayso.schemas.limits import COMMANDS_PER_TURN

LEAST_ODDS = 0.02
PLAIN_NOTE = 2.0
"""In log-odds."""
_JOINS_A_RUN = 0.25
_ARTICLES = wording.words("articles")
_SEVERAL = "several"
_NO_PART_OF_SEVERAL = (_SEVERAL, "note", "request", "recall")


class LocalModel:
    def __init__(self, embedder: Embedder) -> None:
        self._network = Network(embedder)

    def is_plain_note(self, text: str) -> bool:
        """Whether the text is so surely a note that `propose` need not be asked. Quick."""
        return self._network.note_score(text) >= PLAIN_NOTE

    def propose(self, text: str, scene: Scene) -> tuple[Proposal, ...]:
        """Every likely reading, best first. Blocks."""
        odds = self._network.odds(text)
        labels = dict(odds.labels)
        if len(targets(_words(text, odds, "item", 0.4))) < 2:
            # "2 needs no changes, file it" has two clauses and one command.
            rest = 1 - labels.pop(_SEVERAL)
            labels = {label: share / max(rest, 1e-6) for label, share in labels.items()}
        if scene.question:
            answers = dict(odds.answers)
            other = answers.pop("other")
            labels = answers | {label: share * other for label, share in labels.items()}
        readings: dict[tuple[Command, ...], float] = defaultdict(float)
        for label, share in labels.items():
            if share >= LEAST_ODDS:
                several = label == _SEVERAL
                readings[self._each(text, odds) if several else _read(label, text, odds)] += share
        proposals = (Proposal(reading, share) for reading, share in readings.items())
        return tuple(sorted(proposals, key=lambda proposal: -proposal.confidence))

    def _each(self, text: str, odds: Odds) -> tuple[Command, ...]:
        """Cuts a turn of several commands where each starts, and reads the parts alone."""
        least = min(0.5, max(odds.starts[1:], default=0))
        places = zip(odds.extents[1:], odds.starts[1:], strict=True)
        cuts = [start for (start, _), share in places if share >= least][: COMMANDS_PER_TURN - 1]
        found: list[Command] = []
        for start, end in pairwise([0, *cuts, len(text)]):
            part = self._network.odds(text[start:end])
            possible = [label for label in part.labels if label not in _NO_PART_OF_SEVERAL]
            label = max(possible, key=part.labels.__getitem__)
            found += _read(label, text[start:end], _within(odds, start, end))
        # "2 can go but leave 3 alone" asks for one thing.
        wanted = [command for command in found if not isinstance(command, Converse)]
        return tuple(dict.fromkeys(wanted))[:COMMANDS_PER_TURN] or (found[0],)


def _within(odds: Odds, start: int, end: int) -> Odds:
    """The roles that the words of one part had in the whole turn."""
    inside = [at for at, (first, _) in enumerate(odds.extents) if start <= first < end]
    extents = [(odds.extents[at][0] - start, odds.extents[at][1] - start) for at in inside]
    roles = {role: [shares[at] for at in inside] for role, shares in odds.roles.items()}
    return Odds({}, {}, extents, roles, [])


def _read(label: str, text: str, odds: Odds) -> tuple[Command, ...]:
    items = _words(text, odds, "item", 0.4) or _words(text, odds, "item", 0.15)
    # An edit must have new words, so for one the likeliest will do.
    new = _words(text, odds, "new", 0.1 if label == "change" else 0.4)
    old = _words(text, odds, "old", 0.5)
    guess = Guess(label, sorted(items, key=text.find), "".join(new[:1]), "".join(old[:1]))
    return commands(guess, text)


def _words(text: str, odds: Odds, role: str, least: float) -> list[str]:
    """The runs of words that have the role, one at least at these odds. The weightiest is first."""
    shares = odds.roles[role]
    rivals = [odds.roles[other] for other in ROLES[1:] if other != role]

    def may_have_it(at: int) -> bool:
        return shares[at] >= max(min(least, _JOINS_A_RUN), *(rival[at] for rival in rivals))

    runs = [list(run) for likely, run in groupby(range(len(shares)), may_have_it) if likely]
    runs = [run for run in runs if max(shares[at] for at in run) >= least]
    runs.sort(key=lambda run: -sum(shares[at] for at in run))
    extents = [(odds.extents[run[0]][0], odds.extents[run[-1]][1]) for run in runs]
    if role != "item":
        extents = [_whole(text, *extent) for extent in extents]
    found = (bare(text[start:end].rstrip(": ")) for start, end in extents)
    return [words for words in found if re.search(r"\w", words) and words.lower() not in _ARTICLES]


def _whole(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a run that stops inside a value or a word: "21" of "21 March", "02" of "db-02"."""
    read = text[: end + spans.LONGEST_VALUE]
    joined = (found.span() for found in re.finditer(r"\w+(?:[-./@]\w+)+", read))
    for first, last in (*((value.start, value.end) for value in spans.find(read)), *joined):
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    return start, end
