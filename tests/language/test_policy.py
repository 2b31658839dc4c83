"""What a model's proposals can and cannot bring about."""

from pathlib import Path

import pytest

from sayso.language import policy
from sayso.language.classifier import Classifier
from sayso.language.reading import Proposal, Scene
from sayso.schemas import intents
from sayso.schemas.intents import Affirm, ConfirmReading, Converse, Decline, Hold
from tests.language import accuracy
from tests.support.world import change, commit, discard

UNLISTED = "give that one the heave-ho"
SAVED = Scene(anything_saved=True)
ASKED = Scene(question="supersede", subject="Rent is due March 3", anything_saved=True)


def decide(text, *odds, scene=SAVED):
    proposals = [Proposal((command,), confidence) for command, confidence in odds]
    [command] = policy.decide(text, policy.read(text, scene), proposals, scene)
    return command


@pytest.mark.parametrize(
    "write",
    [commit(2), discard(2), change(2, "6pm"), intents.Undo(), intents.Erase(), intents.Revoke()],
    ids=lambda command: command.verb,
)
def test_a_models_write_is_only_ever_a_question(write):
    assert decide(UNLISTED, (write, 1)) == ConfirmReading(commands=(write,), words=UNLISTED)


def test_a_models_read_is_simply_run():
    assert decide(UNLISTED, (intents.Orient(), 0.9)) == intents.Orient()


def test_a_question_with_its_mark_is_never_held():
    text = "the hedge, when was it cut?"
    assert decide(text, (Hold(text=text), 1)) == intents.Recall(query=text)


@pytest.mark.parametrize("write", [change(2, "6pm"), discard(2)], ids=lambda it: it.verb)
def test_what_asks_what_or_where_is_never_taken_for_a_write(write):
    text = "what is at 6pm?"
    assert decide(text, (write, 1)) == intents.Recall(query=text)


@pytest.mark.parametrize(("odds", "verb"), [(0.6, "recall"), (0.95, "add_knowledge")])
def test_what_opens_like_a_question_is_held_only_at_good_odds(odds, verb):
    text = "tell me off if the hedge is not cut"
    assert decide(text, (Hold(text=text), odds)).verb == verb


@pytest.mark.parametrize(("odds", "verb"), [(0.7, "add_knowledge"), (0.9, "confirm_reading")])
def test_a_statement_is_taken_for_an_edit_only_at_good_odds(odds, verb):
    assert decide("ladder to the annexe, Friday 9:15", (change(2, "9:15"), odds)).verb == verb


@pytest.mark.parametrize("guess", [(Converse(topic="restraint"), 0.7), (discard(2), 0.4)])
def test_a_statement_is_not_lost_to_a_weak_guess(guess):
    text = "The invoices show that they never deliver on time"
    assert decide(text, guess) == Hold(text=text)


def test_a_models_yes_is_marked_as_a_guess():
    assert decide("wizard", (Affirm(), 1), scene=ASKED) == Affirm(bare=False, guessed=True)


def test_a_models_yes_does_not_count_beside_a_reservation():
    assert decide("yes, in Leeds", (Affirm(), 1), scene=ASKED) == Converse(topic="doubt")


def test_a_models_no_cancels():
    assert decide("bleurgh", (Decline(), 0.6), scene=ASKED) == Decline(bare=False)


def test_with_no_question_open_a_models_yes_saves_nothing():
    assert decide("wizard", (Affirm(), 1)) == Converse(topic="doubt")


def test_wording_that_is_in_no_example_is_understood_and_nothing_is_written_wrongly(embedder):
    file = Path(__file__).parent / "practice.jsonl"
    scores = accuracy.scores(Classifier(accuracy.OFFLINE, embedder), file)
    commands, notes = scores["command"], scores["note"]
    assert sum(counts["wrong write"] for counts in scores.values()) == 0
    assert scores["no"]["applied"] == scores["other"]["applied"] == 0
    # The floors leave room for the model's arithmetic, which differs a little between processors.
    assert commands["at once"] >= 0.8 * commands.total()
    assert commands["at once"] + commands["after a yes"] >= 0.92 * commands.total()
    assert commands["held"] <= 0.03 * commands.total()
    assert notes["held"] >= 0.8 * notes.total()
