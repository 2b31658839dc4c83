"""render: a Markdown brief of committed memory, when asked for or under a grant."""

import re
from collections.abc import Sequence
from datetime import datetime

from sayso.handlers.authority import acts_unasked, grant_for
from sayso.handlers.questions import ask
from sayso.handlers.state import Decision, State, say
from sayso.schemas import limits
from sayso.schemas.intents import Render
from sayso.schemas.records import Brief, Item
from sayso.schemas.results import Refused, Rendered

# A line's own leading "-" or "1." would open a nested list, and "===" would make a heading.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def decide(state: State, command: Render, now: datetime) -> Decision:
    grant = None
    if command.unasked:
        grant = grant_for(state, "render")
        if grant is None:
            return Decision()
        if not acts_unasked(grant):
            if state.open_question(now) or not state.found:
                return Decision()
            return ask(state, "brief", [Render()], now, unasked=True)
    elif not state.found:
        return say(Refused(reason="nothing_saved"))

    notes = sorted(state.found[: limits.BRIEF_NOTES], key=lambda note: note.number)
    partial = len(state.found) > len(notes)
    brief = Brief(
        version=state.last_brief + 1,
        content=_markdown(state.last_brief + 1, notes, partial, now),
        notes=len(notes),
        actor_kind="companion" if grant else "human",
        authority=grant.ref if grant else None,
    )
    event = Rendered(
        version=brief.version, notes=brief.notes, partial=partial, unasked=command.unasked
    )
    return Decision((event,), brief=brief)


def _markdown(version: int, notes: Sequence[Item], partial: bool, now: datetime) -> str:
    extent = f"The {len(notes)} notes saved last" if partial else "Everything saved"
    lines = [f"# Brief {version}", "", f"{extent}, as of {now:%Y-%m-%d %H:%M} UTC.", ""]
    lines += [f"- {_as_text(n.content)} (note {n.number}, {n.said_at:%Y-%m-%d})" for n in notes]
    return "\n".join(lines) + "\n"


def _as_text(content: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(content.split()))
