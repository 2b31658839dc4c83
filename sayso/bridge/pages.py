"""Serves the chat page and its files, under a policy that lets nothing else run in it."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from sayso.bridge.context import Refusal

router = APIRouter(include_in_schema=False)

FOLDER = Path(__file__).parents[1] / "page"

# Not the system's table, which on some machines gives modules a type that browsers refuse.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser itself refuses to turn a string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)

HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Checked on every load, so that an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
}


class File(NamedTuple):
    body: bytes
    media_type: str
    etag: str


@router.get("/")
async def index(request: Request) -> Response:
    return await page_file(request, "index.html")


@router.get("/page/{name:path}")
async def page_file(request: Request, name: str) -> Response:
    file = _files().get(name)
    if file is None:
        raise Refusal(404, "the page has no such file")
    headers = {**HEADERS, "ETag": file.etag}
    if request.headers.get("If-None-Match") == file.etag:
        return Response(status_code=304, headers=headers)
    return Response(file.body, media_type=file.media_type, headers=headers)


@cache
def _files() -> dict[str, File]:
    """Read once, so that no name in a request ever reaches the file system."""
    files = {}
    for path in FOLDER.rglob("*"):
        if media_type := MEDIA_TYPES.get(path.suffix):
            body = path.read_bytes()
            etag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'
            files[path.relative_to(FOLDER).as_posix()] = File(body, media_type, etag)
    return files
