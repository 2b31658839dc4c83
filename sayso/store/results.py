"""What a decided step leads to: the turn's result, or its next step."""

from collections.abc import Iterable, Sequence

from sayso.schemas.intents import Dispatch, Intent
from sayso.schemas.limits import NUMBERS_LISTED
from sayso.schemas.records import Ref
from sayso.schemas.results import Result
from sayso.store import codec, format_1
from sayso.store.codec import Document
from sayso.store.database import Database
from sayso.store.items import cards
from sayso.store.rows import StepRow
from sayso.store.sql import sql
from sayso.store.words import Words


class Decided(Result):
    """An entry of `results`. It has references for words, and only the cards that are worded."""

    format: int
    tray: tuple[tuple[int, int], ...] = ()
    """Number and version of each card that the reply's `held` has after those."""

    @property
    def whole_tray(self) -> list[Ref]:
        first = ((card.display_number, card.version) for card in self.held)
        return [Ref(self.engagement_id, *pair) for pair in (*first, *self.tray)]


def cards_worded(events: Iterable[Document]) -> int:
    """How many of the tray's cards the reply's sentences may quote."""
    return NUMBERS_LISTED * any(event["type"] in ("listed", "oriented") for event in events)


def entry(
    who: tuple[str, str, str, str, str | None],
    final: StepRow,
    intent: Document,
    result: Document,
    earlier: Sequence[Document],
    held: Sequence[Document],
) -> Document:
    """A Decided. `who` is the turn's operator, engagement, turn_id, time zone and member."""
    operator, engagement, turn_id, time_zone, member = who
    return {
        "engagement_id": final.engagement_id,
        "seq": final.seq,
        "operator": operator,
        "engagement": engagement,
        "turn_id": turn_id,
        "time_zone": time_zone,
        "member": member,
        "classified_intent": intent["classified"][-1],
        "intent": intent["routed"][-1],
        "outcome": result.get("outcome") or "answered",
        "events": [*earlier, *result["events"]],
        "held": held,
        "tray": result.get("tray", ())[len(held) :],
        "held_total": result.get("held_total", 0),
        "question": result.get("question"),
        "link": final.hash.hex(),
        "format": final.format,
    }


async def fetch(db: Database, turns: Sequence[tuple[int, int]]) -> list[Decided]:
    """The results of these (engagement_id, seq), as they were first published."""
    if not turns:
        return []
    rows = await db.fetch(sql("stored_results"), *zip(*turns, strict=True))
    finals = [StepRow._make(row["final"]) for row in rows]
    results = [codec.loads(final.result) for final in finals]
    trays = [
        [Ref(final.engagement_id, *pair) for pair in result.get("tray", ())[:NUMBERS_LISTED]]
        for final, result in zip(finals, results, strict=True)
    ]
    shown = await cards(db, (ref for tray in trays for ref in tray))
    found = []
    for row, final, result, tray in zip(rows, finals, results, trays, strict=True):
        earlier = [event for text in row["earlier"] for event in codec.loads(text)["events"]]
        held = [
            codec.encode_card(shown[ref], format_1.place(ref, final.format))
            for ref in tray[: cards_worded([*earlier, *result["events"]])]
        ]
        decided = entry(row["who"], final, codec.loads(final.intent), result, earlier, held)
        found.append(Decided.model_validate(decided))
    return found


async def next_dispatch(db: Database, engagement_id: int, seq: int, step: int) -> Dispatch:
    """Step `step` of a turn, from what the step before it left to do."""
    [row] = await db.fetch(sql("step_before"), engagement_id, seq, step)
    result = format_1.readable(row["result"], row["format"])
    intent = codec.loads(row["intent"]) | {"commands": codec.loads(result)["remaining"]}
    intent = (await Words.of(db, result)).fill(intent)
    return Dispatch(
        engagement_id=engagement_id, seq=seq, step=step, intent=Intent.model_validate(intent)
    )
