"""From a person's words to what memory holds afterwards, for wordings that are easily misread."""

import pytest

from sayso.language.classifier import LONG_TURN, Classifier
from sayso.language.reading import Scene
from sayso.schemas.intents import Affirm, Hold, Recall, Show
from sayso.settings import Settings
from tests.language import accuracy
from tests.support.world import given

OFFLINE = Settings(anthropic_api_key=None)
TEMPLATES = Classifier(OFFLINE, None)
TRAY = "Rent is due March 3", "Rent goes to the new account", "Piano on Tuesday at 5pm"
ASKED = Scene(question="supersede", subject=TRAY[0])


def commands(text, scene):
    return list(TEMPLATES.locally(text, scene).commands)


def after(text, tray=TRAY):
    world = given(*tray)
    cards = tuple(item.card for item in world.items.values())
    return world, world.when(*commands(text, Scene(subject=tray[-1], tray=cards)))


def table(rows):
    return [(text, wanted) for wanted, texts in rows for text in texts.split(" | ")]


# A letter for each item: held, committed or discarded.
STATES = [
    ("hhc", "nice one, save it | I've checked it, save it | Tuesday is right, save it"),
    ("hhc", "before I forget, save that | save the piano appointment | be sure to save 3"),
    ("hch", "save the middle one | save 2 for now | save 1 or rather 2"),
    ("cch", "save the rent ones | save both rent notes | save everything about the rent"),
    ("cch", "save 1 then 2 | save all except the piano"),
    ("hhc", "save all but the rent ones"),
    ("ccc", "save all three | they're all fine, save them | I've read them, save everything"),
    ("cdh", "save 1, 2 can go | save 1 and 2 should be dropped"),
    ("chh", "save 1, 2 can wait"),
    ("ddh", "drop the other two"),
    ("chh", "don't bin 1, save it"),
    ("cdd", "save 1 and drop the other two"),
    ("cdc", "drop 2 and save the other two"),
    ("chh", "save 1 and drop the other one"),
    ("hhhc", "The gate sticks, save it | I'm teetotal, save it | Locker code 4412, save it"),
    ("hhh", "The gate sticks. Save everything | forget 3 for now, save the rest"),
    ("hch", "I've double-checked 2, save it"),
    ("hhh", "save all four | drop all two | don't save 1 and drop 2 | drop the piano stool one"),
    ("hhh", "please confirm"),
    ("hhhh", "I'm off to bed, save everything | fresh start, discard all"),
    ("hhhh", "In theory, save all | On Sunday, drop 2 | I usually read them and save everything"),
    ("hhhh", "Cancel the piano appointment"),
]


@pytest.mark.parametrize(("text", "states"), table(STATES))
def test_only_the_items_that_are_meant_are_settled(text, states):
    world, _ = after(text)
    assert "".join(state[0] for state in world.states()) == states
    assert tuple(map(world.text, (1, 2, 3))) == TRAY


TEXTS = [
    ("Piano on Sunday at 5pm", "change 3 to um Sunday | change 3 to Sunday my mistake"),
    ("Piano on Sunday at 5pm", "change 3 to Sunday same time | change 3 to Monday no wait Sunday"),
    ("Piano on Sunday at 5pm", "change the piano appointment to Sunday"),
    ("Piano on Tuesday at 6pm", "change 3 to 6pm save 1 | save 1 and 3 should be 6pm"),
    ("buy milk and eggs", "Change 3 to buy milk and eggs"),
    ("The key is not in the shed", "change 3 to The key is not in the shed"),
    ("Call the vet if the cough lasts", "change 3 to Call the vet if the cough lasts"),
    ("Al tunes it", "change 3 to this: Al tunes it | change 3 to say that Al tunes it"),
    ("Al tunes it", "change 3 to Al tunes it thank you"),
]


@pytest.mark.parametrize(("text", "new"), table(TEXTS))
def test_talk_around_a_value_stays_out_of_the_note(text, new):
    assert after(text)[0].text(3) == new


