"""Writes a file so that an earlier one is never left half replaced."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path, *, mode: int = 0o600, keep_mode: bool = False) -> Iterator[IO[bytes]]:
    """A new file, private by default, that takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        # A device or a pipe is written to, not replaced.
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    draft = path.with_name(f".sayso-{secrets.token_hex(8)}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
        if keep_mode and path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
