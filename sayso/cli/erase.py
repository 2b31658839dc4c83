"""sayso erase: a note, a turn, an engagement or an operator, for good."""

import argparse
import asyncio
import sys
import time
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass
from typing import Any

from sayso.cli import history
from sayso.cli.audit_output import counted, say
from sayso.cli.options import add_data_dir, settings_from, valid_name, whole_number
from sayso.cli.stoppable import run_stoppable
from sayso.erasing import compacting, requests
from sayso.erasing.queries import query
from sayso.erasing.requests import POLL_SECONDS, Aim, Reach
from sayso.errors import SaysoError
from sayso.outbox import streams
from sayso.outbox.streams import Streams, message
from sayso.replies.erasing import LEFT
from sayso.runtime import WORKER_ROLES, running
from sayso.schemas import limits
from sayso.schemas.turns import Submission, Turn
from sayso.servers.servers import ServerUrls, reach_servers
from sayso.settings import Settings
from sayso.store.database import Pool, open_pool
from sayso.store.migrate import migrate

_OWNED = "SELECT id FROM engagements WHERE id = engagement_named($1, $2) AND operator = $1"
_SEQ = "SELECT seq FROM turns WHERE turn_id = $1 AND engagement_id = engagement_named($2, $3)"


def configure(parser: argparse.ArgumentParser) -> None:
    number = whole_number(0, limits.LARGEST_NUMBER, "a number such as 12")
    name: dict[str, Any] = {"type": valid_name, "metavar": "NAME"}
    kinds = parser.add_subparsers(metavar="WHAT", required=True, dest="what")
    note = kinds.add_parser("note", help="every version of a note, wherever it was quoted")
    note.add_argument("number", type=number, metavar="NUMBER")
    turn = kinds.add_parser("turn", help="what one turn said")
    turn.add_argument("turn", type=number, metavar="SEQ")
    whole = kinds.add_parser("engagement", help="every item and turn of an engagement")
    whole.add_argument("engagement", **name)
    operator = kinds.add_parser("operator", help="all of an operator's engagements and tokens")
    operator.add_argument("operator", **name)
    for kind in (note, turn, whole, operator):
        add = kind.add_argument
        if kind in (note, turn):
            add("--engagement", default="main", help="default: main", **name)
        if kind is not operator:
            add("--operator", help="default: SAYSO_OPERATOR", **name)
        add("--dry-run", action="store_true", help="say what would be erased, and erase nothing")
        add("--yes", action="store_true", help="do not ask first")
        add_data_dir(kind)
    parser.set_defaults(number=None, turn=None)


def run(args: argparse.Namespace) -> int:
    if not (args.dry_run or args.yes):
        run_stoppable(_erase(args, dry_run=True))
        if not sys.stdin.isatty():
            raise SaysoError("nothing was erased: this cannot be undone, so add --yes")
        print("This cannot be undone. Erase? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise SaysoError("nothing was erased")
    run_stoppable(_erase(args, dry_run=args.dry_run))
    return 0


async def _erase(args: argparse.Namespace, *, dry_run: bool) -> None:
    settings = settings_from(args)
    operator = args.operator or settings.operator
    async with AsyncExitStack() as stack:
        urls = await stack.enter_async_context(reach_servers(settings))
        await migrate(urls.database)
        pool = await stack.enter_async_context(open_pool(urls.database))
        redis = Streams(urls.redis, settings.stream_prefix)
        await stack.enter_async_context(aclosing(redis))
        await redis.check_server()
        send = _Sender(settings, urls, stack, pool, redis)
        if args.what == "operator":
            reached = await requests.erase_operator(pool, send, operator, dry_run=dry_run)
        elif own := await pool.fetchval(_OWNED, operator, args.engagement):
            aim = Aim(own, args.number, args.turn)
            work = requests.reach(pool, aim) if dry_run else requests.erase(pool, send, aim)
            reached = [await work]
        else:
            raise SaysoError(f"operator {operator!r} has no engagement {args.engagement!r}")
        _show("This would erase" if dry_run else "Erased", reached)
        if not dry_run:
            history.forget(history.history_file(args))
            try:  # There may be no server to do it.
                await compacting.compact(urls.database, settings)
            except compacting.HeldUp as error:
                say(f"The words are still on disk: {error}. `sayso serve` will remove them.")
            for cause in await pool.fetchval(query("left")):
                if cause != "reader":
                    say(LEFT[cause])


@dataclass
class _Sender:
    """Puts a turn on the stream. If no server takes it, this process runs the workers itself."""

    settings: Settings
    urls: ServerUrls
    stack: AsyncExitStack
    pool: Pool
    redis: Streams
    working: bool = False

    async def __call__(self, operator: str, engagement: str, turn: Turn) -> int:
        entry = Submission(**dict(turn), operator=operator, engagement=engagement)
        while True:
            await self.redis.publish([message(streams.TURNS, entry)])
            overdue = time.monotonic() + self.settings.stuck_seconds
            while time.monotonic() < overdue:
                if seq := await self.pool.fetchval(_SEQ, turn.turn_id, operator, engagement):
                    return int(seq)
                await asyncio.sleep(POLL_SECONDS)
            if not self.working:
                roles = set(WORKER_ROLES) - {"indexer"}
                await self.stack.enter_async_context(running(self.settings, self.urls, roles=roles))
                self.working = True


def _show(lead: str, reached: list[Reach]) -> None:
    for reach in reached:
        listed = ", ".join(map(str, reach.numbers[: limits.NUMBERS_LISTED]))
        more = ", …" * (len(reach.numbers) > limits.NUMBERS_LISTED)
        turns = counted(reach.turns, "turn")
        items = counted(len(reach.numbers), "item") + (f" ({listed}{more})" if listed else "")
        say(f"{lead} {items} and the words of {turns}, in {reach.engagement}.")
        for engagement, number in reach.kept:
            say(f"  The same words stay in {number} of {engagement}.")
    if not reached:
        say(f"{lead} the operator's tokens. There is no engagement.")