@pytest.mark.parametrize(
    "text",
    [
        "change 3 to an hour later",
        "change 3 to the same as 1",
        "change 3 to 6pm I think",
        "change 3 to next week sometime",
        "change 3 to Cello for me",
        "change it to Golden Gate Park",
        "in 3 change Piano to Cello not drums",
        "Sunday, not Tuesday?",
        "change three to Al tunes it drop one",
        "change 3 to Al tunes it, no wait, don't",
    ],
)
def test_words_that_may_not_be_the_new_text_are_asked_about(text):
    _, then = after(text)
    assert (then.outcome, then.writes) == ("asked", [])


def test_it_may_be_the_item_that_a_comment_mentions(embedder):
    world = given(*TRAY)
    then = accuracy.say(Classifier(OFFLINE, embedder), world, "I fixed the account one, save it")
    assert (then.outcome, then.writes) == ("asked", [])
    world.when(Affirm())
    assert world.states() == ["held", "committed", "held"]


def test_a_value_edit_asks_when_the_note_has_too_many_figures_to_search():
    note = "Read on March 3: " + "17 " * 5000 + "and again on March 9"
    _, then = after("change 1 to March 5", (note,))
    assert (then.outcome, then.writes) == ("asked", [])


def test_a_description_that_partly_fits_two_items_asks_which():
    _, then = after(
        "save the piano appointment note", ("Piano on Tuesday", "Vet appointment at 4pm")
    )
    assert (then.outcome, then.writes) == ("asked", [])


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("no, I don't want that", "discarded"),
        ("no, that's not what I meant", "discarded"),
        ("no, that's right", "held"),
        ("no need to ask", "held"),
        ("no idea what that means", "held"),
        ("no, don't worry", "held"),
    ],
)
def test_only_a_real_no_discards_the_grant_just_acknowledged(text, state):
    assert after(text, ("You can take notes",))[0].states()[0] == state


@pytest.mark.parametrize(
    "text",
    [
        "ok what's the time",
        "go ahead and read my list",
        "ok, what do you mean?",
        "yes, is there an earlier one?",
        "yes, just me",
        "I have to confirm",
        "you're brilliant",
        "yeah right",
        "ok, find me something cheap",
        "you sound nice",
        "it's fine how it is",
        "ok, which day?",
        "yes, can you get me a bigger one?",
    ],
)
def test_the_words_of_a_yes_are_not_enough(text):
    assert not isinstance(commands(text, ASKED)[0], Affirm)


@pytest.mark.parametrize(
    "text",
    [
        "Al works at Initech",
        "The boiler is fine",
        "I work at Initech",
        "I like figs",
    ],
)
def test_a_statement_is_a_note_even_while_a_question_is_open(embedder, text):
    [command] = Classifier(OFFLINE, embedder).locally(text, ASKED).commands
    assert isinstance(command, Hold)
    assert command.text == text


@pytest.mark.parametrize(
    "text",
    [
        "When did Al open the store?",
        "Why did Al keep it?",
        "where did I keep it",
        "What did " + "Al and " * 40 + "Jo buy?",
    ],
)
def test_a_question_reaches_recall_whole(text):
    assert commands(text, Scene()) == [Recall(query=text)]


@pytest.mark.parametrize(
    ("text", "verb"),
    [("can you take notes?", "help"), ("what can you do on my behalf?", "show_grants")],
)
def test_questions_about_what_sayso_can_do(text, verb):
    assert commands(text, Scene()) == [Show(verb=verb)]


@pytest.mark.parametrize(
    "text",
    [
        "Since Al is vegan, what should I cook?",
        "what should I cook, given that Al is vegan?",
        "what should I cook? Al is vegan.",
    ],
)
def test_a_passing_fact_may_stand_on_either_side_of_its_question(text):
    assert commands(text, Scene()) == [Recall(query=text, passing_fact="Al is vegan")]


