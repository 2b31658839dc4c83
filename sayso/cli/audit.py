"""sayso audit: verify, replay, trace and grants. None of them writes to the record."""

import argparse
import sys
from contextlib import AsyncExitStack
from datetime import datetime
from pathlib import Path

from sayso.audit.grants import Catch, sweep
from sayso.audit.heads import Head, read_heads, write_heads
from sayso.audit.reclassify import Rerouted, reclassifying
from sayso.audit.replay import Remembered, replay
from sayso.audit.selection import Selection
from sayso.audit.spool import Spool
from sayso.audit.trace import trace
from sayso.audit.verify import verify
from sayso.cli import audit_reports as show
from sayso.cli.audit_output import print_json, progress_line
from sayso.cli.audit_trace import show_trace
from sayso.cli.options import add_data_dir, settings_from, whole_number
from sayso.cli.stoppable import run_stoppable
from sayso.errors import SaysoError
from sayso.outbox.streams import Streams
from sayso.servers.servers import ServerUrls, reach_servers
from sayso.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    verifying = actions.add_parser("verify", help="check that the record is whole")
    add = verifying.add_argument
    add("--heads", type=Path, metavar="FILE", help="also check heads that were kept earlier")
    add("--write-heads", type=Path, metavar="FILE", help="write the heads, if all is well")

    replaying = actions.add_parser("replay", help="run the record again, and compare")
    add, seq = replaying.add_argument, whole_number(0, 10**18 - 1, "a turn's seq, such as 12")
    add("--from-seq", type=seq, metavar="N", help="report from this turn on")
    add("--to-seq", type=seq, metavar="N", help="stop after this turn")
    add("--since", type=_moment, metavar="TIME", help="report on turns received from then on")
    add("--until", type=_moment, metavar="TIME", help="stop after the turns received by then")
    add("--as-of", type=_moment, metavar="TIME", help="stop at that moment, and show memory")
    add("--reclassify", action="store_true", help="list turns that would now be read otherwise")

    tracing = actions.add_parser("trace", help="show one turn's way from words to reply")
    tracing.add_argument("turn", type=_text, metavar="TURN", help="a turn_id, or else a seq")
    sweeping = actions.add_parser("grants", help="list the turns that the grant matcher catches")

    for action in (replaying, tracing, sweeping):
        action.add_argument("--engagement", type=_text, metavar="NAME", help="default: all")
        action.add_argument("--operator", type=_text, metavar="NAME", help="default: all")
    works = {verifying: _verify, replaying: _replay, tracing: _trace, sweeping: _grants}
    for action, work in works.items():
        action.add_argument("--json", action="store_true", help="print one JSON document")
        add_data_dir(action)
        action.set_defaults(work=work)


def run(args: argparse.Namespace) -> int:
    return 0 if run_stoppable(_with_servers(args)) else 1


async def _with_servers(args: argparse.Namespace) -> bool:
    settings = settings_from(args)
    # No migration, unlike other commands: an audit may run under a role that can only read.
    async with reach_servers(settings) as urls:
        return bool(await args.work(args, settings, urls))


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        example = "2026-06-27T14:30 (local time) or 2026-06-27T14:30Z"
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as {example}") from None


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("is not valid text") from None
    return text


async def _verify(args: argparse.Namespace, settings: Settings, urls: ServerUrls) -> bool:
    kept = read_heads(args.heads) if args.heads else ()
    with Spool(Head) as heads:
        with progress_line("Verified") as progress:
            found = await verify(urls.database, kept=kept, on_head=heads.append, progress=progress)
        if args.heads and not found.checked.kept_heads:
            print(f"sayso: {args.heads} holds no heads, so none was checked", file=sys.stderr)
        if args.json:
            print_json(found.model_dump(mode="json"), heads=heads)
        else:
            show.verification(found, heads)
        if args.write_heads and found.ok:
            write_heads(args.write_heads, heads)
    return found.ok


async def _replay(args: argparse.Namespace, settings: Settings, urls: ServerUrls) -> bool:
    for low, high, flags in (
        (args.from_seq, args.to_seq, "--from-seq is after --to-seq"),
        (args.since, args.until, "--since is after --until"),
    ):
        if low is not None and high is not None and low > high:
            raise SaysoError(f"the range is empty: {flags}")
    selection = Selection(
        args.operator, args.engagement, args.from_seq, args.to_seq, args.since, args.until
    )
    async with AsyncExitStack() as stack:
        memory = stack.enter_context(Spool(Remembered))
        rerouted = stack.enter_context(Spool(Rerouted))
        redis = Streams(urls.redis, settings.stream_prefix)
        stack.push_async_callback(redis.aclose)
        reclassifier = None
        if args.reclassify:
            reclassifier = await stack.enter_async_context(reclassifying(settings, rerouted.append))
        with progress_line("Replayed") as progress:
            found = await replay(
                urls.database,
                redis,
                selection,
                as_of=args.as_of,
                on_memory=memory.append if args.as_of else None,
                reclassifier=reclassifier,
                progress=progress,
            )
        if args.json:
            print_json(
                found.model_dump(mode="json"),
                memory=memory if args.as_of else None,
                rerouted=rerouted if args.reclassify else None,
            )
            return found.ok
        show.replay(found)
        if args.as_of:
            show.memory(args.as_of, memory)
        if args.reclassify:
            show.rerouted(rerouted)
    return found.ok


async def _trace(args: argparse.Namespace, settings: Settings, urls: ServerUrls) -> bool:
    found = await trace(urls.database, Selection(args.operator, args.engagement), args.turn)
    if args.json:
        print_json(found.model_dump(mode="json"))
    else:
        show_trace(found)
    return True


async def _grants(args: argparse.Namespace, settings: Settings, urls: ServerUrls) -> bool:
    selection = Selection(args.operator, args.engagement)
    with Spool(Catch) as caught:
        with progress_line("Read") as progress:
            turns = await sweep(urls.database, selection, caught.append, progress)
        if args.json:
            print_json({"turns": turns}, caught=caught)
        else:
            show.catches(turns, caught)
    return True
