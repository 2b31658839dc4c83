"""The local model, on sentences that are not among its examples."""

from functools import partial

import pytest

from sayso.language import labels
from sayso.language.classifier import Classifier
from sayso.language.propose import is_plainly, propose
from sayso.language.reading import Scene
from sayso.models.heads import head, tuning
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
from scripts import train
from tests.language import accuracy

SOME = Scene(anything_saved=True)


@pytest.fixture(scope="module")
def model(embedder):
    return partial(propose, embedder)


def items(*numbers):
    return Target(kind="numbers", numbers=numbers)


def test_the_weights_were_trained_on_todays_examples():
    stamps = {head("verb").examples, head("answer").examples, tuning().examples}
    assert stamps == {train.digest(train.languages())}, "run python -m scripts.tune"
    assert set(head("verb").labels) - set(labels.LABELS) == {"several"}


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
        ("export my notes", [Converse(topic="share")]),
        ("snooze 4", [Converse(topic="alarm")]),
        ("la 6 ya no pinta nada, fuera", [Remove(target=items(6))]),
        ("die 6 würde ich gern behalten", [Commit(target=items(6))]),
        ("la 6, j'aimerais bien la conserver", [Commit(target=items(6))]),
    ],
)
def test_a_command_in_new_words(model, text, commands):
    assert list(model(text, SOME)[0].commands) == commands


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
    assert model(text, SOME)[0].commands == (Hold(text=text),)


@pytest.mark.parametrize(
    ("text", "writes"),
    [
        ("the cello and the ladder notes can both be binned", {1: None, 3: None}),
        ("ladder's back and the cello is tuned, so lose them both", {1: None, 3: None}),
        ("oops, only need 9 pegs, can you amend it", {2: "Buy 9 tent pegs"}),
        ("Ines has the ladder, not Bruno, sorry", {3: "Ines has the ladder"}),
        ("la escalera la tiene Ines, no Bruno, corrígelo", {3: "Ines has the ladder"}),
    ],
)
def test_the_tray_tells_which_notes_are_meant(embedder, text, writes):
    tray = ["Tune the cello on Friday", "Buy 12 tent pegs", "Bruno has the ladder", "Rye is £2"]
    labelled = {str(n): ["held" if new else "discarded", new] for n, new in writes.items()}
    classifier = Classifier(accuracy.OFFLINE, embedder)
    case = {"tray": tray, "text": text, "writes": labelled}
    assert accuracy.over_a_tray(classifier, case) == "after a yes"


def test_contentment_is_a_no_only_while_a_question_is_open(model):
    text = "honestly it reads well enough the way it is"
    assert model(text, Scene(question="supersede"))[0].commands == (Decline(bare=False),)
    assert all(it.commands[0].verb != "decline" for it in model(text, SOME))


def test_only_a_plain_statement_is_spared_the_encoder():
    is_plain_note = partial(is_plainly, "note")
    assert is_plain_note("The glazier is coming on Thursday at 10")
    assert not any(map(is_plain_note, ["2 is a goner", "thanks a heap", "who has my saw"]))


@pytest.mark.parametrize("text", ["", "\u200b", "👍", "\ud83d", "钥匙" * 500, "1, " * 5000])
def test_any_text_gets_odds(model, text):
    proposals = model(text, Scene(question="confirm"))
    assert 0 < sum(proposal.confidence for proposal in proposals) <= 1.001
