"""What "it", "them" and a description mean, and what a split makes."""

import pytest

from sayso.schemas.intents import (
    Affirm,
    Commit,
    Converse,
    Flag,
    Hold,
    Recall,
    Remove,
    Show,
    Split,
    Target,
)
from tests.support.world import World, commit, described, discard, numbered

THEM = Target(kind="those")


def holding(*notes):
    world = World()
    for note in notes:
        world.when(Hold(text=note))
    return world


@pytest.mark.parametrize(
    ("note", "description"),
    [("Fit the new part", "party"), ("Plan the trip", "plane"), ("Wash the car", "care")],
)
def test_a_description_fits_by_whole_words(note, description):
    assert not holding(note).when(Remove(target=described(description))).writes


@pytest.mark.parametrize(
    ("taken_for", "words"),
    [(Converse(topic="greeting"), "Good day at the lake"), (Recall(query="fog"), "What a fog")],
)
def test_save_that_offers_words_that_were_not_held(taken_for, words):
    world = holding("Oil the gate")
    world.when(taken_for, words=words)
    assert words in world.when(commit()).message
    world.when(Affirm())
    assert (world.states(), world.text(2)) == (["held", "held"], words)


def test_drop_that_after_such_words_asks():
    world = holding("Oil the gate")
    world.when(Converse(topic="other"), words="Lovely fog")
    assert world.when(discard()).outcome == "asked"


@pytest.mark.parametrize(("turns", "state"), [(2, "committed"), (3, "held")])
def test_it_is_the_only_draft_for_three_turns(turns, state):
    world = holding("Oil the gate")
    for _ in range(turns):
        world.when(Converse(topic="thanks"), words="thank you")
    world.when(commit())
    assert world.states() == [state]


def test_another_clients_draft_is_it_only_once_it_was_shown():
    world = holding("Oil the gate")
    assert world.when(commit(), client="phone").outcome == "asked"
    world.when(Show(verb="show_held"), client="laptop")
    world.when(Converse(topic="thanks"), client="laptop")
    world.when(commit(), client="laptop")
    assert world.states() == ["committed"]


def test_a_command_that_can_mean_nothing_is_offered_as_a_note():
    world = holding("Oil the gate")
    assert "as a note" not in world.when(commit(2), words="save 2").message
    pin = Flag(verb="pin_assertion", target=numbered(7731))
    assert "as a note" not in world.when(pin).message
    assert "as a note" in world.when(pin, words="Pin 7731").message
    world.when(Affirm())
    assert world.text(2) == "Pin 7731"


@pytest.mark.parametrize("in_one_turn", [False, True])
def test_them_is_every_sentence_of_a_long_split(in_one_turn):
    world = holding("A stray draft", " ".join(f"Shelf {n} is full." for n in range(30)))
    commands = Split(target=numbered(2)), Commit(target=THEM)
    for turn in [commands] if in_one_turn else zip(commands):
        world.when(*turn)
    assert world.states() == ["held", "discarded", *["committed"] * 30]


def test_each_sentence_of_a_split_is_read_anew():
    text = "I'm allergic to wasps. The alarm code is 7719. I prefer tabs in this repo."
    world = World()
    world.when(Hold(verb="remember_about_me", text=text))
    world.when(Flag(verb="scope_assertion", target=numbered(1)))
    world.when(Split(target=numbered(1)))
    parts = [world.items[number] for number in (2, 3, 4)]
    assert [part.about_me for part in parts] == [True, False, False]
    assert [part.secret for part in parts] == [False, True, False]
    assert not any(part.everywhere for part in parts)


def test_a_secret_that_no_one_sentence_states_stays_secret():
    world = holding("The word for the safe is new. It is marigold.")
    world.when(Flag(verb="secret_assertion", target=numbered(1)))
    world.when(Split(target=numbered(1)))
    assert world.items[2].secret and world.items[3].secret


@pytest.mark.parametrize(
    ("target", "discarded"),
    [
        (Target(kind="all", proposer="Claude Code"), [3, 4]),
        (Target(kind="all", proposer="claude"), [3, 4]),
        (Target(kind="all", proposer=""), [3, 4, 5]),
        (described("scribe"), [5]),
        (described("claude's linter"), [4]),
    ],
)
def test_who_proposed_is_a_target(target, discarded):
    world = holding("You can take notes", "Oil the gate")
    world.when(commit(1))
    world.when(Hold(text="The cache is warm"), agent="claude-code")
    world.when(Hold(text="The linter is strict"), agent="claude-code")
    world.when(Hold(text="Logs are kept a week"), agent="scribe")
    assert [write.item.number for write in world.when(Remove(target=target)).writes] == discarded
