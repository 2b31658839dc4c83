"""Turns signs into odds. `scripts/fit_search.py` fits the weights to labelled notes."""

import math
import tomllib
from collections.abc import Mapping
from importlib.resources import files

from sayso.models.embedding import Encoded
from sayso.models.heads import head

WEIGHTS_FILE = files("sayso.search") / "weights.toml"
WEIGHTS: dict[str, dict[str, float]] = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))

Signs = Mapping[str, float]


def odds(name: str, signs: Signs) -> float:
    weights = WEIGHTS[name]
    total = weights["bias"] + sum(weights[sign] * value for sign, value in signs.items())
    return 1 / (1 + math.exp(-total))


def announces_a_change(text: str, encoded: Encoded | None) -> float:
    return head("change").odds(text, encoded)["change"]
