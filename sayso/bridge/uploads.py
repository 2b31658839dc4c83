"""Reads an uploaded file in a process of its own, where a costly one holds up nobody's turns."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import TypeAdapter

from sayso.errors import SaysoError
from sayso.schemas import limits
from sayso.schemas.base import Frozen

PREVIEWED = 20
SECONDS = 60
TOO_MUCH = "it is too much to read here; `sayso import` has no such limit"


class Upload(Frozen):
    path: Path
    name: str
    format: str | None
    column: str | None
    encoding: str | None


class FoundNote(Frozen):
    text: str
    source: str | None


class FileNotes(Frozen):
    count: int
    preview: list[FoundNote]
    warnings: list[str]
    skipped: dict[str, int]
    turns: list[str]
    """Each is the text of a turn whose form is `import`."""


_ANSWER: TypeAdapter[FileNotes | str] = TypeAdapter(FileNotes | str)


async def notes_in(upload: Upload) -> FileNotes | str:
    """Or why the file cannot be read."""
    reader = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE
    )
    try:
        async with asyncio.timeout(SECONDS):
            answer, _ = await reader.communicate(upload.model_dump_json().encode())
        return _ANSWER.validate_json(answer) if answer else f"{upload.name}: it could not be read"
    except TimeoutError:
        return f"{upload.name}: {TOO_MUCH}"
    finally:
        with suppress(ProcessLookupError):
            reader.kill()
        await reader.wait()


def _read(upload: Upload) -> FileNotes | str:
    # Only this process needs the parsers, which are slow to import.
    from sayso.files.batches import batches
    from sayso.files.formats import FORMATS
    from sayso.files.spool import Source, spooled

    if upload.format not in (None, *FORMATS):
        return f"format: is one of {', '.join(FORMATS)}"
    try:
        with spooled(Source(**dict(upload))) as spool:
            turns, room = [], limits.UPLOAD_BYTES
            for text in batches(spool):
                turns.append(text)
                if (room := room - len(text)) < 0:
                    return f"{upload.name}: {TOO_MUCH}"
            return FileNotes(
                count=spool.count,
                preview=[FoundNote(text=n.text, source=n.source) for n in islice(spool, PREVIEWED)],
                warnings=spool.remarks.warnings,
                skipped=spool.remarks.skipped,
                turns=turns,
            )
    except SaysoError as error:
        return str(error)


if __name__ == "__main__":
    os.nice(10)
    sys.stdout.buffer.write(
        _ANSWER.dump_json(_read(Upload.model_validate_json(sys.stdin.buffer.read())))
    )
