"""Reads the word lists that each language's folder has under the same file name."""

import re
import tomllib
from collections.abc import Iterable, Set
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def tables(name: str) -> dict[str, dict[str, Any]]:
    """`NAME.toml` of each language that has one, English first."""
    folders = sorted(files("sayso.language").iterdir(), key=lambda f: (f.name != "en", f.name))
    return {
        folder.name: tomllib.loads(file.read_text(encoding="utf-8"))
        for folder in folders
        if (file := folder / f"{name}.toml").is_file()
    }


def merged(name: str, key: str) -> list[str]:
    """One list from every language. Entries are separated by spaces, and `_` is a space in one."""
    return [word for table in tables(name).values() for word in entries(table.get(key, ""))]


def entries(listed: str) -> list[str]:
    return [word.replace("_", " ") for word in listed.split()]


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first."""
    escaped = map(re.escape, sorted(set(words), key=lambda word: (-len(word), word)))
    return "(?:" + ("|".join(escaped).replace("'", "['’]") or "(?!)") + ")"


def language_of(words: Set[str]) -> str:
    """The language that has most of these lower-case words. English wins a tie."""
    known = _telling_words()
    return max(known, key=lambda language: len(known[language] & words))


@cache
def _telling_words() -> dict[str, frozenset[str]]:
    return {
        language: frozenset(entries(f"{table['common']} {table['joining']}"))
        for language, table in tables("sentences").items()
    }
