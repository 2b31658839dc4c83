"""`sayso context`: print what an assistant should know at its start."""

import argparse
import asyncio

from sayso.assistants.agent_token import AgentClients
from sayso.cli.connection import add_agent, add_connection, engagement_from, locator_from
from sayso.cli.plain_text import inert
from sayso.client import Client
from sayso.client.local_server import ensure_running


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--chars", type=int, metavar="N", help="the most characters to print")
    parser.add_argument("--start", action="store_true", help="start the local server if none is up")
    add_connection(parser)
    add_agent(parser, default=None)


def run(args: argparse.Namespace) -> int:
    print(inert(asyncio.run(_context(args)).rstrip("\n")))
    return 0


async def _context(args: argparse.Namespace) -> str:
    locator = locator_from(args)
    engagement_from(args)
    if args.start:
        await ensure_running(locator)
    if args.agent or args.narrow:
        agent = args.agent or "assistant"
        client = await AgentClients(agent, args.engagement, locator, narrow=args.narrow)()
    else:
        token = locator.find().token
        client = Client(token=token, engagement=args.engagement, data_dir=args.data_dir)
    async with client:
        return (await client.context(args.chars)).text
