"""The one way in and out for the JSON that the record stores.

Format 1 has every field, and people's words in place. Later ones have a reference for each text,
and leave out a field that has its default. So to change a default, or a field's name or meaning,
raise FORMAT and add an upcast from the format before.
"""

from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeVar, cast, get_args

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from sayso.schemas.base import PEOPLES_WORDS, Card, Dated
from sayso.schemas.records import FILING
from sayso.schemas.references import OPEN, Place

FORMAT = 3

Document = dict[str, Any]
Model = TypeVar("Model", bound=BaseModel)

_TAGS = ("type", "verb")
_REQUIRED = object()


class Citing(Protocol):
    def reference(self, text: str) -> str:
        """What is stored in place of these words."""

    def version(self, card: Card) -> Place | None:
        """The row that has this card's words, if it is known."""


def encode(model: BaseModel, citing: Citing | None, without: str = "") -> Document:
    """With no `citing`, texts stay as they are: for a model that already has references."""
    defaults, said, nested, is_card = _shape(type(model))
    if is_card and citing and (place := citing.version(card := cast(Card, model))):
        return encode_card(card, place)
    return {
        name: _encode(value, citing, name in said) if name in nested else value
        for name, value in model.__dict__.items()
        if value != defaults[name] and name != without
    }


def encode_card(card: Card, place: Place | None) -> Document:
    """With references to the version at `place`."""
    document = encode(card, None)
    if place and card.content:
        document["content"] = place.reference()
        if card.source:
            document["source"] = place.reference(1)
        if card.dates:
            days = enumerate(card.dates, 2)
            document["dates"] = [_day(place.reference(index), day) for index, day in days]
        for index, name in enumerate(FILING):
            if name in document:
                document[name] = place._replace(table="f").reference(index)
    return document


def dumps(document: Document) -> str:
    return to_json(document).decode()


def read(model: type[Model], stored: str) -> Model:
    """Of any format. References stay references: `Words.read` looks them up."""
    return model.model_validate_json(stored)


def loads(stored: str | bytes) -> Any:
    return from_json(stored)


def _encode(value: Any, citing: Citing | None, said: bool) -> Any:
    if isinstance(value, str):
        # Whatever could pass for a reference is itself referred to, so nobody can forge one.
        return citing.reference(value) if citing and value and (said or OPEN in value) else value
    if isinstance(value, tuple):
        return [_encode(member, citing, said) for member in value]
    if citing and type(value) is Dated:
        return _day(citing.reference(value.model_dump_json()), value)
    # Asking for the attribute is several times quicker than isinstance on a model.
    return encode(value, citing) if hasattr(value, "__pydantic_fields__") else value


def _day(reference: str, day: Dated) -> Document:
    return {"words": reference, "date": date.min, "relative": day.relative}


class _Shape(NamedTuple):
    defaults: dict[str, Any]
    said: frozenset[str]
    nested: frozenset[str]
    """The fields that may hold a text or a model."""
    is_card: bool


@cache
def _shape(model: type[BaseModel]) -> _Shape:
    defaults, said, nested = {}, set(), set()
    for name, field in model.model_fields.items():
        kept = field.is_required() or (name in _TAGS and field.default is not None)
        defaults[name] = _REQUIRED if kept else field.default
        parts = [*field.metadata, *_parts(field.annotation)]
        if any(part is PEOPLES_WORDS for part in parts):
            said.add(name)
        if any(isinstance(part, type) and issubclass(part, str | BaseModel) for part in parts):
            nested.add(name)
    return _Shape(defaults, frozenset(said), frozenset(nested), issubclass(model, Card))


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)
