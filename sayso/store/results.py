"""A turn's Result, from its steps."""

from collections.abc import Sequence

from sayso.schemas.base import Card
from sayso.schemas.intents import Intent
from sayso.schemas.records import Ref
from sayso.schemas.results import Event, Result
from sayso.schemas.steps import StepResult
from sayso.store.database import Database
from sayso.store.items import cards
from sayso.store.rows import StepRow
from sayso.store.sql import sql


def assemble(
    operator: str,
    engagement: str,
    turn_id: str,
    final: StepRow,
    intent: Intent,
    result: StepResult,
    earlier: Sequence[Event],
    held: Sequence[Card],
) -> Result:
    return Result(
        engagement_id=final.engagement_id,
        operator=operator,
        engagement=engagement,
        seq=final.seq,
        turn_id=turn_id,
        classified_intent=intent.classified[-1],
        intent=intent.routed[-1],
        outcome=result.outcome or "answered",
        events=(*earlier, *result.events),
        held=tuple(held),
        held_total=result.held_total,
        question=result.question,
        link=final.hash.hex(),
    )


def tray_refs(engagement_id: int, result: StepResult) -> list[Ref]:
    return [Ref(engagement_id, number, version) for number, version in result.tray]


async def fetch(db: Database, turns: Sequence[tuple[int, int]]) -> list[Result]:
    """The results of these (engagement_id, seq), exactly as they were first published."""
    if not turns:
        return []
    rows = await db.fetch(sql("stored_results"), *zip(*turns, strict=True))
    finals = [StepRow._make(row[: len(StepRow._fields)]) for row in rows]
    results = [StepResult.model_validate_json(final.result) for final in finals]
    trays = [tray_refs(f.engagement_id, r) for f, r in zip(finals, results, strict=True)]
    shown = await cards(db, (ref for tray in trays for ref in tray))
    return [
        assemble(
            row["operator"],
            row["name"],
            row["turn_id"],
            final,
            Intent.model_validate_json(final.intent),
            result,
            [e for text in row["earlier"] for e in StepResult.model_validate_json(text).events],
            [shown[ref] for ref in tray],
        )
        for row, final, result, tray in zip(rows, finals, results, trays, strict=True)
    ]
