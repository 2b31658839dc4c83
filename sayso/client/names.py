"""Engagements' names, as a client needs them."""

import unicodedata
from urllib.parse import quote

from sayso.errors import SaysoError
from sayso.schemas import limits


def engagement_path(name: str) -> str:
    """Refuses what could not even be sent. The server has the last word on a name."""
    unsendable = any(unicodedata.category(char) in ("Cc", "Cs") for char in name)
    if not name.strip() or len(name) > limits.NAME_CHARS or "/" in name or unsendable:
        raise SaysoError(
            f"an engagement's name has 1 to {limits.NAME_CHARS} printable characters and no slash"
        )
    return f"/v1/engagements/{segment(name)}"


def segment(name: str) -> str:
    """Unescaped, the names "." and ".." would be read as steps in the path."""
    return quote(name, safe="").replace(".", "%2E")


def same_name(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one).split() == unicodedata.normalize("NFC", other).split()
