"""sayso status: what is waiting, and who is working on it. It starts and changes nothing."""

import argparse
import json
from collections.abc import Sequence

from sayso.cli.options import add_data_dir, settings_from
from sayso.cli.stoppable import run_stoppable
from sayso.errors import SaysoError
from sayso.operating import backlog
from sayso.operating.backlog import RecordBacklog, StreamBacklog
from sayso.outbox.streams import Streams
from sayso.servers.servers import running_urls
from sayso.settings import Settings
from sayso.store.database import open_pool

PATIENCE_SECONDS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="one JSON object, for programs")
    add_data_dir(parser)
    parser.epilog = "Exits 1 if either server cannot be read."


def run(args: argparse.Namespace) -> int:
    record, streams = run_stoppable(_read(settings_from(args)))
    if args.json:
        listed = [stream.model_dump() for stream in streams] if streams else None
        print(json.dumps({"record": record and record.model_dump(), "streams": listed}))
    else:
        _show(record, streams)
    if record is None:
        raise SaysoError(
            "PostgreSQL does not answer, or has no tables of Sayso's; check SAYSO_DATABASE_URL"
        )
    if streams is None:
        raise SaysoError("Redis does not answer; check SAYSO_REDIS_URL")
    return 0


async def _read(settings: Settings) -> tuple[RecordBacklog | None, list[StreamBacklog] | None]:
    urls = running_urls(settings)
    if urls is None:
        raise SaysoError(
            f"Sayso is not running on {settings.data_dir}; "
            "start `sayso serve`, or name the right folder with --data-dir"
        )
    redis = Streams(urls.redis, settings.stream_prefix)
    try:
        return (
            await backlog.or_none(_of_record(urls.database), PATIENCE_SECONDS),
            await backlog.or_none(backlog.of_streams(redis), PATIENCE_SECONDS),
        )
    finally:
        await redis.aclose()


async def _of_record(url: str) -> RecordBacklog:
    async with open_pool(url, size=1) as pool:
        return await backlog.of_record(pool)


def _show(record: RecordBacklog | None, streams: Sequence[StreamBacklog] | None) -> None:
    if record:
        oldest = f" (oldest: {record.oldest_open_seconds:.1f} s)" if record.open_turns else ""
        hint = " (see `sayso dead-letters`)" if record.dead_letters else ""
        print(f"Open turns    {record.open_turns}{oldest}")
        print(f"Outbox        {record.outbox}")
        print(f"Dead letters  {record.dead_letters}{hint}")
    if streams:
        print(f"\n{'STREAM':<30}{'LAG':>8}{'PENDING':>9}{'WORKERS':>9}")
        for row in streams:
            print(f"{row.stream:<30}{row.lag:>8}{row.pending:>9}{row.workers:>9}")
