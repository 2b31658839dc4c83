"""Keeps secrets from agents, in whatever they read of the record."""

from collections.abc import Iterable
from typing import TypeVar

from sayso.handlers.reach import is_secret
from sayso.schemas.base import Card
from sayso.schemas.records import NO_WORDS, Assertion, Ref, Version
from sayso.schemas.unseen import visible
from sayso.store import items
from sayso.store.database import Database

Shown = TypeVar("Shown", Card, Assertion, Version)


async def secrets_among(db: Database, versions: Iterable[Ref]) -> set[Ref]:
    """Those that are secret, or whose note is now. What the operator cleared is none."""
    refs = set(versions)
    current = await items.current(db, refs)
    latest = {ref[:2]: item for ref, item in current.items()}
    secret = {ref for ref in refs if ref[:2] in latest and is_secret(latest[ref[:2]])}
    for ref, then in (await items.as_they_were(db, refs - secret - current.keys())).items():
        now = latest[ref[:2]]
        if is_secret(then) and not (now.cleared and now.content == then.content):
            secret.add(ref)
    return secret


def withheld(shown: Shown, secret: bool) -> Shown:
    """A card or a version as an agent gets it: with no secret, and no hidden characters."""
    words = {name: value for name, value in vars(shown).items() if name in NO_WORDS and value}
    if secret:
        gone = {name: NO_WORDS[name] for name in words}
        return shown.model_copy(update=gone | {"secret": True} if isinstance(shown, Card) else gone)
    texts = {name: visible(text) for name, text in words.items() if isinstance(text, str)}
    return shown if texts.items() <= words.items() else shown.model_copy(update=texts)
