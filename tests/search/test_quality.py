"""How often search is right, on the notes in lives/. The floors lie a little under its scores.

`SCORE_UNSEEN=1 pytest -s` also prints the scores on lives/unseen, which no test may depend on.
"""

import os
from collections import Counter
from pathlib import Path

import pytest

from scripts.fit_search import read_life
from tests.search.notebook import numbers


async def judge(notebook, mark, words, meant):
    if mark == "=":
        named = await notebook.named(words)
        return {"alone": named == meant, "among": meant[0] in named} if meant else {}
    if mark == "+":
        (found,) = (await notebook.search.related(notebook.id, {0: words})).values()
        marked = numbers(filter(None, [found.outdated]))
        verdicts = {"no other marked": marked in ([], meant)}
        if meant:
            verdicts |= {"shown": meant[0] in numbers(found.near), "marked": marked == meant}
        return verdicts
    found = await notebook.recall(words)
    if not meant:
        return {"declined": not found.best}
    first = any(number in meant for number in numbers(found.best + found.near)[:1])
    return {"first": first, "answered": first and bool(found.best)}


FLOORS = {"first": 0.8, "answered": 0.62, "declined": 0.75, "alone": 0.8, "among": 0.86}
FLOORS |= {"shown": 0.84, "marked": 0.65, "no other marked": 0.87}
SETS = [("lives", FLOORS), *[("lives/unseen", {})] * ("SCORE_UNSEEN" in os.environ)]


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("folder", "floors"), SETS)
async def test_lives(open_notebook, folder, floors):
    right, tried = Counter(), Counter()
    for path in sorted((Path(__file__).parent / folder).glob("*.txt")):
        notebook, (notes, rows) = await open_notebook(operator=path.stem), read_life(path)
        await notebook.save(*notes)
        for row in rows:
            verdicts = await judge(notebook, *row)
            tried.update(verdicts.keys())
            right.update(name for name, held in verdicts.items() if held)
    print({name: f"{right[name]} of {tried[name]}" for name in tried})
    assert [name for name, floor in floors.items() if right[name] <= floor * tried[name]] == []
