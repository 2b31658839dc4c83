from datetime import date, timedelta

import pytest

from sayso.schemas.intents import (
    Affirm,
    Change,
    Commit,
    Edit,
    Flag,
    History,
    Hold,
    ImportNotes,
    ListNotes,
    Recall,
    Remove,
    Render,
    Replace,
    Show,
    Split,
    Target,
    Undo,
)
from tests.support.world import change, commit, described, discard, given, numbered

LISBON, BIRTHDAY, PORTO = "Ana lives in Lisbon", "Ana's birthday is March 4", "Ana moved to Porto"
YES, MORE = Affirm(), Show(verb="show_more")
KEY = "The deploy key is ghp_" + "a1B2c3" * 6


@pytest.fixture
def outdating():
    world = given(saved=[LISBON, BIRTHDAY])
    then = world.when(Hold(text=PORTO), found={"near": [1, 2], "outdated": 1})
    assert [(n.display_number, n.may_be_outdated) for n in then.reply.related] == [
        (1, True),
        (2, False),
    ]
    assert LISBON in then.message and "“replace 1 with it”" in then.message
    return world


def test_a_yes_saves_the_draft_and_supersedes_nothing(outdating):
    outdating.when(YES)
    assert (outdating.states(), outdating.text(1)) == (["committed"] * 3, LISBON)


@pytest.mark.parametrize(
    "replace",
    [
        Replace(),
        Replace(target=numbered(1)),
        Replace(target=numbered(1), draft=numbered(3)),
        Replace(target=numbered(3), draft=numbered(1)),
        Replace(target=described("Lisbon"), draft=described("Porto")),
    ],
)
def test_replacing_asks_and_then_moves_the_text(outdating, replace):
    asked = outdating.when(replace)
    assert not asked.writes
    assert (asked.reply.question.before, asked.reply.question.after) == (LISBON, PORTO)
    message = outdating.when(YES).message
    assert "Updated 1" in message and "Discarded 3" in message
    assert outdating.text(1) == PORTO
    assert outdating.states() == ["committed", "committed", "discarded"]
    outdating.when(Undo())
    assert (outdating.text(1), outdating.items[3].state) == (LISBON, "held")


def test_the_old_one_outlasts_a_look_at_the_tray(outdating):
    outdating.when(Hold(text="Tea"), client="other")
    outdating.when(Show(verb="show_held"))
    assert outdating.when(Replace()).reply.question.after == PORTO


def test_the_question_is_bound_to_the_draft_too(outdating):
    outdating.when(Replace())
    outdating.when(change(3, "Ana moved to Braga", quoted=True), client="other")
    assert outdating.when(YES).reasons == ["moved"]


def test_replacing_with_a_note_that_is_saved_already_retracts_the_old_one(outdating):
    outdating.when(YES)
    assert outdating.when(Replace()).reply.question.kind == "retract"
    outdating.when(YES)
    assert outdating.states() == ["retracted", "committed", "committed"]


def test_the_old_one_is_asked_about_when_none_was_marked():
    world = given(saved=[LISBON, BIRTHDAY])
    world.when(Hold(text=PORTO), found={"near": [2, 1]})
    assert world.when(Replace()).reply.question.options == ("2", "1")
    assert world.when(Affirm(option=1)).reply.question.before == LISBON


def test_with_no_note_near_there_is_no_old_one():
    assert given(PORTO, saved=[LISBON]).when(Replace()).reasons == ["no_old_one"]


def test_a_reworded_draft_points_to_the_one_that_waits():
    then = given(PORTO).when(Hold(text="Ana has moved to Porto"), found={"rewords": 1})
    assert "the same as held 1" in then.message


def test_a_closing_full_stop_makes_no_new_note():
    assert not given(PORTO).when(Hold(text=f"{PORTO}.")).writes
    assert not given(f"{PORTO}.").when(Hold(text=PORTO)).writes


def test_a_sentence_saved_on_an_earlier_day_is_offered_as_a_new_occurrence():
    world, pills = given(saved=["Gave Mum her pills"]), Hold(text="Gave Mum her pills")
    world.zone = "Pacific/Auckland"
    world.now += timedelta(hours=4)  # past midnight there, though not in UTC
    assert world.when(pills).reply.question.kind == "occurrence"
    world.when(YES)
    assert "already held as 2" in world.when(pills).message


def test_a_few_known_words_are_a_look_up():
    world = given(saved=[BIRTHDAY])
    then = world.when(Hold(text="Ana's birthday"), found={"best": [1], "total": 1})
    assert not then.writes and then.reply.recalled[0].content == BIRTHDAY


def test_split_holds_each_new_sentence_in_its_own_words():
    world = given("Dr. Shah comes tomorrow. Ana lives in Lisbon. Bins go out.", saved=[LISBON])
    world.now += timedelta(days=3)
    then = world.when(Split())
    assert then.outcome == "held" and "already saved as 1" in then.message
    assert [world.text(n) for n in (3, 4)] == ["Dr. Shah comes tomorrow.", "Bins go out."]
    assert world.items[3].dates[0].date == date(2026, 6, 29)
    world.when(Commit(target=Target(kind="those")))
    assert world.states() == ["committed", "discarded", "committed", "committed"]


def test_one_sentence_is_not_split():
    assert given(PORTO).when(Split()).reasons == ["one_sentence"]


