"""Small pieces of sentences."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sayso.replies.quoting import dated, excerpt, last_day, quoted
from sayso.schemas import limits
from sayso.schemas.base import Card, Grant
from sayso.schemas.claims import Claim
from sayso.schemas.members import as_others_say
from sayso.schemas.references import WITHHELD, in_full
from sayso.schemas.replies import Sourced
from sayso.schemas.results import Result

_CAPABILITIES = {"take_notes": "take notes", "render": "render briefs"}
_SCOPES = {"engagement": "in this engagement", "everywhere": "in every engagement"}
_MODES = {"per_action": "asking each time", "pre_authorized": "without asking"}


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


def stated(claim: Claim) -> str:
    """As in "Saved 1, 2 and 3". Only a claim puts such a word before a number."""
    place = f" in {claim.place}" if claim.place else ""
    return f"{claim.act.capitalize()} {numbers(claim.numbers, claim.total)}{place}"


def days(card: Card) -> str:
    return ", ".join(dated(day) for day in card.dates if day.relative)


def day(moment: datetime, result: Result) -> str:
    return in_full(moment.astimezone(ZoneInfo(result.time_zone)).date())


def line(card: Card) -> str:
    what = f"grant to {terms(card.grant)}" if card.grant else excerpt(card.content) or WITHHELD
    remarks = [f"from {card.proposed_by}"] if card.proposed_by else []
    if card.replaces:
        remarks.append(f"to {'retract' if card.retracts else 'replace'} {card.replaces}")
    if card.topic:
        remarks.append(f"under {excerpt(card.topic)}")
    return f"  {card.display_number}. {what}{_aside(card, remarks)}"


def sourced_line(card: Sourced, result: Result, *remarks: str, whole: bool = True) -> str:
    what = terms(card.grant) if card.grant else (quoted if whole else excerpt)(card.content)
    when = f"said {day(card.said_at, result)}"
    if (person := card.worded_by or card.author) not in (None, result.operator):
        when += f" by {person}"
    aside = _aside(card, [when, *remarks], about=f"about {the_owner(result)}")
    return f"  {label(card, result)}. {what or WITHHELD}{aside}"


def label(card: Sourced, result: Result) -> str:
    if card.engagement == result.engagement:
        return str(card.display_number)
    # A narrow token is not told the name.
    return f"{card.display_number} in {card.engagement}" if card.engagement else "Everywhere"


def remaining(more: int) -> str:
    return f"  … and {more} more. Say “more” to go on."


def the_owner(result: Result) -> str:
    return as_others_say(result.operator) if result.member else "you"


def _aside(card: Card, remarks: Sequence[str], about: str = "personal") -> str:
    scope = "applies everywhere" if card.everywhere else about * card.about_me
    traits = ["pinned" * card.pinned, scope, days(card)]
    if card.until:
        traits.append(f"{'lapsed after' if card.lapsed else 'until'} {last_day(card.until)}")
    if card.outdated_by:
        traits.append(f"may be outdated by {numbers(card.outdated_by)}")
    said = "; ".join(filter(None, [*remarks, *traits]))
    return f" ({said})" if said else ""
