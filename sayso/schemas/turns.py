"""A turn on its way in: from a client, on the `turns` stream, and released by admission."""

import json
import re
import unicodedata
from datetime import date
from typing import Annotated, Literal, NamedTuple, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, FiniteFloat, TypeAdapter, model_validator

from sayso.schemas import limits
from sayso.schemas.base import Frozen, Seq
from sayso.schemas.orders import read_order


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("holds a NUL character")
    if not text.strip():
        raise ValueError("is empty")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("holds half of a surrogate pair") from None
    return text


# What Python calls unprintable and real names need: the joiners of Persian and of emoji, the tags
# in some flags, and emoji that are newer than this Python.
_ALSO_IN_NAMES = re.compile("[\u200c\u200d\U000e0020-\U000e007f\U0001f000-\U0001faff]")
_UNSEEN = re.compile("[ \u200c\u200d\U000e0020-\U000e007f]*")


def _printable(name: str) -> str:
    if "/" in name or not (name.isprintable() or _ALSO_IN_NAMES.sub("", name).isprintable()):
        raise ValueError("holds a slash or a character that cannot be printed")
    if _UNSEEN.fullmatch(name):
        raise ValueError("is empty")
    return name


def plain_name(name: str) -> str:
    """Spellings that look alike name one engagement. As the SQL function of this name."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("is not an IANA time zone, such as Europe/Lisbon") from None
    return name


Zone = Annotated[str, Field(max_length=limits.NAME_CHARS), AfterValidator(_known_zone)]
Text = Annotated[str, AfterValidator(_storable)]
Id = Annotated[str, Field(max_length=limits.ID_CHARS), AfterValidator(_storable)]
Source = Annotated[str, Field(max_length=limits.SOURCE_CHARS), AfterValidator(_storable)]
Name = Annotated[
    str,
    Field(
        max_length=limits.NAME_CHARS,
        description=(
            "Not blank, with no slash and nothing that cannot be printed. Names of engagements"
            " that differ only in spacing, or in how their accents are composed, are the same."
        ),
        json_schema_extra={"minLength": 1, "pattern": r"^[^/\x00-\x1f\x7f]*$"},
    ),
    AfterValidator(_storable),
    AfterValidator(_printable),
]
Mark = Annotated[str, Field(pattern=r"^[0-9]{1,18}-[0-9a-f]{16}$")]

Form = Literal["speech", "note", "query", "import", "command"]
"""How `text` is read. Speech is classified; a note is held and a query recalled as they stand;
an import is a JSON array of notes to hold; a command is an `Order` in JSON."""

_IMPORT_SHAPE = (
    'the text of an import is a JSON array of strings, or of objects with "text" and any of'
    ' "source", "topic", "place", "until" and "about_me"'
)


class ImportedNote(NamedTuple):
    text: str
    source: str | None = None
    topic: str | None = None
    place: FiniteFloat | None = None
    until: str | None = None
    about_me: bool | None = None


_IMPORTED = TypeAdapter(ImportedNote)


def imported_notes(text: str) -> tuple[ImportedNote, ...]:
    try:
        members = json.loads(text)
    except (ValueError, RecursionError):
        members = None
    if not isinstance(members, list):
        raise ValueError(_IMPORT_SHAPE)
    if not 0 < len(members) <= limits.IMPORT_NOTES or len(text.encode()) > limits.IMPORT_BYTES:
        raise ValueError(
            f"an import turn takes 1 to {limits.IMPORT_NOTES} notes in {limits.IMPORT_BYTES} bytes"
        )
    notes = tuple(map(_imported_note, members))
    for position, note in enumerate(notes, 1):
        try:
            _within_limit(_storable(note.text))
            for name, most in (("source", limits.SOURCE_CHARS), ("topic", limits.TOPIC_CHARS)):
                if (given := getattr(note, name)) and len(_storable(given)) > most:
                    raise ValueError(f"has a {name} of over {most} characters")
        except ValueError as fault:
            raise ValueError(f"note {position} {fault}") from None
    return notes


def _imported_note(member: object) -> ImportedNote:
    fields = member if isinstance(member, dict) else {"text": member}
    try:
        note = _IMPORTED.validate_python([fields.get(name) for name in ImportedNote._fields])
        until = note.until and date.fromisoformat(note.until).isoformat()
    except ValueError:
        raise ValueError(_IMPORT_SHAPE) from None
    return note._replace(source=note.source or None, topic=note.topic or None, until=until)


def _within_limit(text: str) -> None:
    if len(text) > limits.TEXT_CHARS:
        raise ValueError(f"text has {len(text)} characters; the limit is {limits.TEXT_CHARS}")


class Turn(Frozen):
    """What a client sends."""

    type: Literal["turn"] = "turn"
    turn_id: Id
    text: Text
    client_id: Id | None = None
    seen_seq: Seq | None = None
    form: Form = "speech"
    time_zone: Zone | None = None
    source: Source | None = None
    mark: Mark | None = None
    """Of the last reply that the client showed. A record without that history refuses the turn."""

    @model_validator(mode="after")
    def _fits_its_form(self) -> Self:
        if self.form == "import":
            imported_notes(self.text)
        elif self.form == "command":
            read_order(self.text)
        else:
            _within_limit(self.text)
        return self


class Submission(Turn):
    """An entry of `turns`: a turn, and who sent it where."""

    operator: Name
    engagement: Name
    agent: Name | None = None
    narrow: bool = False
    """The agent's token is for this engagement alone."""
    shared: Seq | None = None
    """With `token_id`: the id of another person's engagement, if that is what the sender means."""
    token_id: Id | None = None
    """The turn is admitted only if this token is live at that moment."""
    after: Id | None = None
    """The turn_id that must be admitted first, for a sender that does not wait for replies."""
    ticket: Id | None = None
    """Asks for a receipt, which carries it back."""


Status = Literal["admitted", "repeat", "conflict", "rejected", "revoked", "other_record"]


class Receipt(Frozen):
    """Admission's answer to a ticket, published once PostgreSQL has the turn."""

    ticket: str
    status: Status
    seq: int = 0
    """0 if the record has no turn with that id."""


class Receipts(Frozen):
    """An entry of `receipts`: those of one batch."""

    receipts: tuple[Receipt, ...]


class Ready(Frozen):
    """An entry of `ready`: the one turn of an engagement that may now run."""

    engagement_id: Seq
    seq: Seq
