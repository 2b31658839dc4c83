"""What `verify` found wrong."""

from typing import Literal

from sayso.audit.snapshot import query
from sayso.schemas.base import Frozen
from sayso.store.database import Connection

KEPT = 20

Check = Literal["chain", "order", "reply", "claim", "actor", "grant", "orphan", "state", "head"]


class Fault(Frozen):
    check: Check
    engagement_id: int | None
    operator: str | None = None
    engagement: str | None = None
    """None if the engagement's own row is gone."""
    seq: int | None = None
    problem: str


class Faults:
    """Counts them all and keeps the first, since one removed table could give millions."""

    def __init__(self) -> None:
        self.count = 0
        self._first: list[Fault] = []

    def add(self, check: Check, engagement_id: int, seq: int | None, problem: str) -> None:
        self.append(Fault(check=check, engagement_id=engagement_id, seq=seq, problem=problem))

    def append(self, fault: Fault) -> None:
        self.count += 1
        if len(self._first) < KEPT:
            self._first.append(fault)

    async def named(self, db: Connection) -> tuple[Fault, ...]:
        rows = await db.fetch(query("names"), [fault.engagement_id for fault in self._first])
        names = {
            row["id"]: {"operator": row["operator"], "engagement": row["name"]} for row in rows
        }
        return tuple(f.model_copy(update=names.get(f.engagement_id)) for f in self._first)
