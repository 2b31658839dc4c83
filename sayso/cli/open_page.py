"""`sayso open`: make a sign-in link for the chat page, and open it."""

import argparse
import asyncio
import webbrowser
from datetime import timedelta

from sayso.cli.options import add_data_dir, settings_from
from sayso.client import Client, Rejected
from sayso.client.contact import Locator


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--operator", metavar="NAME", help="whom the link signs in; default: you")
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
    try:
        return await _ask(args)
    except Rejected as refusal:
        if refusal.status != 403 or not args.operator or Locator(None, None, args.data_dir).url:
            raise
    # Whoever can reach the local database can make any operator's token, and so their link.
    from sayso.cli.database import database
    from sayso.store import tokens

    async with database(settings_from(args)) as pool:
        token = await tokens.create(pool, args.operator, None, "terminal", timedelta(minutes=1))
        try:
            return await _ask(args, token)
        finally:
            await tokens.revoke(pool, tokens.id_of(token))


async def _ask(args: argparse.Namespace, token: str | None = None) -> str:
    async with Client(token=token, data_dir=args.data_dir) as client:
        answer = await client.request("POST", "/v1/sign-in-links", json={"operator": args.operator})
    return str(answer["url"])
