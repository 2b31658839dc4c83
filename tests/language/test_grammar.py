"""What the grammar makes of a turn, as tables. No model is involved."""

import pytest

from sayso.language.local import LocalReader
from sayso.schemas.intents import (
    Affirm,
    Change,
    Commit,
    Converse,
    Decline,
    Edit,
    History,
    Hold,
    Orient,
    Recall,
    Remove,
    Render,
    Revoke,
    Scene,
    Show,
    Target,
)
from sayso.schemas.limits import LARGEST_NUMBER

READER = LocalReader(None)
ADDRESSED = Scene(subject="Piano lesson on Tuesday at 5pm")
ASKED = Scene(question="supersede", subject="Rent is due March 3")
YES, NO, DOUBT = Affirm(bare=False), Decline(bare=False), Converse(topic="doubt")
ALL, REST = Target(kind="all"), Target(kind="rest")


def read(text, scene=ADDRESSED):
    return [part.command for part in READER.settle(text, scene).parts]


def numbered(*numbers, ranges=()):
    return Target(kind="numbers", numbers=numbers, ranges=ranges)


def at(*positions):
    return Target(kind="positions", positions=positions)


def about(description):
    return Target(kind="description", description=description)


def save(*numbers):
    return Commit(target=numbered(*numbers))


def drop(*numbers):
    return Remove(target=numbered(*numbers))


def change(number, new, old=None, quoted=False):
    return Change(target=numbered(number), edit=Edit(new=new, old=old, quoted=quoted))


def table(rows):
    """Keys hold one or more sentences, separated by " | "."""
    return [(text, wanted) for texts, wanted in rows.items() for text in texts.split(" | ")]


TARGETS = {
    "4 | #4 | four | number four | no. 4 | held item 4 | uh note 4": numbered(4),
    "4 and 5 | 4, 5 | four five | 4 & 5 | #4 and number 5": numbered(4, 5),
    "twenty-one": numbered(21),
    "4-6 | 4 to 6 | four through six | 6-4": numbered(ranges=((4, 6),)),
    "9" * 5000: numbered(LARGEST_NUMBER),
    "all | everything | them all | the lot | all my notes | evrything": ALL,
    "all but 5 | all, except number five": Target(kind="all", excluding=(numbered(5),)),
    "all but 5 and the rent one": Target(kind="all", excluding=(numbered(5), about("rent"))),
    "the rest | everything else | the others": REST,
    "both | both of them": Target(kind="both"),
    "it | that | this one | what I just said": Target(),
    "them | those": Target(kind="those"),
    "the last one | the latest | the most recent note | teh last one": at(-1),
    "the last three": at(-3, -2, -1),
    "the second to last one": at(-2),
    "the first and the third": at(1, 3),
    "the rent one | the note about the rent | the one that mentions rent": about("rent"),
}


@pytest.mark.parametrize(("words", "target"), table(TARGETS), ids=lambda value: str(value)[:40])
def test_every_verb_takes_every_target(words, target):
    assert read(f"save {words}") == [Commit(target=target)]
    assert read(f"could you please get rid of {words}?") == [Remove(target=target)]
    assert read(f"retract {words}") == [Remove(verb="retract_assertion", target=target)]