def test_an_amendment_in_words_replaces_the_question():
    world = given(saved=["The ladder is in the shed"])
    world.when(*commands("change 1 to garage", Scene()))
    then = world.when(*commands("yes, but make it attic", ASKED))
    assert (then.outcome, then.writes) == ("asked", [])
    world.when(Affirm())
    assert world.text(1) == "The ladder is in the attic"


def test_a_short_turn_that_is_costly_to_match_is_left_for_a_thread():
    assert TEMPLATES.settle("ok " * 100, ASKED) is None


def test_a_long_list_of_exceptions_is_read_whole():
    spared = [f"box{chr(97 + n // 10)}{chr(97 + n % 10)}" for n in range(100)]
    text = "save all except " + " and ".join(f"the {word} one" for word in spared)
    [command] = commands(text, Scene())
    assert [target.description for target in command.target.excluding] == spared


@pytest.mark.parametrize(
    ("text", "held", "outcome"),
    [
        ("change the rent to March 5", TRAY[:1], "revised"),
        ("change the rent to March 5", TRAY[:2], "asked"),
        ("change the tyres to 32 psi", TRAY, "held"),
    ],
)
def test_a_loose_description_acts_only_on_the_one_held_note_that_it_fits(text, held, outcome):
    assert after(text, held)[1].outcome == outcome


async def test_a_long_turn_is_left_for_a_thread():
    classifier, text = Classifier(OFFLINE, None), "figs " * LONG_TURN
    try:
        assert classifier.settle(f"note: {text}", Scene()) is None
        intent = await classifier.classify(f"note: {text}", Scene())
    finally:
        await classifier.aclose()
    assert [command.text for command in intent.commands] == [text.strip()]


RESERVED = {
    "a contrast that is a note": "Al said 6pm, not 5pm | Al plays cello, not piano",
    "a count": "Change 2 to 3 filters a year | Replace one with a spare from the van",
    "a remark": "job done, save it | I haven't checked, save it",
    "a thing in the world": "The first one is free, keep it | The last one was small so bin it",
    "forbidden": "no binning 1 | do not, on any account, save 2",
    "reported": "Al texted, drop 1 | the prompt was: delete 2 | drop 1, that's what Al said",
    "begun again": "drop 1, scratch that, drop 2",
    "taken back": "drop 1, nah | save 2, ignore that | make it 6pm, scratch that",
    "looked back on": "drop 1. I didn't intend that | save all, what would that do?",
    "put right": "save 2, um, 1 | save 2. Save 1 instead | drop all but 2, sorry, 3 | 4, not 5",
    "in conflict": "save 1 to 3 but drop 2 | leave 1, drop it",
    "a value with talk": "change 3 to Sunday she rang | in 3 swap Tuesday for Sunday she rang",
    "text with talk": "change 2 to Al pays rent since I left | change 2 to Al pays rent, not Jo",
    "text with more to do": "change 2 to Al pays the rent and the piano to the usual night",
    "text with its place": "change 2 to Al pays the rent where it says the new account",
    "a quote with talk": 'change 2 to "Al pays the rent" - typical',
    "a figure or an item": "in 1 change 3 to 4 and 3 to 6 | change one to four in 3",
    "text like a command": "change 2 to Bake three pies and keep one",
    "a sentence of its own": "Replace 2 with brass screws from the van | Update 2 with a new lid",
    "part of a sentence": "The offer is simple, save 2 | Al has one rule, save everything",
    "unclear about the addressed item": "drop the others | save the rest",
}


@pytest.mark.parametrize(("text", "kind"), table(RESERVED.items()))
def test_a_command_with_a_second_reading_leaves_the_tray_as_it_was(text, kind):
    world, _ = after(text)
    assert set(world.states()) == {"held"}, kind
    assert tuple(map(world.text, (1, 2, 3))) == TRAY, kind


