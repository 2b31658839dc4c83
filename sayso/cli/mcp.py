"""`sayso mcp`: serve MCP over stdio, as an agent."""

import argparse
import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from sayso.assistants.agent_token import AgentClients
from sayso.assistants.configs import server_entry
from sayso.assistants.project import Project
from sayso.cli.connection import add_agent, add_connection, engagement_from, locator_from
from sayso.client import Client, SaysoError, Unreachable
from sayso.client.contact import Locator


def configure(parser: argparse.ArgumentParser) -> None:
    add_connection(parser, "main, or a narrow token's own")
    add_agent(parser, default="assistant")
    parser.add_argument(
        "--no-start", action="store_true", help="do not start the local server when none is up"
    )
    parser.add_argument(
        "--connected", metavar="ASSISTANT", help="be what `sayso connect` set up in this project"
    )
    parser.add_argument(
        "--print-config",
        action="store_true",
        help="print the JSON to paste into any MCP client, and exit",
    )


def run(args: argparse.Namespace) -> int:
    if args.connected:
        asyncio.run(_serve(_connected(args.connected)))
        return 0
    locator, engagement = locator_from(args), engagement_from(args)
    if args.print_config:
        _print_config(args, locator)
        return 0
    clients = AgentClients(
        args.agent, engagement, locator, narrow=args.narrow, starts_server=not args.no_start
    )
    asyncio.run(_serve(lambda: clients))
    return 0


def _connected(assistant: str) -> Callable[[], AgentClients]:
    """Reads the connection for each call, so that connecting again needs no restart."""
    project, clients_of = Project.find(), cache(AgentClients.of)

    def current() -> AgentClients:
        if connection := project.connections().get(assistant):
            return clients_of(connection, starts_server=True)
        raise SaysoError(
            f"{project.folder} is not connected: the user can run `sayso connect {assistant}` there"
        )

    return current


async def _serve(clients: Callable[[], AgentClients]) -> None:
    # Imported here: the SDK is slow to load, and --help and --print-config do without it.
    from sayso.assistants.server import build_server

    async def client_for(_request: object) -> Client:
        return await clients()()

    with suppress(SaysoError):
        clients().start_server()
    await build_server(client_for).run_stdio_async()


def _print_config(args: argparse.Namespace, locator: Locator) -> None:
    options = ["--agent", args.agent, "--engagement", args.engagement or "main"]
    options += ["--data-dir", str(locator.data_dir)]
    options += ["--narrow"] * args.narrow + ["--no-start"] * args.no_start
    environment = {"SAYSO_URL": locator.url} if locator.url else {}
    is_locked = False
    with suppress(Unreachable):
        is_locked = locator.needs_passphrase
    if locator.url or is_locked:
        # The token at hand may be a person's, which does not belong in an assistant's settings.
        environment["SAYSO_TOKEN"] = "AGENT_TOKEN"
        print(
            "Replace AGENT_TOKEN with what `sayso token create OPERATOR --agent NAME` prints.",
            file=sys.stderr,
        )
    entry = server_entry(*options, environment=environment)
    print(json.dumps({"mcpServers": {"sayso": entry}}, indent=2))
