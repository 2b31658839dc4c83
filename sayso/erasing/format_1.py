"""Format 1 copied words into steps, replies and briefs, so they are taken out where they stand."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from sayso.erasing.doomed import Doomed
from sayso.schemas.references import ERASED, styled
from sayso.store import chain, codec
from sayso.store.rows import StepRow
from sayso.store.whole_turns import WholeTurn

_QUOTED = frozenset({"content", "before"})
"""The fields that hold a version's text."""
_SAID = frozenset(
    {"text", "said", "notes", "new", "old", "description", "about", "query", "subject"}
    | {"passing_fact", "after", "options"}
)
"""Those that hold what a turn said."""

_BRIEF_LINE = re.compile(r"^- .*(?= \(note (\d+), [\d-]+\)$)", re.MULTILINE)


def said(stored: str) -> Iterator[str]:
    """The turn's own words in a step's intent or result."""
    return _texts(codec.loads(stored), _SAID)


def shows(step: StepRow, doomed: Doomed) -> bool:
    return not doomed.texts.isdisjoint(_texts(codec.loads(step.result), _QUOTED))


def redacted(whole: WholeTurn, doomed: Doomed, *, gives_away: bool) -> WholeTurn:
    """Changes only rows of format 1. With `gives_away`, all that the turn said goes."""
    own = whole.turn.engagement_id == doomed.engagement_id
    gone: set[str] = set()

    def goes(field: str, text: str) -> bool:
        said = field in _SAID and (gives_away or doomed.is_copied_by(text))
        if going := said or (field in _QUOTED and text in doomed.texts):
            gone.add(text)
        return going

    def without(stored: str) -> str:
        kept = _blanked(document := codec.loads(stored), goes)
        return stored if kept == document else codec.dumps(kept)

    def line_without(line: re.Match[str]) -> str:
        return f"- {ERASED}" if int(line[1]) in doomed.numbers else line[0]

    steps = [
        step._replace(intent=without(step.intent), result=without(step.result))
        if step.format == 1
        else step
        for step in whole.steps
    ]
    briefs = [
        row._replace(content=_BRIEF_LINE.sub(line_without, row.content))
        if own and row.content
        else row
        for row in whole.briefs
    ]
    reply = whole.reply
    if reply and reply.format == 1 and steps:
        body, final = without(reply.body), steps[-1]
        tray = codec.loads(final.result).get("tray", ()) if own else ()
        gone.update(doomed.versions.get(tuple(card), "") for card in tray)
        if (body := _unquoted(body, gone)) != reply.body:
            # The seal has no salt, so it cannot stay. One that was broken stays broken.
            sound = reply.seal == chain.seal(final.hash, reply.body)
            reply = reply._replace(body=body, seal=chain.seal(final.hash, body) if sound else b"")
    return whole._replace(steps=steps, briefs=briefs, reply=reply)


def _unquoted(reply: str, gone: Collection[str]) -> str:
    """The reply's message without these texts, wherever that release's wording put a text."""
    body = codec.loads(reply)
    message = body["companion_message"]
    shown = {styled(text, style) for text in gone for style in "qe"} - {""}
    for words in sorted(shown, key=len, reverse=True):
        if words in message:
            place = rf"(?:(?<=[:.] )|(?<=“)|(?<=^  )){re.escape(words)}(?=$| \(|”)"
            message = re.sub(place, ERASED, message, flags=re.MULTILINE)
    if message == body["companion_message"]:
        return reply
    return codec.dumps(body | {"companion_message": message})


def _texts(value: Any, fields: Collection[str], name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _texts(member, fields, key)
    elif isinstance(value, list):
        for member in value:
            yield from _texts(member, fields, name)
    elif value and isinstance(value, str) and name in fields:
        yield value


def _blanked(value: Any, goes: Callable[[str, str], bool], name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _blanked(member, goes, key) for key, member in value.items()}
    if isinstance(value, list):
        return [_blanked(member, goes, name) for member in value]
    return "" if value and isinstance(value, str) and goes(name, value) else value
