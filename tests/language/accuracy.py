"""Scores the reading of unseen wording by what it does to memory.

    python -m tests.language.accuracy [--no-model]

All sentences are model-written and model-labelled. Those in `unseen/` have guided no change, and no
test reads them: once one does, it is no longer unseen. Tests use `practice.jsonl`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from sayso.language.classifier import Classifier
from sayso.language.reading import Scene
from sayso.models.embedding import load_embedder
from sayso.schemas.steps import Focus
from sayso.settings import Settings
from tests.support.world import given

OFFLINE = Settings(anthropic_api_key=None)
# The unseen answers and requests were written about these notes.
WATERED, CORRECTED = "Fenwick watered June 28", "Fenwick watered June 27"
TRAY = WATERED, "Fenwick moved to balcony", "Dentist on Friday at 3pm"


def say(classifier, world, text):
    focus = world.focus.get("tab", Focus())
    prompt = focus.question and focus.question.prompt
    in_view = prompt.numbers[0] if prompt and prompt.numbers else focus.addressed or focus.subject
    scene = Scene(
        question=prompt and prompt.kind,
        options=prompt.options if prompt else (),
        proposed=prompt and prompt.after,
        subject=in_view and world.text(in_view),
        tray=tuple(item.card for item in world.items.values() if item.state == "held"),
        last_number=len(world.items),
        anything_saved="committed" in world.states(),
    )
    return world.when(*classifier.locally(text, scene).commands)


def changes(world, tray):
    """What became of each note of the tray that is no longer as it was, in the labels' form."""
    now = {number: world.items[number] for number in range(1, len(tray) + 1)}
    return {
        str(number): [
            item.state,
            None if item.content == tray[number - 1] else item.content.lower(),
        ]
        for number, item in now.items()
        if item.version > 1
    }


def over_a_tray(classifier, case):
    # A label may capitalise the "friday" that was typed. Sayso keeps people's own spelling.
    wanted = {n: [state, text and text.lower()] for n, (state, text) in case["writes"].items()}
    tray = case["tray"]
    world = given(*tray)
    then = say(classifier, world, case["text"])
    done = changes(world, tray)
    if any(wanted.get(number) != change for number, change in done.items()):
        return "wrong write"
    if len(world.items) > len(tray):
        return "held"
    if not wanted:
        return "nothing written"
    if done == wanted:
        return "at once"
    if then.outcome == "asked":
        say(classifier, world, "yes")
    return "after a yes" if changes(world, tray) == wanted else "missed"


def as_a_request(classifier, case):
    world = given(*TRAY)
    say(classifier, world, case["text"])
    added = [item.content for number, item in world.items.items() if number > len(TRAY)]
    return "held" if any(text in case["text"] for text in added) else "not held"


def as_an_answer(classifier, case):
    world = given(saved=[WATERED])
    say(classifier, world, "change 1 to June 27")
    then = say(classifier, world, case["text"])
    if world.text(1) == CORRECTED:
        return "applied"
    return "cancelled" if then.outcome == "cancelled" else "neither"


def verdict(classifier, case):
    if "tray" in case:
        return over_a_tray(classifier, case)
    is_an_answer = case["label"] in ("yes", "no", "other")
    return (as_an_answer if is_an_answer else as_a_request)(classifier, case)


def scores(classifier, file):
    """For each label, how often each thing happened."""
    found = {}
    for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        found.setdefault(case["label"], Counter())[verdict(classifier, case)] += 1
    return found


if __name__ == "__main__":
    embedder = None if "--no-model" in sys.argv else load_embedder(OFFLINE)
    for file in sorted((Path(__file__).parent / "unseen").iterdir()):
        for label, counts in scores(Classifier(OFFLINE, embedder), file).items():
            shares = (f"{what} {n} ({n / counts.total():.0%})" for what, n in counts.most_common())
            print(f"{file.stem}, {counts.total()} {label}: {', '.join(shares)}")
