"""The lines that `sayso chat` is given: typed at a prompt, or piped in."""

import asyncio
import os
import sys
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.patch_stdout import patch_stdout

from sayso.errors import SaysoError


async def typed_lines(history_file: Path) -> AsyncGenerator[str, None]:
    session: PromptSession[str] = PromptSession(history=_private_history(history_file))
    while True:
        try:
            # What other clients do is printed above the prompt, and leaves the typing alone.
            with patch_stdout():
                line = await session.prompt_async("> ")
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                return
        except EOFError:
            return
        else:
            yield line


def _private_history(file: Path) -> History:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.chmod(0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)


async def piped_lines() -> AsyncGenerator[str, None]:
    pending = b""
    number = 0
    while chunk := await _read_stdin() or (pending and b"\n"):
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            number += 1
            try:
                yield line.decode("utf-8-sig")
            except UnicodeDecodeError:
                raise SaysoError(f"line {number} of the input is not UTF-8") from None


async def _read_stdin() -> bytes:
    """Waits in the event loop: a thread blocked on a pipe would outlast Ctrl-C."""
    loop = asyncio.get_running_loop()
    readable = asyncio.Event()
    descriptor = sys.stdin.fileno()
    # A plain file cannot be waited for, and never needs to be.
    with suppress(PermissionError):
        loop.add_reader(descriptor, readable.set)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(descriptor)
    return os.read(descriptor, 1 << 16)
