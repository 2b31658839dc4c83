"""Takes characters that no screen shows out of a command, before any handler sees it."""

from typing import Any

from sayso.schemas.unseen import split_off


def cleaned(value: Any, kinds: list[str]) -> Any:
    """Adds to `kinds` each kind of character that it takes out."""
    if isinstance(value, str):
        text, found = split_off(value)
        kinds += found
        return text
    if isinstance(value, tuple):
        return tuple(cleaned(member, kinds) for member in value)
    if not hasattr(value, "model_copy"):
        return value
    before = len(kinds)
    fields = {name: cleaned(member, kinds) for name, member in vars(value).items() if member}
    return value if len(kinds) == before else value.model_copy(update=fields)
