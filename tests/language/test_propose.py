"""The local model, on sentences that are not among its examples."""

import numpy as np
import pytest

from sayso.language import labels, network
from sayso.language.propose import LocalModel
from sayso.language.reading import Scene
from sayso.schemas.intents import (
    Change,
    Commit,
    Converse,
    Decline,
    Edit,
    Hold,
    Remove,
    Restore,
    Target,
    Undo,
)
from scripts import examples

SLOTS = {name: lines for name, lines in examples.sections().items() if name.startswith("$")}


@pytest.fixture(scope="module")
def model(embedder):
    return LocalModel(embedder)


def items(*numbers):
    return Target(kind="numbers", numbers=numbers)


def test_the_weights_were_trained_on_todays_examples():
    with network.WEIGHTS.open("rb") as file, np.load(file) as stored:
        assert stored["examples"] == examples.digest(), "run python -m scripts.train"
        assert set(stored["labels"]) - set(labels.LABELS) == {"several"}


def test_the_weights_give_the_examples_their_labels(embedder):
    few = {label: lines[::25] for label, lines in examples.sections().items()}
    drawn = examples.draw(few | SLOTS, joined=0)[::15]
    reader = network.Network(embedder)
    odds = [reader.odds(" ".join(example.words)).labels for example in drawn]
    right = [max(it, key=it.get) == example.label for it, example in zip(odds, drawn, strict=True)]
    assert np.mean(right) > 0.85


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("having slept on it, 4 is worth holding on to", [Commit(target=items(4))]),
        ("2 and 5 are no use to anyone, out they go", [Remove(target=items(2, 5))]),
        ("6 looks right but 7 can go", [Commit(target=items(6)), Remove(target=items(7))]),
        ("could I have number 8 back again", [Restore(target=items(8))]),
        (
            "whoops, 3 was meant to be Sunday rather than Saturday",
            [Change(target=items(3), edit=Edit(new="Sunday", old="Saturday"))],
        ),
        (
            "the kayak one really ought to say 5pm",
            [Change(target=Target(kind="description", description="kayak"), edit=Edit(new="5pm"))],
        ),
        ("argh, reverse what you just did", [Undo()]),
        ("weld 2 and 3 into a single note", [Converse(topic="merge")]),
    ],
)
def test_a_command_in_new_words(model, text, commands):
    assert list(model.propose(text, Scene())[0].commands) == commands


@pytest.mark.parametrize(
    "text",
    [
        "Drop 2 crates round to the cricket club",
        "Keep 4 onions back for the soup",
        "Berth 3 can go to the new trawler",
        "The hymn books are in the vestry. Keep them all",
    ],
)
def test_a_count_or_a_pronoun_of_the_world_makes_a_note(model, text):
    assert model.propose(text, Scene())[0].commands == (Hold(text=text),)


def test_contentment_is_a_no_only_while_a_question_is_open(model):
    text = "honestly it reads well enough the way it is"
    assert model.propose(text, Scene(question="supersede"))[0].commands == (Decline(bare=False),)
    assert all(it.commands[0].verb != "decline" for it in model.propose(text, Scene()))


def test_only_a_plain_statement_is_spared_the_network(model):
    assert model.is_plain_note("The glazier is coming on Thursday at 10")
    assert not any(map(model.is_plain_note, ["2 is a goner", "thanks a heap", "who has my saw"]))


@pytest.mark.parametrize("text", ["", "\u200b", "👍", "\ud83d", "钥匙" * 500, "1, " * 5000])
def test_any_text_gets_odds(model, text):
    proposals = model.propose(text, Scene(question="confirm"))
    assert 0 < sum(proposal.confidence for proposal in proposals) <= 1.001
