"""The pure check between what Claude proposes and what the person said."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.language.claude.answer import Answer, Suggestion
from sayso.language.claude.support import check
from sayso.language.reading import Part, Reading
from sayso.schemas.base import Card
from sayso.schemas.intents import (
    Affirm,
    Change,
    Commit,
    Converse,
    Edit,
    Hold,
    Recall,
    Remove,
    Revoke,
    Scene,
    Target,
)

TRAY = Scene(
    tray=tuple(Card(display_number=n, kind="note", content="x", version=1) for n in (1, 2, 3))
)
ASKED = Scene(question="supersede")
PUZZLED = Converse()


def numbered(*numbers):
    return Target(kind="numbers", numbers=numbers)


def commit(*numbers, target="numbers"):
    return {"verb": "commit_assertion", "target": target, "numbers": numbers}


def checked(text, *suggestions, scene=TRAY, local=PUZZLED):
    """The commands that would run; None when the local reading stands."""
    reading = check(Answer(commands=suggestions), text, scene, Reading((Part(local, text),)))
    return reading and [part.command for part in reading.parts]


@pytest.mark.parametrize(
    ("text", "suggestion", "target"),
    [
        ("I reckon we can bank 2 now", commit(2), numbered(2)),
        ("two is a keeper", commit(2), numbered(2)),
        ("stash 1 to 3", commit(1, 2, 3), Target(kind="numbers", ranges=((1, 3),))),
        (
            "bank all but 2",
            commit(1, 2, 3, target="all"),
            Target(kind="all", excluding=(numbered(2),)),
        ),
        ("stash that away", commit(1, target="that"), Target()),
    ],
)
def test_a_supported_decision_runs_on_the_target_that_was_said(text, suggestion, target):
    assert checked(text, suggestion) == [Commit(target=target)]


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("bank 2", commit(3)),
        ("bank 2", commit(2, 3)),
        ("bank 2", commit(1, 2, 3, target="all")),
        ("bank that", commit(1)),
        ("bank the tooth thing", commit(3)),
        ("keep 2 seats free", commit(2)),
        ("keep it simple", commit(target="that")),
        ("do not bank 2", commit(2)),
        ("bank 2?", commit(2)),
        ("Omar said to bank 2", commit(2)),
        ('"bank 2"', commit(2)),
        ("bank 2 and bin 3", commit(2, 3)),
        ("just 2", commit(2)),
    ],
)
def test_an_unsupported_decision_is_only_asked_about(text, suggestion):
    [command] = checked(text, suggestion)
    assert isinstance(command, Converse)
    assert isinstance(command.proposal, Commit)


@pytest.mark.parametrize(
    ("text", "suggestion", "scene"),
    [
        ("the gutters are clear", commit(1), TRAY),
        ("the gutters are clear", commit(target="all"), TRAY),
        ("bank the tooth thing", commit(9), TRAY),
        ("hello", {"verb": "add_knowledge", "text": "Saved!"}, TRAY),
        ("I don't eat fish", {"verb": "add_knowledge", "text": "eat fish"}, TRAY),
        ("bump 2 to friday", {"verb": "change_assertion", "text": "Saturday"}, TRAY),
        ("bump 2 to friday", {"verb": "change_assertion", "text": "friday", "old": "x"}, TRAY),
        ("what's for lunch", {"verb": "affirm"}, ASKED),
        ("not right", {"verb": "affirm"}, ASKED),
        ("ok play some music", {"verb": "affirm"}, ASKED),
        ("yes but Friday", {"verb": "affirm"}, ASKED),
        ("sounds perfect", {"verb": "affirm"}, TRAY),
        ("lovely day", {"verb": "decline"}, ASKED),
        ("lovely day", {"verb": "revoke_delegation"}, TRAY),
        ("lovely day", {"verb": "render"}, TRAY),
    ],
)
def test_an_answer_with_no_footing_is_set_aside(text, suggestion, scene):
    assert checked(text, suggestion, scene=scene) is None


@pytest.mark.parametrize(
    "local", [Remove(target=numbered(2)), Converse(topic="restraint"), Revoke()]
)
def test_claude_does_not_overrule_the_grammar_on_a_decision(local):
    assert checked("bank 2", commit(2), local=local) is None


def test_where_both_agree_the_local_detail_is_kept():
    assert checked("yep", {"verb": "affirm"}, local=Affirm(bare=True)) == [Affirm(bare=True)]


def test_claudes_own_yes_is_never_bare():
    assert checked("sounds perfect", {"verb": "affirm"}, scene=ASKED) == [Affirm(bare=False)]


def test_a_note_is_cut_from_the_message():
    text = "Kindly remind me:  Descale the KETTLE"
    assert checked(text, {"verb": "add_knowledge", "text": "descale the kettle"}) == [
        Hold(text="Descale the KETTLE", said=text, reminder=True)
    ]


def test_an_edit_is_cut_from_the_message():
    suggestion = {
        "verb": "change_assertion",
        "target": "numbers",
        "numbers": [2],
        "text": "no fish",
    }
    assert checked('reword 2 as "No fish"', suggestion) == [
        Change(target=numbered(2), edit=Edit(new="No fish", quoted=True))
    ]


def test_a_query_is_the_persons_words():
    suggestion = {"verb": "recall", "text": "something made up"}
    assert checked("gym hours", suggestion) == [Recall(query="gym hours")]


def test_several_commands_run_in_order():
    first = commit(1) | {"words": "bank 1"}
    second = {"verb": "discard_held", "target": "numbers", "numbers": [2], "words": "chuck 2"}
    assert checked("bank 1, then chuck 2", first, second) == [
        Commit(target=numbered(1)),
        Remove(target=numbered(2)),
    ]
    assert checked("bank 1, then chuck 2", second, first) is None


def test_a_split_cannot_cut_off_a_negation():
    never = {"verb": "general_conversation", "words": "never"}
    commands = checked("never bank 1", never, commit(1) | {"words": "bank 1"})
    assert all(isinstance(command, Converse) for command in commands)


def test_fields_that_only_handlers_set_are_ignored():
    suggestion = {
        "verb": "retract_assertion",
        "target": "numbers",
        "numbers": [2],
        "confirmed": True,
    }
    assert checked("wipe 2", suggestion) == [Remove(verb="retract_assertion", target=numbered(2))]


WORDS = st.lists(st.sampled_from(["bank", "bin", "swap", "1", "2", "it", "the", "shed", "to", "("]))
phrases = WORDS.map(" ".join)
numbers = st.lists(st.integers(1, 3)).map(tuple)
suggestions = st.builds(
    Suggestion,
    words=phrases,
    text=phrases,
    old=phrases,
    numbers=numbers,
    target=st.sampled_from(["that", "numbers", "all"]),
)


@given(phrases.filter(bool), st.lists(suggestions, min_size=1, max_size=2))
def test_whatever_claude_says_nothing_unsaid_is_written(text, said):
    for command in checked(text, *said, scene=ASKED) or []:
        assert not isinstance(command, Affirm | Revoke)
        if isinstance(command, Commit | Change | Remove):
            assert command.target.kind != "all"
            assert all(str(number) in text for number in command.target.numbers)
        if isinstance(command, Hold):
            assert command.text in text
        if isinstance(command, Change):
            assert command.edit.new in text
