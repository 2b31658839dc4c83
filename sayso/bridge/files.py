"""Files in and out, for a client that cannot run `sayso import` and `sayso export`."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal
from urllib.parse import quote
from weakref import WeakValueDictionary

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from sayso.bridge.context import Context, EngagementId, Operator, Person, Refusal
from sayso.bridge.guard import UPLOAD_PATH, file_too_large
from sayso.bridge.uploads import FileNotes, Upload, notes_in
from sayso.files.writers import WRITERS
from sayso.schemas import limits
from sayso.schemas.records import Assertion
from sayso.schemas.turns import Name, Source
from sayso.store import assertions
from sayso.store.database import Pool
from sayso.store.tokens import Identity

router = APIRouter(tags=["files"])

EXPORTS = {
    "jsonl": ("jsonl", "application/x-ndjson"),
    "markdown": ("md", "text/markdown"),
    "csv": ("csv", "text/csv"),
}

_one_file_each: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@router.post(
    UPLOAD_PATH,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": {}}}},
)
async def read_file(
    request: Request,
    caller: Operator,
    filename: Source,
    format: Name | None = None,
    column: Source | None = None,
    encoding: Name | None = None,
) -> FileNotes:
    """Reads the body as `sayso import` reads a file, and holds nothing: send `turns` for that."""
    if int(request.headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
        raise file_too_large()
    async with _one_file_each.setdefault(caller.operator, asyncio.Lock()):
        with tempfile.NamedTemporaryFile(prefix="sayso-upload-") as file:
            async for piece in request.stream():
                await asyncio.to_thread(file.write, piece)
            file.flush()
            found = await notes_in(
                Upload(
                    path=Path(file.name),
                    name=filename,
                    format=format,
                    column=column,
                    encoding=encoding,
                )
            )
    if isinstance(found, str):
        raise Refusal(422, found)
    return found


@router.get("/v1/engagements/{name}/export", response_class=StreamingResponse)
async def export(
    caller: Person,
    engagement_id: EngagementId,
    context: Context,
    format: Literal["jsonl", "markdown", "csv"] = "jsonl",
) -> StreamingResponse:
    """What `sayso export` writes, as a download."""
    suffix, media_type = EXPORTS[format]
    query = "SELECT coalesce(title, name) FROM engagements WHERE id = $1"
    name = caller.seat.called if caller.seat else await context.pool.fetchval(query, engagement_id)
    filename = quote(f"{name}.{suffix}")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{filename}",
        "X-Content-Type-Options": "nosniff",
    }
    pieces = WRITERS[format](name, _every_assertion(context.pool, caller, engagement_id))
    return StreamingResponse(pieces, headers=headers, media_type=media_type)


async def _every_assertion(pool: Pool, reader: Identity, own: int) -> AsyncIterator[Assertion]:
    after: int | None = 0
    while after is not None:
        page = await assertions.page(pool, reader, own, assertions.Wanted(after=after), 200)
        for assertion in page.assertions:
            yield assertion
        after = page.next
