"""Small pieces of sentences."""

from collections.abc import Iterable, Sequence

from sayso.schemas import limits
from sayso.schemas.base import Card, Grant
from sayso.schemas.replies import Sourced

EXCERPT_CHARS = 300

_CAPABILITIES = {"take_notes": "take notes", "render": "render briefs"}
_SCOPES = {"engagement": "in this engagement", "everywhere": "in every engagement"}
_MODES = {"per_action": "asking each time", "pre_authorized": "without asking"}


def quoted(text: str) -> str:
    """A person's words, whole. Claims start a line, so no line of theirs may start one."""
    return "\n    ".join(text.splitlines())


def excerpt(text: str) -> str:
    line = " ".join(text.splitlines())
    return line if len(line) <= EXCERPT_CHARS else line[: EXCERPT_CHARS - 1] + "…"


def series(words: Iterable[object], joiner: str = "and") -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def numbers(listed: Sequence[int], total: int = 0) -> str:
    shown = listed[: limits.NUMBERS_LISTED]
    more = max(total, len(listed)) - len(shown)
    return series(shown) + (f" (plus {more} more)" if more else "")


def count(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == 1 else 's'}"


def terms(grant: Grant) -> str:
    capability, scope = _CAPABILITIES[grant.capability], _SCOPES[grant.scope]
    return f"{capability} {scope}, {_MODES[grant.approval_mode]}"


def line(card: Card) -> str:
    what = f"grant to {terms(card.grant)}" if card.grant else excerpt(card.content)
    source = f" (from {card.proposed_by})" if card.proposed_by else ""
    return f"  {card.display_number}. {what}{source}"


def sourced_line(card: Sourced, here: str) -> str:
    elsewhere = "" if card.engagement == here else f" in {card.engagement}"
    what = terms(card.grant) if card.grant else quoted(card.content)
    day = f"{card.said_at.day} {card.said_at:%B %Y}"
    return f"  {card.display_number}{elsewhere}. {what} (said {day})"
