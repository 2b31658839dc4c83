"""`sayso mcp`: serve MCP over stdio, as an agent."""

import argparse
import asyncio
import json
import sys

from sayso.assistants.agent_token import AgentClients
from sayso.assistants.assistants import Launch
from sayso.cli.connection import add_agent, add_connection, locator_from
from sayso.client.contact import Locator


def configure(parser: argparse.ArgumentParser) -> None:
    add_connection(parser, "main, or a narrow token's own")
    add_agent(parser, default="assistant")
    parser.add_argument(
        "--no-start", action="store_true", help="do not start the local server when none is up"
    )
    parser.add_argument(
        "--print-config",
        action="store_true",
        help="print the JSON to paste into any MCP client, and exit",
    )


def run(args: argparse.Namespace) -> int:
    locator = locator_from(args)
    if args.print_config:
        _print_config(args, locator)
        return 0
    clients = AgentClients(
        args.agent, args.engagement, locator, narrow=args.narrow, starts_server=not args.no_start
    )
    asyncio.run(_serve(clients))
    return 0


async def _serve(clients: AgentClients) -> None:
    # Imported here: the SDK is slow to load, and --help and --print-config do without it.
    from sayso.assistants.server import build_server

    clients.start_server()
    await build_server(clients).run_stdio_async()


def _print_config(args: argparse.Namespace, locator: Locator) -> None:
    options = ["--agent", args.agent, "--engagement", args.engagement or "main"]
    options += ["--data-dir", str(locator.data_dir)]
    options += ["--narrow"] * args.narrow + ["--no-start"] * args.no_start
    environment = {}
    if locator.url:
        # The token at hand may be a person's, which does not belong in an assistant's settings.
        environment = {"SAYSO_URL": locator.url, "SAYSO_TOKEN": "AGENT_TOKEN"}
        print(
            "Replace AGENT_TOKEN with what `sayso token create OPERATOR --agent NAME` "
            "prints on the server.",
            file=sys.stderr,
        )
    print(json.dumps({"mcpServers": {"sayso": Launch(options, environment).server}}, indent=2))
