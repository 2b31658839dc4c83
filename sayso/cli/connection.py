"""The options of the subcommands that talk to a running server."""

import argparse

from sayso.cli.options import add_data_dir
from sayso.client import Client


def add_connection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engagement", default="main", metavar="NAME", help="the conversation (default: main)"
    )
    add_data_dir(parser)
    parser.epilog = "Uses the local server, unless SAYSO_URL and SAYSO_TOKEN name another."


def client_from(args: argparse.Namespace, client_id: str | None = None) -> Client:
    return Client(engagement=args.engagement, data_dir=args.data_dir, client_id=client_id)
