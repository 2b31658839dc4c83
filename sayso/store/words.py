"""Puts people's words back where stored JSON has references to them."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sayso.language.secrets import looks_secret
from sayso.schemas.base import Dated
from sayso.schemas.records import FILING, Ref
from sayso.schemas.references import (
    ERASED,
    LITERAL_OPEN,
    OPEN,
    REFERENCE,
    WITHHELD,
    styled,
    styled_day,
)
from sayso.schemas.unseen import visible
from sayso.store import codec
from sayso.store.database import Database
from sayso.store.sql import sql


def places(*stored: str) -> list[str]:
    """The rows that these documents refer to."""
    return list({found[0] for text in stored for found in REFERENCE.findall(text)})


def version_at(place: str) -> Ref | None:
    return Ref(*map(int, place[1:].split("."))) if place[0] in "vf" else None


class Words:
    """What some rows hold now. A text that they no longer hold was erased."""

    def __init__(self, rows: Iterable[tuple[str, Sequence[str | None] | None]]) -> None:
        self._held = {place: texts or () for place, texts in rows}
        self.withheld: set[str] = set()

    @classmethod
    async def of(cls, db: Database, *stored: str) -> "Words":
        wanted = places(*stored)
        return cls(row[0] for row in await db.fetch(sql("words"), wanted)) if wanted else cls(())

    def for_agent(self, stored: str, secret: Collection[Ref]) -> "Words":
        """The words of one reply, less its secrets. What a turn said about a secret may be a part
        of it, so that goes too."""
        held = {place: self._held.get(place, ()) for place in places(stored)}
        said = [place for place in held if not version_at(place)]
        gone = {place for place in held if version_at(place) in secret}
        if gone or any(text and looks_secret(text) for place in said for text in held[place]):
            gone.update(said)
        words = Words(
            (place, [text and visible(text) for text in texts])
            for place, texts in held.items()
            if place not in gone
        )
        words.withheld = gone
        return words

    def any_erased(self, *stored: str) -> bool:
        return not all(self._text(found) for text in stored for found in REFERENCE.finditer(text))

    def read(self, model: type[codec.Model], stored: str) -> codec.Model:
        return model.model_validate(self.fill(codec.loads(stored)))

    def fill(self, value: Any) -> Any:
        """A document with its words, and with "" for those that were erased or are withheld."""
        if isinstance(value, str):
            return REFERENCE.sub(self._shown, value) if OPEN in value else value
        if isinstance(value, list):
            return [self.fill(member) for member in value]
        if not isinstance(value, dict):
            return value
        filled = value.copy()
        for name, member in value.items():
            if (OPEN in member) if isinstance(member, str) else isinstance(member, (list, dict)):
                filled[name] = self.fill(member)
                if filled[name] == "" and name in ("source", *FILING):
                    filled[name] = None
        if "dates" in filled:
            days = (day["words"] for day in filled["dates"])
            filled["dates"] = [Dated.model_validate_json(day) for day in days if day]
        return filled

    def _text(self, found: re.Match[str]) -> str:
        if found[0] == LITERAL_OPEN:
            return OPEN
        held, index = self._held.get(found["place"], ()), int(found["index"])
        return (held[index] or "") if index < len(held) else ""

    def _shown(self, found: re.Match[str]) -> str:
        text, style = self._text(found), found["style"]
        if not text:
            gone = WITHHELD if found["place"] in self.withheld else ERASED
            return "" if found[0] == found.string and not style else gone
        if style == "d":
            return styled_day(Dated.model_validate_json(text))
        return styled(text, style) if style else text
