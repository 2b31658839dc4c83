"""Waiting out a server that is down."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from redis.exceptions import DataError, RedisError

from sayso.logs import describe
from sayso.retrying import back_off
from sayso.store.database import is_outage

log = logging.getLogger(__name__)

T = TypeVar("T")


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """An outage is no fault of the turn, so it costs no attempt."""
    failures = 0
    while True:
        try:
            return await work()
        except Exception as error:
            # No turn's words can make Redis fail, so whatever it reports is its own fault.
            in_redis = isinstance(error, RedisError) and not isinstance(error, DataError)
            if not (in_redis or is_outage(error)):
                raise
            if not failures:
                log.warning("waiting for a server", extra={"error": describe(error)})
        await back_off(failures := failures + 1)


async def repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await patiently(chore)
        except Exception:
            log.exception("a chore failed, and will be tried again")
        await asyncio.sleep(seconds)
