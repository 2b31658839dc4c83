"""What is true now: unsettled pairs, last days and topics."""

from datetime import timedelta

from sayso.schemas import intents as i
from tests.support.world import change, commit, given, numbered

OLD, NEW = "Ramipril 5 mg every morning with food", "Ramipril upped to 10 mg"
MARKED = {"near": [1], "outdated": 1}


def unsettled():
    world = given(saved=[OLD])
    world.when(i.Hold(text=NEW), found=MARKED)
    return world, world.when(commit(2))


def answers(world):
    reply = world.when(i.Recall(query="morning"), found={"best": [1], "total": 1}).reply
    return [(note.display_number, note.outdated_by) for note in reply.recalled]


def test_a_marked_draft_that_is_saved_travels_with_the_older_note():
    world, saved = unsettled()
    assert "may outdate saved note 1" in saved.message
    assert (saved.outcome, world.items[1].version) == ("committed", 2)
    assert answers(world) == [(2, ()), (1, (2,))]
    listed = world.when(i.ListNotes(about="morning")).reply.listed
    assert [note.display_number for note in listed] == [2, 1]


def test_a_mark_that_only_the_client_showed_is_recorded_too():
    world = given(NEW, saved=[OLD])
    assert "may outdate" in world.when(i.Commit(target=numbered(2), outdates=((2, 1),))).message
    assert answers(world) == [(2, ()), (1, (2,))]


def test_keeping_both_settles_the_pair_and_undo_unsettles_it():
    world, _ = unsettled()
    assert "2 now stands beside 1" in world.when(i.KeepBoth()).message
    assert answers(world) == [(1, ())]
    world.when(i.Undo())
    assert answers(world) == [(2, ()), (1, (2,))]
    world.when(i.KeepBoth(target=numbered(1)))
    assert answers(world) == [(1, ())]


def test_keep_both_leaves_alone_a_pair_that_has_ended():
    world, _ = unsettled()
    world.when(i.Remove(verb="retract_assertion", target=numbered(1)))
    world.when(i.Affirm())
    assert world.when(i.KeepBoth(target=numbered(2))).reasons == ["no_pair"]


def test_keep_both_saves_a_marked_draft_or_else_the_two_drafts():
    world = given(saved=[OLD])
    world.when(i.Hold(text=NEW), found=MARKED)
    assert "outdate" not in world.when(i.KeepBoth()).message
    assert (world.states(), answers(world)) == (["committed"] * 2, [(1, ())])
    world = given("Buy milk", "Ring Pat")
    world.when(i.KeepBoth())
    assert world.states() == ["committed"] * 2
    assert given(saved=[OLD]).when(i.KeepBoth()).reasons == ["no_pair"]


def test_an_end_is_asked_about_and_history_keeps_the_reason():
    world, _ = unsettled()
    ends = i.Remove(verb="retract_assertion", target=numbered(1), reason="1 has ended")
    assert world.when(ends).outcome == "asked"
    world.when(i.Affirm())
    assert "(reason: 1 has ended)" in world.when(i.History(target=numbered(1))).message
    world.when(i.Restore(target=numbered(1)))
    assert world.items[1].reason is None


def test_a_replacement_names_what_it_drops_and_its_result_can_be_edited():
    world = given(saved=[OLD])
    world.when(i.Hold(text=NEW), found=MARKED)
    asked = world.when(i.Replace())
    assert {"morning", "food"} <= set(asked.reply.question.lost.split())
    world.when(i.Change(edit=i.Edit(new="10 mg")))
    world.when(i.Affirm())
    assert world.text(1) == "Ramipril 10 mg every morning with food"
    assert (world.items[2].state, world.items[2].used_for) == ("discarded", 1)


def test_two_saved_notes_become_one_with_edited_text():
    world, _ = unsettled()
    world.when(i.Replace(target=numbered(1), draft=numbered(2), text="Ramipril 10 mg mornings"))
    world.when(i.Affirm())
    assert (world.text(1), world.states()) == (
        "Ramipril 10 mg mornings",
        ["committed", "retracted"],
    )


