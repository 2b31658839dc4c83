"""The work that every peer does for a turn: classify, write, reply.

The templates, the edits and the wording are Sayso's own. What passes between the three is plain
data, which is the cheapest for a peer to checkpoint.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from benchmarks.load import WrongResult
from sayso.language import policy, redirects
from sayso.language.editing import Applied, apply_edit
from sayso.language.reading import Scene
from sayso.replies.frame import word
from sayso.schemas import results
from sayso.schemas.base import Card
from sayso.schemas.intents import Edit
from sayso.schemas.replies import Delivery
from sayso.store.database import Pool

Turn = dict[str, str]
Command = dict[str, Any]
Written = dict[str, Any]
TakeTurn = Callable[[Turn], Awaitable[str]]

SCHEMA = """
    CREATE TABLE engagements (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text UNIQUE, last_number integer
    ) WITH (fillfactor = 50);
    CREATE TABLE items (
        engagement_id bigint, number integer, version integer, state text, content text,
        PRIMARY KEY (engagement_id, number)
    );
    CREATE INDEX ON items (engagement_id, number) WHERE state = 'held';
    CREATE TABLE versions (LIKE items, PRIMARY KEY (engagement_id, number, version));"""

_ENGAGEMENT = "engagement_id = (SELECT id FROM engagements WHERE name = $1)"
_TRAY = f"SELECT number, version, state, content FROM items WHERE {_ENGAGEMENT} AND state = 'held'"
_APPENDED = f""", appended AS (INSERT INTO versions SELECT * FROM written)
    SELECT number, version, state, content FROM written UNION ALL {_TRAY}"""
_HOLD = f"""
    WITH numbered AS (
        INSERT INTO engagements AS e (name, last_number) VALUES ($1, 1)
        ON CONFLICT (name) DO UPDATE SET last_number = e.last_number + 1 RETURNING id, last_number
    ), written AS (
        INSERT INTO items SELECT id, last_number, 1, 'held', $2 FROM numbered RETURNING *
    ){_APPENDED}"""
_REVISE = f"""
    WITH written AS (
        UPDATE items SET version = version + 1, state = $3, content = coalesce($4, content)
        WHERE {_ENGAGEMENT} AND number = $2 AND state = 'held' RETURNING *
    ){_APPENDED}"""
CONTENT = f"SELECT content FROM items WHERE {_ENGAGEMENT} AND number = $2"
_STATES = {"commit_assertion": "committed", "discard_held": "discarded", "change_assertion": "held"}


def classify(turn: Turn) -> Command:
    command: Any
    [command] = redirects.route(policy.read(turn["text"], Scene()).commands, turn["text"])
    if command.verb == "add_knowledge":
        return {"verb": command.verb, "text": command.text}
    if command.verb == "show_held":
        return {"verb": command.verb}
    edit = command.edit.model_dump() if command.verb == "change_assertion" else None
    return {"verb": command.verb, "number": command.target.numbers[0], "edit": edit}


def statement(turn: Turn, command: Command, before: str | None) -> tuple[str, tuple[Any, ...]]:
    """One statement, so one transaction. Its rows: what it wrote, then the tray as it was."""
    if command["verb"] == "show_held":
        return _TRAY, (turn["engagement"],)
    if command["verb"] == "add_knowledge":
        return _HOLD, (turn["engagement"], command["text"])
    text = None
    if before is not None:
        edited = apply_edit(before, Edit(**command["edit"]))
        if not isinstance(edited, Applied):
            raise WrongResult(f"{turn['text']!r} is not a plain edit")
        text = edited.text
    return _REVISE, (turn["engagement"], command["number"], _STATES[command["verb"]], text)


async def write(pool: Pool, turn: Turn, command: Command) -> Written:
    before = None
    if command.get("edit"):
        before = await pool.fetchval(CONTENT, turn["engagement"], command["number"])
    sql, arguments = statement(turn, command, before)
    return {"before": before, "rows": [list(row) for row in await pool.fetch(sql, *arguments)]}


def reply(turn: Turn, command: Command, written: Written) -> str:
    notes = {
        number: (state, Card(display_number=number, kind="note", content=content, version=version))
        for number, version, state, content in reversed(written["rows"])
    }
    event: results.Event = results.Listed()
    if command["verb"] != "show_held":
        state, card = notes[written["rows"][0][0]]
        if command["verb"] == "add_knowledge":
            event = results.Held(card=card)
        elif command["verb"] == "change_assertion":
            event = results.Updated(card=card, before=written["before"], state=state)
        else:
            event = results.Settled(state=state, cards=(card,), count=1)
    tray = tuple(card for _, (state, card) in sorted(notes.items()) if state == "held")
    whose = {"operator": turn["operator"], "engagement": turn["engagement"]}
    result = results.Result(
        **whose,
        engagement_id=0,
        seq=0,
        link="",
        turn_id=turn["turn_id"],
        classified_intent=command["verb"],
        intent=command["verb"],
        outcome=event.outcome,
        events=(event,),
        held=tray,
        held_total=len(tray),
    )
    return Delivery(**whose, reply=word(result)).model_dump_json()
