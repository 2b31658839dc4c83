"""Replay words a stored reply again only if it has today's `WORDING`."""

from pathlib import Path
from typing import get_args

from sayso.replies.frame import WORDING
from sayso.replies.refusals import refused
from sayso.replies.remarks import remarked
from sayso.schemas import intents as i
from sayso.schemas.base import Topic
from sayso.schemas.results import Reason, Refused, Remarked
from tests.support.world import World, change, commit, discard, numbered

SAMPLE = Path(__file__).with_name(f"wording-{WORDING}.txt")

TURNS = [
    i.Hold(text="You can take notes"),
    commit(1),
    i.Hold(text="Ramipril 5 mg every morning with food until 3 July", reminder=True),
    i.Hold(verb="remember_about_me", text="I moved house yesterday"),
    i.Show(verb="show_held"),
    commit(2, 3),
    i.File(target=numbered(2), topic="Medicines"),
    i.Expire(target=numbered(2), day="on Friday"),
    *(i.Flag(verb=f"{name}_assertion", target=numbered(3)) for name in ("pin", "scope", "secret")),
    change(2, "10 mg"),
    i.Affirm(),
    i.Hold(text="The shed is green. The gate sticks."),
    i.Split(),
    i.Replace(target=numbered(3), draft=numbered(5)),
    i.Decline(),
    discard(3),
    i.Affirm(),
    i.Undo(),
    i.ImportNotes(notes=("Buy milk", "The gate sticks")),
    i.Recall(query="gate"),
    i.Recall(query="ramipril"),
    i.ListNotes(),
    i.Show(verb="show_topics"),
    i.History(target=numbered(2)),
    i.Render(),
    i.Orient(),
    i.Revoke(),
    i.Erase(target=numbered(2)),
    i.Affirm(),
]


def test_a_change_of_wording_comes_with_a_new_number():
    """If this fails after a release, raise WORDING. Then delete the sample and run it again."""
    world = World()
    said = [world.when(command).message for command in TURNS]
    said += [refused(Refused(reason=reason, numbers=(1,))) for reason in get_args(Reason)]
    said += [remarked(Remarked(topic=topic)) for topic in ("help", *get_args(Topic))]
    text = "\n\n".join(said) + "\n"
    stored = SAMPLE.read_text(encoding="utf-8") if SAMPLE.exists() else None
    if stored is None:
        SAMPLE.write_text(text, encoding="utf-8")
    assert text == stored
