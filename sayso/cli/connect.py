"""`sayso connect`: add Sayso to an assistant's own configuration."""

import argparse
import asyncio
import shlex
import sys
from pathlib import Path

from sayso.assistants.agent_token import AgentClients, keep
from sayso.assistants.assistants import ASSISTANTS, Launch, configured
from sayso.cli.connection import add_connection, project_engagement, project_folder
from sayso.cli.plain_text import inert
from sayso.cli.replacing import replacing
from sayso.client import SaysoError, Unreachable
from sayso.client.contact import Locator
from sayso.client.names import engagement_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assistant", choices=ASSISTANTS)
    parser.add_argument(
        "--print", action="store_true", help="show what would be added, and change nothing"
    )
    parser.add_argument(
        "--agent", metavar="NAME", help="what its proposals are marked with (default: its name)"
    )
    add_connection(parser, "as --project; main for claude-desktop")


def run(args: argparse.Namespace) -> int:
    assistant = ASSISTANTS[args.assistant]
    agent = args.agent or args.assistant
    engagement = args.engagement or (project_engagement() if assistant.file else "main")
    engagement_path(engagement)
    locator = Locator(None, None, args.data_dir)
    clients = AgentClients(agent, engagement, locator, narrow=True)
    # A project's configuration is often shared, so the token is never in it.
    token_file = clients.file_for(None) if locator.url else None
    options = [f"--agent={agent}", f"--engagement={engagement}", "--narrow"]
    options.append(f"--token-file={token_file}" if token_file else f"--data-dir={locator.data_dir}")
    launch = Launch(options, {"SAYSO_URL": locator.url} if locator.url else {})
    try:
        files = configured(assistant, project_folder(), launch, keeping=not args.print)
        if args.print:
            _print(files, token_file)
            return 0
        _make_token(clients, token_file)
        for path, text in files.items():
            _write(path, text)
    except OSError as error:
        raise SaysoError(f"{error.filename}: {error.strerror}") from None
    say = shlex.join(["sayso", "say", "--engagement", engagement])
    print(inert(f"{agent} can read the engagement “{engagement}”, and what applies everywhere."))
    print(assistant.next_step)
    print("It will ask before it first proposes a note. To allow that now, with Sayso running:")
    print(inert(f'  {say} "You can take notes"\n  {say} "commit it"'))
    return 0


def _print(files: dict[Path, str], token_file: Path | None) -> None:
    for path, text in files.items():
        print(f"Add to {path}:", file=sys.stderr, flush=True)
        print(text, end="", flush=True)
    if token_file:
        print(f"Put an agent's token in {token_file}.", file=sys.stderr)


def _make_token(clients: AgentClients, token_file: Path | None) -> None:
    try:
        token = asyncio.run(clients.token(renew=True))
    except Unreachable:
        if token_file:
            raise
        return  # `sayso mcp` will start the local server, and make the token then.
    if token_file:
        keep(token, token_file)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, keep_mode=True) as file:
        file.write(text.encode())
    print(inert(f"Wrote {path}"))
