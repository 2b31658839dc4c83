"""The options of the subcommands that talk to a running server."""

import argparse
from pathlib import Path
from typing import cast

from sayso.assistants.project import Project
from sayso.cli.options import add_data_dir
from sayso.client import Client, SaysoError
from sayso.client.contact import Locator, data_folder


def add_connection(parser: argparse.ArgumentParser, unless_named: str | None = None) -> None:
    """With `unless_named`, which tells what the command does then, the engagement may be None."""
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--engagement",
        default=None if unless_named else "main",
        metavar="NAME",
        help=f"the conversation (default: {unless_named or 'main'})",
    )
    which.add_argument("--project", action="store_true", help="this project's own conversation")
    add_data_dir(parser)
    parser.epilog = "Uses the local server, unless SAYSO_URL and SAYSO_TOKEN name another."


def engagement_from(args: argparse.Namespace) -> str | None:
    """Also sets `args.engagement`, which `--project` leaves open until the data folder is known."""
    if args.project:
        try:
            args.engagement = Project.find().engagement(data_folder(args.data_dir))
        except OSError as error:
            raise SaysoError(f"{error.filename}: {error.strerror}") from None
    return cast("str | None", args.engagement)


def add_agent(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--agent",
        default=default,
        metavar="NAME",
        help="act as this agent" + (f" (default: {default})" if default else ""),
    )
    parser.add_argument(
        "--narrow", action="store_true", help="give the agent a token for this engagement alone"
    )
    parser.add_argument(
        "--token-file", type=Path, metavar="FILE", help="holds the token, in place of SAYSO_TOKEN"
    )


def locator_from(args: argparse.Namespace) -> Locator:
    try:
        token = args.token_file.read_text(errors="replace") if args.token_file else None
    except OSError as error:
        raise SaysoError(f"{args.token_file}: {error.strerror}") from None
    return Locator(None, token, args.data_dir)


def client_from(args: argparse.Namespace, client_id: str | None = None) -> Client:
    engagement_from(args)
    return Client(engagement=args.engagement, data_dir=args.data_dir, client_id=client_id)
