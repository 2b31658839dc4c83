"""Capture: holds the lasting facts in what a person typed to an assistant.

Only a picked sentence becomes a turn. The rest of the text is in no table, stream or log.
"""

import asyncio
import json
import secrets
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from sayso.bridge.browse import grants
from sayso.bridge.context import Context, Refusal, Viewing, Visiting
from sayso.bridge.turns import answer
from sayso.handlers.likeness import fingerprints
from sayso.language.lasting import lasting_sentences
from sayso.schemas import limits
from sayso.schemas.base import Frozen
from sayso.schemas.members import actor_name
from sayso.schemas.results import DRAFTS_WAITING
from sayso.schemas.turns import Source, Turn
from sayso.schemas.unseen import visible
from sayso.store.sql import sql

router = APIRouter(prefix="/v1/engagements", tags=["capture"])

# As in `handlers.hold.may_know_of`: $3, if given, may know only of its own unedited proposals.
_KNOWN = """SELECT EXISTS (
    SELECT FROM items
    WHERE fingerprint = ANY($1) AND engagement_id = $2 AND state <> 'erased'
      AND (state IN ('held', 'committed') OR $3::text IS NULL
           OR proposed_by = $3 AND version <= CASE state WHEN 'retracted' THEN 3 ELSE 2 END))"""


class Typed(Frozen):
    text: Annotated[str, Field(max_length=limits.TEXT_CHARS)]
    source: Source | None = None


class Captured(Frozen):
    held: list[int]


@router.post("/{name}/capture")
async def capture(typed: Typed, visit: Visiting, viewer: Viewing, context: Context) -> Captured:
    """Holds, word for word, each sentence that states a lasting fact, preference or rule."""
    caller, own = visit.caller, visit.engagement_id
    if caller.agent is None:
        raise Refusal(403, "capture takes an agent's token, so that its drafts are marked")
    if caller.seat and caller.seat.role == "reader":
        raise Refusal(403, "a reader's agent cannot propose notes")
    standing = (await grants(visit, viewer, context)).grants
    if not any(card.grant and card.grant.capability == "take_notes" for card in standing):
        raise Refusal(403, "no grant lets agents take notes here")
    agent = actor_name(caller.operator, caller.agent, caller.member)
    limited = agent if caller.narrow or caller.seat else None
    waiting = await context.pool.fetchval(sql("count_waiting"), own, agent, DRAFTS_WAITING)
    held: list[int] = []
    for sentence in await asyncio.to_thread(lasting_sentences, typed.text, context.search.embedder):
        # Held, saved or turned down before: as a turn it would be refused, but still be stored.
        known = await context.pool.fetchval(_KNOWN, fingerprints(sentence), own, limited)
        is_full = waiting + len(held) >= DRAFTS_WAITING
        if known or is_full or visible(sentence) != sentence or "\0" in sentence:
            continue
        turn = Turn(turn_id=secrets.token_hex(16), text=sentence, form="note", source=typed.source)
        reply = json.loads(bytes((await answer(turn, visit, context)).body))
        held += [card["display_number"] for card in reply.get("written", ())]
    return Captured(held=held)
