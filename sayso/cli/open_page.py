"""`sayso open`: make a sign-in link for the chat page, and open it."""

import argparse
import asyncio
import webbrowser

from sayso.cli.options import add_data_dir
from sayso.client import Client


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    add_data_dir(parser)
    parser.epilog = "Uses the local server, unless SAYSO_URL and SAYSO_TOKEN name another."


def run(args: argparse.Namespace) -> int:
    link = asyncio.run(_make_link(args))
    print(link, flush=True)
    if not args.no_browser:
        webbrowser.open(link)
    return 0


async def _make_link(args: argparse.Namespace) -> str:
    async with Client(data_dir=args.data_dir) as client:
        answer = await client.request("POST", "/v1/sign-in-links")
    return str(answer["url"])
