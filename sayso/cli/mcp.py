"""`sayso mcp`: serve MCP over stdio, as an agent."""

import argparse
import json
import sys

from sayso.cli.connection import add_connection
from sayso.client.contact import Locator
from sayso.mcp.agent_token import AgentClients


def configure(parser: argparse.ArgumentParser) -> None:
    add_connection(parser)
    parser.add_argument(
        "--agent",
        default="assistant",
        metavar="NAME",
        help="the name that proposals are marked with (default: assistant)",
    )
    parser.add_argument(
        "--print-config",
        action="store_true",
        help="print the JSON to paste into an MCP client, and exit",
    )


def run(args: argparse.Namespace) -> int:
    if args.print_config:
        _print_config(args)
        return 0
    clients = AgentClients(args.agent, args.engagement, args.data_dir)
    # Imported here: the SDK is slow to load, and --help and --print-config do without it.
    from sayso.mcp.server import build_server

    build_server(clients).run("stdio")
    return 0


def _print_config(args: argparse.Namespace) -> None:
    """Spells everything out, since MCP clients start a server without the shell's environment."""
    locator = Locator(None, None, args.data_dir)
    options = ["--agent", args.agent, "--engagement", args.engagement]
    server: dict[str, object] = {
        "command": sys.executable,
        # -P: a folder named sayso, wherever the client starts this, is not the package.
        "args": ["-P", "-m", "sayso", "mcp", *options, "--data-dir", str(locator.data_dir)],
    }
    if locator.url:
        # The token at hand may be a person's, which does not belong in an assistant's settings.
        server["env"] = {"SAYSO_URL": locator.url, "SAYSO_TOKEN": "AGENT_TOKEN"}
        print(
            "Replace AGENT_TOKEN with what `sayso token create OPERATOR --agent NAME` "
            "prints on the server.",
            file=sys.stderr,
        )
    print(json.dumps({"mcpServers": {"sayso": server}}, indent=2))
