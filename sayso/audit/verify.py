"""`verify`: is the record complete and consistent?"""

from collections.abc import Callable, Iterable

from sayso.audit.faults import Fault, Faults
from sayso.audit.heads import Head, check_heads
from sayso.audit.snapshot import Progress, no_progress, query, snapshot
from sayso.audit.walk import Counts, Walk
from sayso.schemas.base import Frozen
from sayso.store.items import ITEM_COLUMNS

# Bookkeeping, which nobody reads as memory.
_NOT_COMPARED = ("fingerprint", "imported_as", "seq", "client", "said_at")
_STALE_STATE = query("stale_state").format(
    any_column_differs=" OR ".join(
        f"i.{name} IS DISTINCT FROM v.{name}" for name in ITEM_COLUMNS if name not in _NOT_COMPARED
    )
)


class Verification(Frozen):
    ok: bool
    checked: Counts
    fault_count: int
    faults: tuple[Fault, ...]
    """The first of them."""


async def verify(
    url: str,
    *,
    kept: Iterable[Head] = (),
    on_head: Callable[[Head], None] | None = None,
    progress: Progress = no_progress,
) -> Verification:
    faults = Faults()
    async with snapshot(url) as db:
        walk = Walk(db, faults, progress)
        # First, so that a mistake in the file is reported before the long part.
        walk.counts.kept_heads = await check_heads(db, kept, faults)
        async for head in walk.heads():
            if on_head:
                on_head(head)
        async for engagement_id, problem in db.cursor(_STALE_STATE):
            faults.add("state", engagement_id, None, problem)
        return Verification(
            ok=not faults.count,
            checked=walk.counts,
            fault_count=faults.count,
            faults=await faults.named(db),
        )