def test_a_saved_note_named_by_description_is_never_written_to_unasked():
    for command in (
        Remove(target=described("birthday")),
        Change(target=described("birthday"), edit=Edit(new="March 5")),
        Flag(verb="pin_assertion", target=described("birthday")),
    ):
        world = given(saved=[LISBON, BIRTHDAY])
        then = world.when(command)
        assert (then.reply.question.numbers, then.writes) == ((2,), [])
        assert [write.item.number for write in world.when(YES).writes] == [2]


def test_a_description_is_tried_on_the_tray_first():
    world = given("Ana visits Lisbon", saved=[LISBON])
    assert world.when(Remove(target=described("Lisbon"))).message.startswith("Discarded 2")


def test_after_a_recall_it_and_the_first_one_are_what_was_shown():
    world = given("Tea", saved=[LISBON, BIRTHDAY])
    world.when(Recall(query="birthday"))
    assert not world.when(YES).writes
    world.when(Recall(query="birthday"))
    assert world.when(Remove()).reply.question.numbers == (2,)
    world.when(Recall(query="Ana"), found={"best": [2, 1]})
    assert world.when(Remove()).reply.question.kind == "which_item"
    world.when(Recall(query="Ana"), found={"best": [2, 1]})
    first = Target(kind="positions", positions=(1,))
    assert world.when(Remove(target=first)).reply.question.numbers == (2,)
    assert world.items[3].state == "held"


def test_several_retractions_in_a_turn_are_one_question():
    world = given(saved=[LISBON, BIRTHDAY])
    assert world.when(discard(1), discard(2)).message.count("?") == 1
    assert world.when(YES).message.startswith("Retracted 1 and 2")


def test_a_recall_points_out_a_pair_that_disagrees():
    world = given(saved=[LISBON, PORTO])
    then = world.when(Recall(query="Ana"), found={"best": [2, 1], "disagree": [[2, 1]]})
    assert "2 and 1 seem to disagree" in then.message


def test_what_is_only_near_is_given_as_unsure():
    then = given(saved=[LISBON]).when(Recall(query="Ana's job"), found={"near": [1]})
    assert then.message.startswith("I'm not sure")
    assert then.reply.unsure
    assert (then.reply.recalled, then.reply.related[0].content) == ((), LISBON)


@pytest.mark.parametrize("start", [ListNotes(), Recall(query="crate")])
def test_more_goes_on_until_a_list_is_whole(start):
    world = given()
    world.when(ImportNotes(notes=tuple(f"crate {n}" for n in range(43))))
    world.when(Commit(target=Target(kind="all")))
    replies = [world.when(start).reply]
    while replies[-1].more:
        assert f"{replies[-1].more} more" in replies[-1].companion_message
        replies.append(world.when(MORE).reply)
    shown = [card.display_number for r in replies for card in (*r.listed, *r.recalled)]
    assert shown == list(range(1, 44))
    assert world.when(MORE).reasons == ["no_more"]


def test_more_goes_on_with_a_long_tray():
    world = given(*(f"crate {n}" for n in range(22)))
    world.when(Show(verb="show_held"))
    assert [card.display_number for card in world.when(MORE).reply.listed] == [21, 22]


def test_a_count_lists_nothing():
    reply = given(saved=[LISBON, BIRTHDAY]).when(ListNotes(count_only=True)).reply
    assert (reply.listed, reply.companion_message) == ((), "You have 2 saved notes.")


def test_the_latest_brief_is_shown():
    world = given(saved=[LISBON])
    assert world.when(Show(verb="show_brief")).reasons == ["no_brief"]
    world.when(Render())
    assert LISBON in world.when(Show(verb="show_brief")).message


def test_pins_and_scope_append_versions_and_claim_no_update():
    world = given(saved=[LISBON])
    pinned = world.when(Flag(verb="pin_assertion"))
    widened = world.when(Flag(verb="scope_assertion"))
    assert pinned.message.startswith("Pinned 1") and "applies everywhere" in widened.message
    card = widened.reply.written[0]
    assert (card.pinned, card.everywhere, card.version) == (True, True, 4)
    assert world.when(Flag(verb="pin_assertion")).reasons == ["already_so"]


def test_a_relative_date_stays_anchored_through_an_edit_days_later():
    world = given()
    world.zone = "Pacific/Pago_Pago"  # still the 27th
    assert "tomorrow (28 June 2026)" in world.when(Hold(text="Glazier tomorrow at 9am")).message
    world.now += timedelta(days=5)
    assert "tomorrow (28 June 2026)" in world.when(change(1, "10am")).message
    assert "2026-06-27 22:00" in world.when(History(target=numbered(1))).message


def test_an_imported_tomorrow_is_not_taken_for_the_day_after_the_import():
    [write] = given().when(ImportNotes(notes=("Glazier tomorrow",), sources=("a.md:3",))).writes
    assert (write.item.dates, write.item.source) == ((), "a.md:3")


def test_a_credential_is_warned_of_when_held_and_again_when_saved():
    world = given()
    for command in (Hold(text=KEY), commit(1)):
        then = world.when(command)
        assert "“erase 1 for good”" in then.message and then.reply.written[0].secret
    assert "erase" not in given().when(Hold(text="The wifi password is hunter2")).message


def test_a_reply_holds_at_most_256_kib_of_the_tray():
    reply = given(*(f"{n} " + "é" * 19_000 for n in range(10))).when(Show(verb="help")).reply
    assert (len(reply.held), reply.held_total) == (6, 10)
