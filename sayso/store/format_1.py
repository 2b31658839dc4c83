"""Reads record format 1, which has people's words in place where later formats have references.

`sayso.erasing.format_1` takes words out of such rows.
"""

from sayso.language.secrets import looks_secret
from sayso.schemas.records import Ref
from sayso.schemas.references import LITERAL_OPEN, OPEN, WITHHELD, Place
from sayso.store.codec import Document
from sayso.store.rows import StepRow


def readable(stored: str, stored_as: int) -> str:
    """A stored document of any format, in which nobody's words can pass for a reference."""
    return stored.replace(OPEN, LITERAL_OPEN) if stored_as == 1 else stored


def place(ref: Ref, stored_as: int) -> Place | None:
    """Where a card's words are referred to. A turn that began in format 1 is finished in it."""
    return None if stored_as == 1 else Place("v", *ref)


def is_bare(step: StepRow) -> bool:
    """It records neither its claims, which only the reply's sentences have, nor its focus."""
    return step.format == 1


def reply_for_agent(body: Document, stored_as: int) -> Document:
    if stored_as > 1:
        return body
    cards = (*body.get("recalled", ()), *body.get("written", ()))
    if not any(map(looks_secret, (body["companion_message"], *(c["content"] for c in cards)))):
        return body
    bare: Document = {"recalled": [], "written": [], "question": None, "parts": []}
    return body | bare | {"companion_message": WITHHELD, "withheld": True}


def brief_for_agent(content: str) -> str:
    return "".join(line for line in content.splitlines(True) if not looks_secret(line))
