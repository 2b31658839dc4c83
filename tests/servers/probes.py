"""Ways to look at private servers from outside."""

import asyncio
from contextlib import suppress

import asyncpg
import psutil
from redis.asyncio import from_url

from tests.support import process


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
    return [each for each in found if f"{each.info['cwd']}/".startswith(f"{folder}/")]


async def sayso(settings, *words):
    return await process.sayso(*words, "--data-dir", settings.data_dir)


def refusal(done):
    assert (done.code, done.out, done.err.count("\n")) == (1, "", 1), done
    return done.err
