"""Each chain's last hash, saved outside the database. A record that was truncated or wholly
rewritten passes every other check, but no longer contains these hashes."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from sayso.audit.faults import Fault, Faults
from sayso.audit.snapshot import query
from sayso.errors import SaysoError
from sayso.replacing import replacing
from sayso.schemas.base import Frozen, Seq
from sayso.schemas.intents import Number
from sayso.schemas.turns import Name
from sayso.store.database import Connection

BATCH = 1000


class Head(Frozen):
    """An engagement's last step."""

    operator: str
    engagement: str
    seq: int
    step: int
    hash: str


class _KeptHead(Head):
    operator: Name
    engagement: Name
    seq: Seq
    step: Number
    hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


def read_heads(path: Path) -> Iterator[Head]:
    try:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if entry := line.removeprefix(b"\xef\xbb\xbf").strip():
                        yield _KeptHead.model_validate_json(entry)
                except ValidationError:
                    raise SaysoError(
                        f"{path}: line {number} is not a head as --write-heads writes them"
                    ) from None
    except OSError as error:
        raise SaysoError(f"{path}: {error.strerror}") from None


def write_heads(path: Path, heads: Iterable[Head]) -> None:
    """A file is replaced whole or not at all, since it may be the only copy of the old heads."""
    try:
        with replacing(path, mode=0o666) as file:
            file.writelines(head.model_dump_json().encode() + b"\n" for head in heads)
    except OSError as error:
        raise SaysoError(f"{path}: {error.strerror}") from None


async def check_heads(db: Connection, kept: Iterable[Head], faults: Faults) -> int:
    """Gives how many it checked."""
    count, remaining = 0, iter(kept)
    while batch := list(islice(remaining, BATCH)):
        count += len(batch)
        keys = [(head.operator, head.engagement, head.seq, head.step) for head in batch]
        rows = await db.fetch(query("kept_heads"), *zip(*keys, strict=True))
        for head, (engagement_id, stored) in zip(batch, rows, strict=True):
            if engagement_id is None:
                problem = "a kept head names this engagement, which is gone"
            elif stored is None:
                problem = "a kept head names this turn, but the chain ends before it"
            elif stored.hex() != head.hash:
                problem = "the chain differs from a kept head: it was rewritten here or earlier"
            else:
                continue
            place = head.model_dump(include={"operator", "engagement", "seq"})
            faults.append(
                Fault(check="head", engagement_id=engagement_id, problem=problem, **place)
            )
    return count
