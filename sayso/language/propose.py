"""What the local model thinks was meant: a verb, its target and new text, with their odds."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from sayso.language import labels
from sayso.language.aiming import NAMED, POSSIBLE, aimed, descriptions, without_echoes
from sayso.language.meanings import only_repeats
from sayso.language.reading import Commands, Proposal, Scene
from sayso.language.tagging import Tagged, tagged
from sayso.models.embedding import Embedder, Encoded
from sayso.models.heads import head, tuning
from sayso.schemas.base import Card
from sayso.schemas.intents import Change, Command, Commit, Converse
from sayso.schemas.limits import COMMANDS_PER_TURN

LEAST_ODDS = 0.01
PLAINLY = 0.9
"""From these odds by the spelling alone, the encoder would not change the result."""
IDLE = 0.05
"""What the odds of small talk are multiplied by: a needless draft costs less than a lost note."""
NO_ANSWER = 2.0
"""Likewise for all that does not answer the open question."""
OWN_VERB = 0.3
"""Below these odds, a part of a turn goes on with the verb of the part before it."""
ALIKE = 0.03
"""How much nearer a held note must be to its description than to words that say nothing."""
SAYING_NOTHING = "thing", "something", "note"
NOTES_COMPARED = 20

_SEVERAL = "several"
_NO_PART_OF_SEVERAL = (_SEVERAL, "note", "request", "recall")

Aim = Callable[[Commands, str], tuple[Commands, float]]


def is_plainly(label: str, text: str) -> bool:
    """Needs no encoder, and takes a few hundredths of its time."""
    return head("verb").odds(text, None)[label] >= PLAINLY


def propose(embedder: Embedder, text: str, scene: Scene) -> tuple[Proposal, ...]:
    """Every likely reading, best first, weighed by what the tray holds. Blocks."""
    text = text.strip()
    read = partial(embedder.adapted, adapters=tuning().adapters)
    odds = head("verb").odds(text, encoded := read(text))
    odds |= {label: odds[label] * IDLE for label in ("chat", "request")}
    if scene.question:
        answers = head("answer").odds(text, encoded)
        other = answers.pop("other") * NO_ANSWER
        odds = answers | {label: share * other for label, share in odds.items()}
    words = tagged(text, encoded)

    def aim(found: Commands, said: str) -> tuple[Commands, float]:
        trimmed = tuple(without_echoes(command, scene) for command in found)
        return aimed(trimmed, said, scene, partial(nearest, embedder, scene))

    readings: dict[Commands, float] = defaultdict(float)
    for label, share in odds.items():
        if share < LEAST_ODDS:
            continue
        several = label == _SEVERAL
        commands, support = _each(words, read, aim) if several else aim(_as(label, words), text)
        if commands:
            readings[commands] += share * support
    total = sum(readings.values())
    proposals = (Proposal(commands, share / total) for commands, share in readings.items())
    return tuple(sorted(proposals, key=lambda proposal: -proposal.confidence))


def nearest(embedder: Embedder, scene: Scene, words: str) -> Card | None:
    """The held note that is most like the words in meaning, if any is like them. Blocks."""
    cards = scene.tray[-NOTES_COMPARED:]
    # A short, vague note is near to any word at all.
    meaning = embedder.read(words).vector - embedder.encode(SAYING_NOTHING).mean(axis=0)
    leads = embedder.encode([card.content for card in cards]) @ meaning
    return cards[int(leads.argmax())] if leads.max(initial=0) >= ALIKE else None


def _as(label: str, words: Tagged) -> Commands:
    """Empty if the words do not make such a command."""
    text = words.text
    if label in labels.WITHOUT_PARTS:
        return labels.commands(labels.Guess(label), text)
    # An edit must have new words, so for one the likeliest will do.
    new, old = words.runs("new", 0.05 if label == "change" else 0.3), words.runs("old")
    items = sorted(words.runs("item", 0.25), key=text.find)
    return labels.commands(labels.Guess(label, items, "".join(new[:1]), "".join(old[:1])), text)


def _each(whole: Tagged, read: Callable[[str], Encoded], aim: Aim) -> tuple[Commands, float]:
    """Cuts a turn of several commands where each starts, and reads the parts alone."""
    cuts = whole.starts()[: COMMANDS_PER_TURN - 1]
    parts: list[tuple[str, Tagged]] = []
    for start, end in pairwise([0, *cuts, len(whole.text)]):
        part = whole.text[start:end].strip()
        odds = head("verb").odds(part, encoded := read(part))
        best = max((it for it in odds if it not in _NO_PART_OF_SEVERAL), key=odds.__getitem__)
        label = best if odds[best] >= OWN_VERB or not parts else parts[-1][0]
        parts.append((label, tagged(part, encoded).as_part_of(whole, start)))
    if {label for label, _ in parts} in ({"commit"}, {"discard"}):
        return aim(_as(parts[0][0], whole), whole.text)
    found: list[Command] = []
    support = POSSIBLE
    for label, words in parts:
        commands, borne_out = aim(said := _as(label, words), words.text)
        after_an_edit = label == "commit" and found and isinstance(found[-1], Change)
        # What is saved after an edit is the edited note, unless the words name another.
        if after_an_edit and borne_out < NAMED and descriptions(said):
            commands, borne_out = (Commit(),), POSSIBLE
        found += commands
        support *= borne_out
    # "2 can go but leave 3 alone" asks for one thing.
    wanted = [command for command in found if not isinstance(command, Converse)]
    # In "clear the tray, none of it is any good" the second part only points back.
    wanted = wanted[:1] + [b for a, b in pairwise(wanted) if not only_repeats(b, a)]
    commands = tuple(dict.fromkeys(wanted))[:COMMANDS_PER_TURN] or tuple(found[:1])
    return commands, min(support, NAMED)
