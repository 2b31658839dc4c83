"""What the local model thinks was meant: a verb, its target and new text, with their odds."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

from sayso.language import labels
from sayso.language.aiming import aimed
from sayso.language.meanings import only_repeats
from sayso.language.reading import Commands, Proposal, Scene
from sayso.language.tagging import WITH_NEW_WORDS, tagged
from sayso.models.embedding import Embedder
from sayso.models.heads import head
from sayso.schemas.base import Card
from sayso.schemas.intents import Command, Converse
from sayso.schemas.limits import COMMANDS_PER_TURN

LEAST_ODDS = 0.01
PLAINLY = 0.9
"""From these odds by the spelling alone, the encoder would not change the result."""
IDLE = 0.05
"""What the odds of small talk are multiplied by: a needless draft costs less than a lost note."""
NO_ANSWER = 2.0
"""Likewise for all that does not answer the open question."""
ALIKE = 0.03
"""How much nearer a held note must be to its description than to words that say nothing."""
SAYING_NOTHING = "thing", "something", "note"
NOTES_COMPARED = 20

_SEVERAL = "several"
_NO_PART_OF_SEVERAL = (_SEVERAL, "note", "request", "recall")


def is_plainly(label: str, text: str) -> bool:
    """Needs no encoder, and takes a few hundredths of its time."""
    return head("verb").odds(text, None)[label] >= PLAINLY


def propose(embedder: Embedder, text: str, scene: Scene) -> tuple[Proposal, ...]:
    """Every likely reading, best first, weighed by what the tray holds. Blocks."""
    text = text.strip()
    odds = head("verb").odds(text, embedder.read(text))
    odds |= {label: odds[label] * IDLE for label in ("chat", "request")}
    if scene.question:
        answers = head("answer").odds(text, embedder.read(text))
        other = answers.pop("other") * NO_ANSWER
        odds = answers | {label: share * other for label, share in odds.items()}
    readings: dict[Commands, float] = defaultdict(float)
    for label, share in odds.items():
        if share >= LEAST_ODDS and (found := _read(embedder, label, text)):
            commands, support = aimed(found, text, scene, partial(nearest, embedder, scene))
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


def _read(embedder: Embedder, label: str, text: str) -> Commands:
    """Empty if the words do not make such a command."""
    if label == _SEVERAL:
        return _each(embedder, text)
    if label in labels.WITHOUT_PARTS:
        return labels.commands(labels.Guess(label), text)
    words = tagged(text, embedder.read(text), label in WITH_NEW_WORDS)
    # An edit must have new words, so for one the likeliest will do.
    new, old = words.runs("new", 0.05 if label == "change" else 0.3), words.runs("old")
    items = sorted(words.runs("item", 0.25), key=text.find)
    return labels.commands(labels.Guess(label, items, "".join(new[:1]), "".join(old[:1])), text)


def _each(embedder: Embedder, text: str) -> Commands:
    """Cuts a turn of several commands where each starts, and reads the parts alone."""
    whole = tagged(text, embedder.read(text), new_words=True)
    cuts = whole.starts()[: COMMANDS_PER_TURN - 1]
    if len(whole.runs("item", 0.25)) < 2:
        return ()  # "2 needs no changes, file it" has two clauses and one command.
    found: list[Command] = []
    for start, end in pairwise([0, *cuts, len(text)]):
        part = text[start:end].strip()
        odds = head("verb").odds(part, embedder.read(part))
        label = max((it for it in odds if it not in _NO_PART_OF_SEVERAL), key=odds.__getitem__)
        found += _read(embedder, label, part)
    # "2 can go but leave 3 alone" asks for one thing.
    wanted = [command for command in found if not isinstance(command, Converse)]
    # In "clear the tray, none of it is any good" the second part only points back.
    wanted = wanted[:1] + [b for a, b in pairwise(wanted) if not only_repeats(b, a)]
    return tuple(dict.fromkeys(wanted))[:COMMANDS_PER_TURN] or tuple(found[:1])
