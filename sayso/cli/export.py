"""`sayso export`: write an engagement's notes out."""

import argparse
import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from sayso.cli.connection import add_connection, client_from
from sayso.cli.plain_text import inert
from sayso.errors import SaysoError
from sayso.files.formats import SUFFIXES
from sayso.files.writers import WRITERS
from sayso.replacing import replacing
from sayso.schemas.records import Assertion


class _Exported(Assertion, extra="allow"):
    """It keeps the fields that a later server adds."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=WRITERS, help="default: by the suffix of --output, else jsonl"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    add_connection(parser)


def run(args: argparse.Namespace) -> int:
    to_stdout = args.output in (None, Path("-"))
    try:
        with nullcontext(sys.stdout.buffer) if to_stdout else replacing(args.output) as file:
            asyncio.run(_export(args, file))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SaysoError(f"{args.output or 'standard output'}: {error.strerror}") from None
    return 0


async def _export(args: argparse.Namespace, out: IO[bytes]) -> None:
    by_suffix = SUFFIXES.get(args.output.suffix.lower(), "") if args.output else ""
    write = WRITERS.get(args.format or by_suffix, WRITERS["jsonl"])
    on_screen = out.isatty()
    async with client_from(args) as client:
        assertions = (_Exported(**each.model_dump()) async for each in client.assertions())
        # Asked before the header is written, so that a failure leaves no file that looks empty.
        first = await anext(assertions, None)
        async for piece in write(args.engagement, _rejoined(first, assertions)):
            out.write((inert(piece) if on_screen else piece).encode())
    out.flush()


async def _rejoined(
    first: Assertion | None, rest: AsyncIterator[Assertion]
) -> AsyncIterator[Assertion]:
    if first is not None:
        yield first
    async for assertion in rest:
        yield assertion
