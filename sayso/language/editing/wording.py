"""Reads `language/en/values.toml`, which has every word and pattern that edits go by."""

import re
import tomllib
from functools import cache
from importlib.resources import files

TABLE = tomllib.loads((files("sayso.language") / "en/values.toml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> tuple[str, ...]:
    return tuple(TABLE["lists"][name].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return compiled(TABLE["patterns"][name])


def compiled(source: str) -> re.Pattern[str]:
    return re.compile(_expanded(source), re.IGNORECASE)


def _expanded(source: str) -> str:
    return re.sub(r"\{([a-z]\w*)\}", lambda found: f"(?:{_named(found[1])})", source)


def _named(name: str) -> str:
    if name in TABLE["patterns"]:
        return _expanded(TABLE["patterns"][name])
    return "|".join(sorted(words(name), key=len, reverse=True)).replace("-", r"[\s-]")
