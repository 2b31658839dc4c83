"""Ways to look at private servers from outside."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress

import asyncpg
import psutil
from redis.asyncio import from_url


async def query(url, statement, *values):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(statement, *values)
    finally:
        await connection.close()


async def ping(url):
    async with from_url(url) as redis:
        return await redis.ping()


async def eventually(check):
    """The first true answer of an async check, which may fail while a server is away."""
    async with asyncio.timeout(30):
        while True:
            with suppress(OSError, asyncpg.PostgresError):
                if answer := await check():
                    return answer
            await asyncio.sleep(0.02)


def processes_in(folder):
    found = psutil.process_iter(["cwd"])
    return [process for process in found if f"{process.info['cwd']}/".startswith(f"{folder}/")]


async def start_sayso(settings, *words, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("_URL")}
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "sayso", *map(str, words), "--data-dir", settings.data_dir),
        env=inherited | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


async def sayso(settings, *words, **environment):
    process = await start_sayso(settings, *words, **environment)
    out, err = await process.communicate()
    return subprocess.CompletedProcess(words, process.returncode, out.decode(), err.decode())


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done
    return done.stderr
