"""The state that a recorded step leaves, from its rows alone: no rule of any release is needed."""

from collections.abc import Mapping

from sayso.audit.recording import Lane, Recorded
from sayso.schemas.records import Item, Ref
from sayso.schemas.steps import Focus, StepResult
from sayso.store import members
from sayso.store.appending import Batch
from sayso.store.items import item_row


def evolve(
    batch: Batch,
    lane: Lane,
    recorded: Recorded,
    items: Mapping[Ref, Item],
    result: StepResult,
    focus: Focus,
) -> None:
    """`items` has each version that the step wrote."""
    step, own = recorded.step, recorded.step.engagement_id
    for row in recorded.versions:
        item = items[Ref(*row[:3])]
        if row.engagement_id != own:
            # That engagement's replay is at some other point, so the row must not reach it. Undo
            # only needs to see that this turn wrote something elsewhere.
            apart = row._replace(engagement_id=-row.engagement_id, content=item.content)
            batch.versions.append(apart)
            continue
        batch.versions.append(row)
        batch.items.append(item_row(item, lane.engagement["operator"]))
        lane.last_number = max(lane.last_number, item.number)
        if item.state == "held" and not item.grant:
            lane.held_notes.add(item.number)
        else:
            lane.held_notes.discard(item.number)
    lane.last_brief += len(recorded.briefs)
    lane.head, lane.rules = step.hash, step.rules
    lane.due = (step.seq + 1, 0) if step.final else (step.seq, step.step + 1)

    batch.steps.append(step)
    batch.seats += members.rows_for(own, step.seq, result.events)
    batch.briefs += recorded.briefs
    batch.clients.append((own, recorded.whole.turn.client, focus.model_dump_json()))
    counts = lane.last_number, len(lane.held_notes), lane.last_brief
    batch.moves.append((own, lane.due[0] - 1, lane.due[1], *counts, lane.head))
