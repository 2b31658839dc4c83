"""Runs the `sayso` command as a person would, beside a server that lives in the test's own loop."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from typing import NamedTuple

from sayso.paths import contact_file


class Finished(NamedTuple):
    code: int
    out: str
    err: str


def announce(data_dir, url, token):
    """Leaves the contact file that `sayso serve` would."""
    data_dir.mkdir(exist_ok=True)
    contact_file(data_dir).write_text(json.dumps({"url": url, "token": token}))


class Terminal:
    def __init__(self, data_dir):
        self.data_dir = data_dir
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SAYSO_")}
        self.environment = {**inherited, "SAYSO_DATA_DIR": str(data_dir), "COLUMNS": "100"}

    async def start(self, *words, program=("-m", "sayso"), streams=PIPE, **environment):
        return await asyncio.create_subprocess_exec(
            *(sys.executable, *program, *map(str, words)),
            env={**self.environment, **environment},
            stdin=streams,
            stdout=streams,
            stderr=streams,
        )

    async def run(self, *words, stdin="", **options):
        process = await self.start(*words, **options)
        out, err = await process.communicate(stdin.encode())
        return Finished(process.returncode, out.decode(), err.decode())


def terminal_beside(product, data_dir):
    announce(data_dir, product.url, product.token)
    return Terminal(data_dir)


async def at_keyboard(*words, env, answers=(), program=("-m", "sayso")):
    """Runs on a terminal of its own. Each answer is `(prompt, keys)`, typed once that is shown."""
    keyboard, terminal = os.openpty()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, *program, *map(str, words)),
        env=os.environ | env,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
    )
    os.close(terminal)
    shown, start, waiting = b"", 0, list(answers)
    with suppress(OSError):  # the terminal has closed
        while piece := await asyncio.to_thread(os.read, keyboard, 4096):
            shown += piece
            if waiting and waiting[0][0].encode() in shown[start:]:
                start = len(shown)
                os.write(keyboard, waiting.pop(0)[1].encode() + b"\n")
    os.close(keyboard)
    return Finished(await process.wait(), shown.decode(), "")