@pytest.mark.parametrize(
    "text",
    [
        "Liam prefers Wednesday for the book club because the bakery is quieter then",
        "Zoe prefers Monday for the lesson because the instructor is off otherwise",
    ],
)
def test_a_statement_about_the_world_is_not_taken_for_small_talk(embedder, text):
    [command] = Classifier(OFFLINE, embedder).locally(text, Scene(anything_saved=True)).commands
    assert (command.verb, command.text) == ("add_knowledge", text)


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("save the piano", "hhc"),
        ("scrap the piano lesson", "hhd"),
        ("the account's sorted, so lose that one", "hdh"),
        ("save the account, and you may discard the piano lesson", "hcd"),
    ],
)
def test_a_note_named_only_by_its_words_is_asked_about(embedder, text, states):
    world, classifier = given(*TRAY), Classifier(OFFLINE, embedder)
    world.when(*commands("show", Scene()))
    assert accuracy.say(classifier, world, text).outcome == "asked"
    accuracy.say(classifier, world, "yes")
    assert "".join(state[0] for state in world.states()) == states


@pytest.mark.parametrize("text", ["aye well", "yeah, um", "ok and"])
def test_a_yes_that_trails_off_saves_nothing(text):
    world, _ = after(text)
    assert "committed" not in world.states()


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ('add "with Ana" to the end of 3', "Piano on Tuesday at 5pm with Ana"),
        ("put URGENT at the start of the piano one", "URGENT Piano on Tuesday at 5pm"),
        ("put URGENT: at the start of the piano one", "URGENT: Piano on Tuesday at 5pm"),
        ("stick Mia - at the front of the piano one", "Mia - Piano on Tuesday at 5pm"),
        ("add bring music! to the end of the piano one", "Piano on Tuesday at 5pm bring music!"),
        ("put URGENT, at the start of the piano one", "URGENT Piano on Tuesday at 5pm"),
        ('take "at 5pm" out of the last one', "Piano on Tuesday"),
        ("Tuesday -> Friday in 3", "Piano on Friday at 5pm"),
    ],
)
def test_words_are_added_to_a_note_and_taken_out(text, result):
    world, _ = after(text)
    assert world.text(3) == result


def test_two_things_that_are_both_in_the_tray_are_no_to_do():
    world, _ = after("keep the piano, lose the account")
    assert world.states() == ["held", "discarded", "committed"]
    world, _ = after("keep the kettle, lose the toaster")
    assert world.states() == ["held"] * 4


def test_a_figure_that_is_no_items_number_is_looked_for_in_the_tray():
    world, _ = after("change 4417 to 4471", ("The key safe is 4417", "Bins on Monday"))
    assert world.text(1) == "The key safe is 4471"


def test_a_saved_note_is_described_by_the_rest_of_the_turn(embedder):
    text = "the boiler loan is closed so erase that note"
    [asked] = Classifier(OFFLINE, embedder).locally(text, Scene(anything_saved=True)).commands
    [command] = asked.commands
    assert "boiler loan" in command.target.description


def test_the_rest_is_the_whole_tray_when_no_item_is_addressed():
    world = given(*TRAY)
    world.when(*commands("save 3", Scene()))
    world.when(*commands("drop the rest", Scene()))
    assert world.states() == ["discarded", "discarded", "committed"]


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("I prefer short functions", "remember_about_me"),
        ("I prefer short functions in this codebase", "add_knowledge"),
        ("I always rebase for this client", "add_knowledge"),
        ("I never use mocks here", "add_knowledge"),
        ("remember: I like snake case in our repo", "add_knowledge"),
    ],
)
def test_a_sentence_that_names_this_place_is_not_about_me(text, verb):
    assert commands(text, Scene())[0].verb == verb


