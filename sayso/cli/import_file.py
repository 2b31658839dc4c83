"""`sayso import`: hold the notes in a file, a folder or a ZIP."""

import argparse
import asyncio
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from sayso.cli.connection import add_connection, client_from
from sayso.cli.plain_text import one_line
from sayso.errors import SaysoError
from sayso.files.batches import batches
from sayso.files.formats import FORMATS
from sayso.files.spool import Source, Spool, spooled


@dataclass
class Tally:
    held: int = 0
    known: int = 0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a file, folder or ZIP, or - for standard input"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="check the file and list its notes, holding nothing"
    )
    parser.add_argument("--format", choices=FORMATS, help="default: told from the file")
    parser.add_argument("--column", metavar="NAME", help="the CSV or TSV column with the text")
    parser.add_argument("--encoding", metavar="NAME", help="default: told from the file")
    add_connection(parser)


def run(args: argparse.Namespace) -> int:
    with spooled(Source(args.file, args.format, args.column, args.encoding)) as spool:
        for warning in spool.remarks.warnings:
            print(f"sayso: warning: {one_line(warning)}", file=sys.stderr)
        if args.dry_run:
            topic = None
            for note in spool:
                if note.topic != topic:
                    print(f"## {one_line(note.topic or '(no topic)')}")
                topic = note.topic
                print(f"- {one_line(note.text)}")
            print(f"Read {_notes(spool.count)}. This was a dry run: nothing was held.")
        else:
            _import(spool, args)
    if skipped := spool.remarks.skipped:
        print("Skipped " + ", ".join(f"{what}: {n:,}" for what, n in sorted(skipped.items())) + ".")
    return 0


def _import(spool: Spool, args: argparse.Namespace) -> None:
    tally = Tally()
    try:
        asyncio.run(_hold(spool, args, tally))
    except (SaysoError, KeyboardInterrupt):
        if done := tally.held + tally.known:
            print(
                f"sayso: stopped after {done:,} of {_notes(spool.count)}. "
                "Run the same command again to finish: nothing will be doubled.",
                file=sys.stderr,
            )
        raise
    print(f"Read {_notes(spool.count)}: {tally.held:,} held, {tally.known:,} already known.")
    if tally.held:
        where = [] if args.engagement == "main" else ["--engagement", args.engagement]
        chat = one_line(shlex.join(["sayso", "chat", *where]))
        print(f'Held notes are not saved. In `{chat}`, say "show held" or "commit all".')


async def _hold(spool: Spool, args: argparse.Namespace, tally: Tally) -> None:
    progress = Progress(
        *("Holding", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    async with client_from(args, client_id="sayso-import") as client:
        with progress:
            task = progress.add_task("", total=spool.count)
            for batch in batches(spool):
                reply = await client.say(batch, form="import")
                if reply.imported is None or reply.outcome == "failed":
                    raise SaysoError(one_line(reply.companion_message))
                tally.held += reply.imported.held
                tally.known += reply.imported.known
                progress.update(task, completed=tally.held + tally.known)


def _notes(count: int) -> str:
    return "1 note" if count == 1 else f"{count:,} notes"