def test_a_note_lapses_the_day_after_its_last_and_nothing_is_written():
    world = given(saved=["Deploys are frozen until 30 June"])
    ask = i.Recall(query="deploys")
    world.now += timedelta(days=2)
    assert not world.when(ask).reply.recalled[0].lapsed
    world.now += timedelta(days=1)
    then = world.when(ask)
    assert (then.reply.recalled[0].lapsed, then.writes) == (True, [])
    assert "lapsed after 30 June 2026" in then.message


def test_a_last_day_is_set_moved_with_the_words_and_removed():
    world = given("The lift is out", "Frozen until 30 June")
    world.when(i.Expire(target=numbered(1), day="on Friday"))
    world.when(change(1, "The main lift is out", quoted=True), change(2, "5 July"))
    assert [item.until for item in world.items.values()] == ["2026-07-03", "2026-07-05"]
    assert world.when(i.Expire(target=numbered(1), day="whenever")).reasons == ["no_day"]
    world.when(i.Expire(target=numbered(1)))
    assert world.items[1].until is None


def test_topics_keep_their_spelling_and_order_and_can_be_renamed_and_undone():
    world = given(saved=["Tag and push", "Bump the version", "Ana owns billing"])
    world.when(i.File(target=numbered(2), topic="Release"))
    world.when(i.File(target=numbered(1), topic=" release"))
    assert world.items[2].place < world.items[1].place
    assert "Under Release:" in world.when(i.ListNotes()).message
    world.when(i.RenameTopic(old="RELEASE", new="Shipping"))
    topics = world.when(i.Show(verb="show_topics")).reply.topics
    assert [(topic.name, topic.notes) for topic in topics] == [("Shipping", 2)]
    world.when(i.Undo())
    assert [item.topic for item in world.items.values()] == ["Release", "Release", None]
    assert world.when(i.RenameTopic(old="Travel", new="Trips")).reasons == ["no_topic"]


def test_a_draft_takes_the_topic_of_the_note_that_it_resembles():
    world = given(saved=[OLD])
    world.when(i.File(target=numbered(1), topic="Medicines"))
    then = world.when(i.Hold(text="Warfarin 3 mg"), found={"near": [1], "topic_of": 1})
    assert "Topic: Medicines" in then.message
    assert world.when(commit(2)).reply.written[0].topic == "Medicines"


def test_an_agent_proposes_a_topic_or_an_end_and_decides_neither():
    world = given(saved=["You can take notes", OLD])
    for command in (i.File(target=numbered(2), topic="Drugs"), i.Expire(target=numbered(2))):
        assert world.when(command, agent="scribe").reasons == ["not_human"]
    world.when(i.ProposeRevision(target=numbered(2), topic="Drugs"), agent="scribe")
    world.when(i.ProposeRevision(target=numbered(2), reason="Stopped in May"), agent="scribe")
    assert world.items[2].topic is None
    assert "put 2 under Drugs" in world.when(commit(3)).message
    world.when(i.Affirm())
    world.when(commit(4))
    world.when(i.Affirm())
    note = world.items[2]
    assert (note.topic, note.state, note.reason) == ("Drugs", "retracted", "Stopped in May")


def test_a_saved_line_said_again_the_same_day_can_be_logged_again():
    world = given(saved=["Gave evening tablets"])
    assert "new occurrence" in world.when(i.Hold(text="Gave evening tablets")).message
    world.when(i.Affirm())
    assert world.states() == ["committed", "held"]


def test_an_import_that_was_undone_can_be_repeated():
    world, notes = given(), i.ImportNotes(notes=("Buy milk", "Ring Pat"))
    world.when(notes)
    world.when(i.Undo())
    assert world.when(notes).reply.imported.held == 2
