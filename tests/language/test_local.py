"""Where the local model weighs in, with the real model."""

import pytest

from sayso.language.head import examples
from sayso.language.local import LocalReader
from sayso.schemas.intents import Affirm, Converse, Decline, Hold, Recall, Scene

ASKED = Scene(question="supersede", subject="Rent is due March 3")


@pytest.fixture(scope="module")
def reader(embedder):
    return LocalReader(embedder)


@pytest.mark.parametrize(
    "text", ["drop 4", "Al watered the figs", "Piano on Tuesday", "who is Al?", "thanks", "yes"]
)
def test_plain_turns_never_reach_the_model(reader, text):
    assert reader.settle(text, Scene()) == reader.read(text, Scene())


@pytest.mark.parametrize(
    ("text", "scene", "kind"),
    [
        ("oil the garden gate", Scene(), Hold),
        ("I need to descale the kettle", Scene(), Hold),
        ("got any facts about badgers", Scene(), Recall),
        ("you are a very clever machine", Scene(), Converse),
        ("yes, that meets my requirements", ASKED, Affirm),
        ("you misread that, it is useless", ASKED, Decline),
    ],
)
def test_the_model_widens_the_grammar(reader, text, scene, kind):
    assert reader.settle(text, scene) is None
    reading = reader.read(text, scene)
    assert (reading.decided_by, reading.exact) == ("model", False)
    assert [type(part.command) for part in reading.parts] == [kind]
    assert reading.parts[0].command != Affirm(bare=True)


@pytest.mark.parametrize(
    "text",
    [
        "yes, vegetarian",
        "yes please, the cheap seats",
        "Yes, with breakfast",
        "yes, next month",
        "fine, undo it",
        "great minds",
        "that's almost right",
    ],
)
def test_the_model_finds_no_yes_in_an_amendment(reader, text):
    assert not isinstance(reader.read(text, ASKED).parts[0].command, Affirm)


def test_without_a_model_the_safest_guess_stands():
    reader = LocalReader(None)
    assert reader.settle("oil the gate", Scene()).parts[0].command == Hold(text="oil the gate")
    unsure = reader.settle("yes, that meets my requirements", ASKED)
    assert unsure.parts[0].command == Converse(topic="doubt")


@pytest.mark.parametrize("name", ["answers", "kinds"])
def test_no_example_is_given_twice(name):
    sentences = [text.casefold() for group in examples(name).values() for text in group]
    assert len(sentences) == len(set(sentences))