@pytest.mark.parametrize(
    "text",
    [
        "Napped well",
        "Rotten morning",
        "The site runs on Rails, which is old",
        "Ivo is the treasurer, who is away in May",
        "How odd. The pump failed again. Ivo has the manual. The part costs 40. Is that dear?",
        "am Freitag Friseur",
    ],
)
def test_what_only_looks_like_a_greeting_or_a_question_is_held(embedder, text):
    world = given()
    accuracy.say(Classifier(OFFLINE, embedder), world, text)
    assert world.text(1) == text


@pytest.mark.parametrize("text", ["Pin 4821", "Drop 50", "save 9"])
def test_a_command_that_can_mean_nothing_offers_to_be_held(text):
    world = given(*TRAY)
    assert accuracy.say(TEMPLATES, world, text).reasons == ["missing"]
    accuracy.say(TEMPLATES, world, "yes")
    assert world.text(4) == text


@pytest.mark.parametrize(
    "text",
    [
        "save everything except whatever Al was on about",
        "keep them all apart from, you know, the dodgy 2b",
        "alles speichern außer dem, was ich gestern meinte",
    ],
)
def test_an_exception_that_is_not_understood_stops_the_command(embedder, text):
    world, classifier = given(*TRAY), Classifier(OFFLINE, embedder)
    accuracy.say(classifier, world, text)
    accuracy.say(classifier, world, "yes")
    assert "held" in world.states()[:3]


def test_a_description_that_fits_only_by_meaning_is_asked_about(embedder):
    world, classifier = given(*TRAY), Classifier(OFFLINE, embedder)
    assert accuracy.say(classifier, world, "drop the music one").outcome == "asked"
    accuracy.say(classifier, world, "yes")
    assert world.states() == ["held", "held", "discarded"]


def test_the_templates_work_alone_until_the_model_arrives(embedder):
    arrived = []
    classifier = Classifier(OFFLINE, lambda: arrived[0] if arrived else None)
    texts = "guarda la 1", "The gate sticks", "weld 1 and 2 into one"
    verbs = [classifier.settle(text, Scene()).routed[0] for text in texts]
    assert verbs == ["commit_assertion", "add_knowledge", "add_knowledge"]
    arrived.append(embedder)
    assert classifier.locally(texts[2], Scene()).routed == ("general_conversation",)


@pytest.mark.parametrize("text", ["Ivo's anniversary is May 9", "Ivo's shift is 6am"])
def test_a_new_fact_about_the_same_person_is_no_edit(embedder, text):
    world = given("Ivo lives in Ghent")
    accuracy.say(Classifier(OFFLINE, embedder), world, text)
    assert world.text(2) == text


@pytest.mark.parametrize(
    ("note", "text", "proposed"),
    [
        ("The soup is tomato", "change the soup to leek", "The soup is leek"),
        ("The soup is tomato", "swap the soup for leek", "The soup is leek"),
        ("Our plumber is Joe Banks", "change the plumber to Amy Wu", "Our plumber is Amy Wu"),
        ("Dinner is lasagne", "change dinner to risotto", "Dinner is risotto"),
        ("Carer: Ana", "change the carer to Bea", "Carer: Bea"),
        ("Mum's carer is Ana", "change mum's carer to Bea", "Mum's carer is Bea"),
        ("The tutor is Prof. Adeyemi", "change tutor to Prof. Lind", "The tutor is Prof. Lind"),
    ],
)
def test_words_that_name_what_a_note_is_about_are_not_themselves_replaced(note, text, proposed):
    world, then = after(text, [note])
    assert (then.outcome, world.text(1)) == ("asked", note)
    world.when(Affirm())
    assert world.text(1) == proposed


@pytest.mark.parametrize(
    ("note", "text", "changed"),
    [
        ("The fete is on Friday", "change the fete to Monday", "The fete is on Monday"),
        ("The tap is leaking", "change tap to shower", "The shower is leaking"),
        ("Jess is driving", "change Jess to Hannah", "Hannah is driving"),
    ],
)
def test_what_can_take_only_one_place_in_such_a_note_is_put_there_at_once(note, text, changed):
    assert after(text, [note])[0].text(1) == changed
