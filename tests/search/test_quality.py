"""How often search is right, on the notes in lives/. The floors lie a little under its scores."""

from collections import Counter
from pathlib import Path

import pytest

from tests.search.notebook import numbers


def read_life(path):
    notes, rows = [], []
    for line in path.read_text(encoding="utf-8").splitlines():
        mark, text = line.split(" ", 1)
        if mark.isdigit():
            notes.append(text)
        else:
            words, meant = text.split(" ->")
            rows.append((mark, words, [int(number) for number in meant.split()]))
    return notes, rows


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


TUNED_ON = {"first": 0.88, "answered": 0.72, "declined": 0.75, "alone": 0.8, "among": 0.88}
TUNED_ON |= {"shown": 0.85, "marked": 0.5, "no other marked": 0.95}
UNSEEN = {"first": 0.8, "answered": 0.65, "declined": 0.7}
UNSEEN |= {"shown": 0.85, "marked": 0.4, "no other marked": 0.92}


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("folder", "floors"), [("lives", TUNED_ON), ("lives/unseen", UNSEEN)])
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
