"""Keeps secrets from agents, in whatever they read of the record."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from sayso.handlers.reach import is_secret
from sayso.schemas.base import Card
from sayso.schemas.records import NO_WORDS, Assertion, Item, Ref, Version
from sayso.schemas.unseen import visible
from sayso.store import items
from sayso.store.database import Database

Shown = TypeVar("Shown", Card, Assertion, Version)


async def secrets_among(db: Database, versions: Iterable[Ref]) -> set[Ref]:
    """Those that are secret, or whose note is now. What the operator cleared is none."""
    refs = set(versions)
    current = await items.current(db, refs)
    latest = {ref[:2]: item for ref, item in current.items()}
    heirs = {place: list(_heirs(item)) for place, item in latest.items()}
    others = await items.current(db, (ref for each in heirs.values() for ref in each))
    guarded = {ref[:2] for ref, item in (current | others).items() if is_secret(item)}
    guarded |= {place for place, each in heirs.items() if any(r[:2] in guarded for r in each)}
    secret = {ref for ref in refs if ref[:2] in guarded}
    for ref, then in (await items.as_they_were(db, refs - secret - current.keys())).items():
        now = latest[ref[:2]]
        if is_secret(then) and not (now.cleared and now.content == then.content):
            secret.add(ref)
    return secret


def _heirs(draft: Item) -> Iterator[Ref]:
    """The notes that got, or would get, this draft's words."""
    if first := draft.used_for or draft.replaces:
        yield from (Ref(draft.engagement_id, first + n, 0) for n in range(draft.split_into or 1))


def withheld(shown: Shown, secret: bool) -> Shown:
    """A card or a version as an agent gets it: with no secret, and no hidden characters."""
    words = {name: value for name, value in vars(shown).items() if name in NO_WORDS and value}
    if secret:
        gone = {name: NO_WORDS[name] for name in words}
        return shown.model_copy(update=gone | {"secret": True} if isinstance(shown, Card) else gone)
    texts = {name: visible(text) for name, text in words.items() if isinstance(text, str)}
    return shown if texts.items() <= words.items() else shown.model_copy(update=texts)