COMMANDS = {
    "keep 4 | lock 4 in | svae 4 | um so commit 4 thanks | 4 looks good, save it": [save(4)],
    "save 4 but not 5 | save 5, no wait, 4 | mark 4 as saved | mind saving 4?": [save(4)],
    "throw 4 away | 4 can go | dicard 4 | drop 4 because it's a duplicate": [drop(4)],
    "4 isn't needed, bin it | I'd like 4 deleted | put 4 in the bin": [drop(4)],
    "4 is good to go, commit it | ok looks good save 4": [save(4)],
    "take 4 off the list | we don't need 4 anymore, bin it": [drop(4)],
    "commit | alright save | that's fine, keep it": [Commit()],
    "save 4 drop 5 | Save 4. Drop 5. | first save 4, then drop 5": [save(4), drop(5)],
    "save 4 and the rent one": [save(4), Commit(target=about("rent"))],
    "keep 4 and lose the rest": [save(4), Remove(target=REST)],
    "save all, but drop 5": [Commit(target=Target(kind="all", excluding=(numbered(5),))), drop(5)],
    "leave 4 and drop the rest": [
        Converse(topic="restraint"),
        Remove(target=Target(kind="rest", excluding=(numbered(4),))),
    ],
    "4 is fine, drop the rest": [Remove(target=Target(kind="rest", excluding=(numbered(4),)))],
    "save 4 then show the tray": [save(4), Show(verb="show_held")],
    "save 4 and stop taking notes": [save(4), Revoke(capabilities=("take_notes",))],
    "revoke 4": [Revoke(target=numbered(4))],
    "revoke all": [Revoke()],
    "change 4 to 6pm | move 4 to 6pm please | make 4 6pm | 4 should be 6pm": [change(4, "6pm")],
    "set the time in 4 to 6pm | fix 4, it was 6pm | change 4 to 6pm 🙂": [change(4, "6pm")],
    "change 4 to 5pm, no wait, 6pm | change 4 to 6pm because I'm late": [change(4, "6pm")],
    "in 4 change red to blue | replace red with blue in 4 | change 4 from red to blue": [
        change(4, "blue", "red")
    ],
    "in 4 it's blue, not red | edit 4 and swap the red for the blue": [change(4, "blue", "red")],
    "update 4: Tune the piano | 4 should say Tune the piano": [change(4, "Tune the piano")],
    "change 4 to Buy figs and keep them cool": [change(4, "Buy figs and keep them cool")],
    "edit 4 to 'Al's, then drop 5' please": [change(4, "Al's, then drop 5", quoted=True)],
    'change 4 to "a "b"\nand drop 5"': [change(4, 'a "b"\nand drop 5', quoted=True)],
    "change 4 to 6pm and save it | change 4 to 6pm save it": [change(4, "6pm"), Commit()],
    "change 4 to 6pm and 5 to Sunday": [change(4, "6pm"), change(5, "Sunday")],
    "change 4 and 5 to Sunday": [change(4, "Sunday"), change(5, "Sunday")],
    "change Tuesday to Sunday": [Change(edit=Edit(new="Sunday", old="Tuesday"))],
}
CORRECTIONS = {
    "no, 6pm | actually it's at 6pm | sorry, I meant 6pm | 6pm instead": Edit(new="6pm"),
    "Sunday, not Tuesday | not Tuesday but Sunday | not Tuesday Sunday": Edit(
        new="Sunday", old="Tuesday"
    ),
    "the lesson is on Sunday, not Tuesday": Edit(new="Sunday", old="Tuesday"),
    "Violin, not Piano | not the Piano, the Violin": Edit(new="Violin", old="Piano"),
}
READS = {
    "what's pending? | show me what you're holding | what haven't I saved yet": Show(
        verb="show_held"
    ),
    "show grants | what are you allowed to do?": Show(verb="show_grants"),
    "help | how do I retract 4? | change 4 | note:": Show(verb="help"),
    "history of 4 | what did 4 originally say? | is 4 saved?": History(target=numbered(4)),
    "where did we leave off? | catch me up | what have I saved": Orient(),
    "fill me in on the rent": Orient(subject="the rent"),
    "make a brief | could you write me a summary?": Render(),
    "who tunes the piano": Recall(query="who tunes the piano"),
    "I sold the car, where is the bus stop?": Recall(
        query="I sold the car, where is the bus stop?", passing_fact="I sold the car"
    ),
    "don't drop 4 | no need to save 4 | don't commit anything yet": Converse(topic="restraint"),
    "shall I drop 4? | what if I save all | save 4 or 5 | drop 4 if it's old": Converse(
        topic="hypothetical"
    ),
    "hi there": Converse(topic="greeting"),
    "ok, thanks so much": Converse(topic="thanks"),
    "snooze that alarm | play some Bach": Converse(topic="request"),
    "save 4? | maybe save 4 | save 4, actually no": Converse(topic="doubt", proposal=save(4)),
    "cancel that": Converse(topic="doubt", proposal=Remove()),
    "drop 4, actually keep it | save 4 but make it 6pm": DOUBT,
}


@pytest.mark.parametrize(("text", "commands"), table(COMMANDS))
def test_commands(text, commands):
    reading = READER.settle(text, ADDRESSED)
    assert [part.command for part in reading.parts] == commands
    assert "".join(part.words for part in reading.parts) == text


@pytest.mark.parametrize(("text", "edit"), table(CORRECTIONS))
def test_corrections(text, edit):
    assert read(text) == [Change(edit=edit, correction=True)]


@pytest.mark.parametrize(("text", "command"), table(READS))
def test_turns_that_write_nothing(text, command):
    assert read(text) == [command]


def test_two_quoted_changes_are_not_taken_for_one():
    [command] = read('change 4 to "tea" and change 5 to "milk"')
    assert command.topic == "doubt"


LOOK_ALIKES = """
    Drop 4 parcels at the depot | Save 10% with the voucher | Save $4 | save 1,000 | Keep 4 spare
    Drop it off at Al's | Change 4 fuses | Move 4 to the attic | Save 1 to 2 hours a week
    Commit 4 broke the build | Replace the filter with a new one | Change at Crewe for Chester
    Buy 3, save 1 | We have three kittens, keep one | Al said, drop 4 | The sign says "save 4"
    Print the form and save it | The vet couldn't save it | The cheese is old, bin it
    Rule one: save everything | Cello, not drums | The gym is on Sunday, not Tuesday
    wait until Sunday | No milk left | OK Computer came out in 1997 | Show starts at 7
    When the kettle clicks, pour | Will is coming on Sunday | Write the report | 4 is unlucky
    Al can't take notes | Don't drop the vase | 鍵は棚の上 | -5 degrees tonight
"""


