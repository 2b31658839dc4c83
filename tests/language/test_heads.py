"""The shipped weights, and the training that makes them."""

import pytest

from sayso.models import heads
from scripts import train


@pytest.mark.parametrize("file", sorted(train.FOLDER.glob("*.txt")), ids=lambda file: file.stem)
def test_the_weights_were_trained_on_todays_examples(file):
    wanted = train.digest(train.sections(file))
    assert heads.head(file.stem).examples == wanted, f"run python -m scripts.train {file.stem}"


def test_a_new_head_learns_by_spelling_and_by_meaning(embedder, monkeypatch, tmp_path):
    monkeypatch.setattr(heads, "WEIGHTS", tmp_path)
    lines = {
        "pet": ["the (cat|dog|rabbit) is (asleep|hungry)", "feed the (cat|dog|hamster)"],
        "money": ["the (rent|bill|tax) is (due|paid)", "pay the (rent|bill|invoice)"],
    }
    train.train("trial", train.sentences(lines), "")
    head, unknown = heads.Head("trial"), "un chaton dort"
    assert head.odds("pay the tax", None)["money"] > 0.6
    assert head.odds(unknown, embedder.read(unknown))["pet"] > 0.5
