"""Reads the languages' data files. `README.md` describes their notation."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import chain, product
from typing import Any, Literal, NamedTuple

FOLDER = files("sayso.language")

_TOKEN = re.compile(r"<\w+>\*?|\{[^}]*\}|[()\[\]|]|[^\s()\[\]|]+")
_DEFINITION = re.compile(r"<(\w+)> = (.*)")
_HEADING = re.compile(r"== (\w+): (\w+)(.*)")
_CLOSERS = {"(": ")", "[": "]"}


class Step(NamedTuple):
    """Anything in a template that is neither a word nor a choice."""

    kind: Literal["rule", "repeat", "set", "doubt", "test"]
    what: str
    name: str = ""
    """The field that it fills."""


class Choice(NamedTuple):
    options: tuple[Template, ...]


Template = tuple[str | Step | Choice, ...]


@dataclass(slots=True)
class Section:
    """Templates that mean the same. With no meaning, they are only a list of phrases."""

    meaning: str = ""
    ending: Template = ()
    templates: list[Template] = field(default_factory=list)


@cache
def table(name: str, language: str = "en") -> dict[str, Any]:
    return tomllib.loads((FOLDER / language / f"{name}.toml").read_text(encoding="utf-8"))


def word_set(name: str, language: str = "en") -> frozenset[str]:
    """A language may leave out a list."""
    return frozenset(table("words", language).get(name, "").split())


@cache
def rules(name: str, language: str = "en") -> dict[str, list[Section]]:
    """The rules of `NAME.txt`."""
    text = (FOLDER / language / f"{name}.txt").read_text(encoding="utf-8")
    found: dict[str, list[Section]] = {}
    section = Section()
    for line in re.sub(r"\n +", " ", text).splitlines():
        if heading := _HEADING.fullmatch(line):
            section = Section(heading[2], _template(heading[3]))
            found.setdefault(heading[1], []).append(section)
        elif definition := _DEFINITION.fullmatch(line):
            phrases = Section(templates=[_template(f"({definition[2]})")])
            found.setdefault(definition[1], []).append(phrases)
        elif line and not line.startswith("#"):
            section.templates.append(_template(line))
    return found


def phrases(file: str, rule: str) -> frozenset[tuple[str, ...]]:
    """Every phrase of a rule that has only words, choices and other such rules."""

    def spelt(node: str | Step | Choice) -> list[tuple[str, ...]]:
        if isinstance(node, str):
            return [(node.replace("'", ""),)]
        if isinstance(node, Step):
            return list(phrases(file, node.what))
        ways = chain.from_iterable(product(*map(spelt, option)) for option in node.options)
        return [tuple(chain.from_iterable(way)) for way in ways]

    return frozenset(spelt(Choice(tuple(rules(file)[rule][0].templates))))


def _template(source: str) -> Template:
    return _choice(iter(_TOKEN.findall(source)), "", source).options[0]


def _choice(tokens: Iterator[str], closer: str, source: str) -> Choice:
    options: list[list[str | Step | Choice]] = [[]]
    while (token := next(tokens, "")) != closer:
        if token in ("", ")", "]") or (token == "|" and not closer):
            raise ValueError(f"unbalanced brackets in the template {source!r}")
        if token == "|":
            options.append([])
        elif token in _CLOSERS:
            options[-1].append(_choice(tokens, _CLOSERS[token], source))
        else:
            options[-1].append(_step(token) or token)
    if closer == "]":
        options.append([])
    return Choice(tuple(map(tuple, options)))


def _step(token: str) -> Step | None:
    if token.startswith("<"):
        return Step("repeat" if token.endswith("*") else "rule", token.strip("<>*"))
    if token.startswith("{"):
        name, sets, value = token[1:-1].partition("=")
        if sets:
            return Step("set", value, name)
        name, _, rule = name.partition(":")
        return Step("rule", rule or name, name)
    if token.startswith("!"):
        return Step("doubt", token[1:])
    return Step("test", token) if token in (",", "~", "~0", "$", ":") or token[0] == "?" else None
