"""`grants`: what today's grant matcher catches in the stored turns, and what each turn led to."""

from collections.abc import Callable

from sayso.audit.selection import Selection
from sayso.audit.snapshot import Progress, no_progress, query, snapshot
from sayso.language import grants
from sayso.schemas.base import Capability, Frozen, Grant


class Catch(Frozen):
    operator: str
    engagement: str
    seq: int
    turn_id: str
    text: str
    grant: Grant | None
    revokes: tuple[Capability, ...] | None
    """Empty means every capability."""
    outcome: str | None
    """What the turn led to when it was said. None while it is in flight."""


async def sweep(
    url: str,
    selection: Selection,
    report: Callable[[Catch], None],
    progress: Progress = no_progress,
) -> int:
    """Gives the number of turns that it read."""
    done, names = 0, (selection.operator, selection.engagement)
    async with snapshot(url) as db:
        await selection.require(db)
        total = await db.fetchval(query("turn_count"), *names)
        async for row in db.cursor(query("spoken_turns"), *names, prefetch=500):
            done += 1
            progress(done, total)
            match grants.match(row["text"]):
                case Grant() as grant:
                    report(Catch(**dict(row), grant=grant, revokes=None))
                case grants.Revocation(capabilities):
                    report(Catch(**dict(row), grant=None, revokes=capabilities))
    return done