@pytest.mark.parametrize("text", LOOK_ALIKES.strip().replace("\n    ", " | ").split(" | "))
def test_look_alikes_are_notes(text):
    assert read(text) == [Hold(text=text)]


@pytest.mark.parametrize(
    ("said", "text", "more"),
    [
        ("Note:  drop 4, save it ", "drop 4, save it", {}),
        ("note: :) fine", ":) fine", {}),
        ("remember this: drop 4", "drop 4", {}),
        ("can you note that Al likes figs?", "Al likes figs", {}),
        ("don't forget to oil the gate", "oil the gate", {}),
        ("add figs to my shopping list", "figs", {}),
        ("um, the gate sticks", "the gate sticks", {}),
        ("remind me to oil the gate, please", "oil the gate", {"reminder": True}),
        ("remember I'm left-handed", "I'm left-handed", {"verb": "remember_about_me"}),
    ],
)
def test_lead_ins_are_taken_off(said, text, more):
    assert read(said) == [Hold(text=text, said=said, **more)]


@pytest.mark.parametrize("ending", [", save it", " save it", " - commit that please"])
def test_a_note_can_be_saved_in_the_same_breath(ending):
    assert read(f"The gate code is 4412{ending}") == [Hold(text="The gate code is 4412"), Commit()]


def test_a_grant_keeps_its_whole_sentence():
    text = "you can jot down anything useful"
    assert read(text) == [Hold(text=text)]


ANSWERS = {
    "yep | ok go ahead | 👍": [Affirm()],
    "nope | never mind": [Decline()],
    "sure, why not | that all looks right to me | yes, update it | that should be fine": [YES],
    "yes. Who is the landlord?": [YES, Recall(query="Who is the landlord?")],
    "yes, and drop 5": [YES, drop(5)],
    "ok drop 5": [drop(5)],
    "certainly not | leave it as it is | no, keep it | not now, maybe later": [NO],
    "no, March 5 | March 5": [Change(edit=Edit(new="March 5"), correction=True)],
    "yes, but make it March 5": [Change(edit=Edit(new="March 5"), correction=True, agrees=True)],
    "perhaps | I suppose | ok? | so is that correct | yes, wait | ok so what": [DOUBT],
    "yes, if you can save it": [DOUBT],
    "yes if you must | yes, in Leeds | yes, can I get a bigger flat | keep it": [DOUBT],
    "yes, isn't it the 5th? | right, what about April? | no, I want the cheap flat": [DOUBT],
    "The boiler is not working": [Hold(text="The boiler is not working")],
}


@pytest.mark.parametrize(("text", "commands"), table(ANSWERS))
def test_answers_to_a_question(text, commands):
    assert read(text, ASKED) == commands


@pytest.mark.parametrize(
    "text", ["I'm good", "it was right the first time", "I want a good answer", "correct it"]
)
def test_agreeable_words_are_not_always_a_yes(text):
    assert not isinstance(read(text, ASKED)[0], Affirm)


@pytest.mark.parametrize("text", ["sounds good", "ok thanks", "yes, that's right", "ok?"])
def test_only_a_bare_yes_counts_with_no_question(text):
    assert isinstance(read(text)[0], Converse)


@pytest.mark.parametrize(
    ("question", "text", "commands"),
    [
        ("retract", "yes, forget it", [YES]),
        ("retract", "forget it", [NO]),
        ("retract", "keep it", [NO]),
        ("retract", "save it", [Commit()]),
        ("hold", "yes, save it", [YES, Commit()]),
        ("commit_all", "all of them", [YES]),
    ],
)
def test_a_verb_answers_only_the_question_that_it_fits(question, text, commands):
    assert read(text, Scene(question=question)) == commands


@pytest.mark.parametrize(
    ("question", "options", "texts", "wanted"),
    [
        ("which_item", ("2", "5"), "5 | five | #5 please | the last one", 1),
        ("which_item", ("2", "5"), "2 | the first", 0),
        ("which_item", ("2", "5"), "1 | both", None),
        ("which_span", ("May 3", "May 9"), "may 9 | the second | 2 | the 9th", 1),
    ],
)
def test_which_questions(question, options, texts, wanted):
    for text in texts.split(" | "):
        command = DOUBT if wanted is None else Affirm(bare=False, option=wanted)
        assert read(text, Scene(question=question, options=options)) == [command]


@pytest.mark.parametrize(
    ("text", "exact"),
    [("drop 4", True), ("note: x", True), ("yes", True), ("no, 6pm", False), ("Al left", False)],
)
def test_only_unmistakable_turns_are_exact(text, exact):
    assert READER.settle(text, ADDRESSED).exact is exact
