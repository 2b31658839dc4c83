"""Finds the subcommand and runs it. Only its module is imported, so that each starts quickly.

A subcommand's module has `configure(parser)` and `run(args) -> int`.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from sayso.cli.plain_text import inert
from sayso.errors import SaysoError

COMMANDS = {
    "serve": ("serve", "run every worker and the bridge"),
    "stop": ("stop", "stop a server that runs in the background"),
    "chat": ("chat", "talk in the terminal"),
    "say": ("say", "send one turn and print the reply"),
    "open": ("open_page", "make a new sign-in link for the chat page"),
    "import": ("import_file", "hold the notes in a file, a folder or a ZIP"),
    "export": ("export", "write notes out as JSONL, Markdown or CSV"),
    "sync": ("sync", "keep AGENTS.md or CLAUDE.md in step with the notes"),
    "erase": ("erase", "remove words from the record for good"),
    "mcp": ("mcp", "serve MCP over stdio, as an agent"),
    "connect": ("connect", "add Sayso to an assistant's configuration"),
    "context": ("context", "print what an assistant should know at its start"),
    "hook": ("hook", "what an assistant runs at its start and for each prompt"),
    "share": ("share", "invite people to an engagement, or join one"),
    "token": ("token", "create, list and revoke tokens"),
    "audit": ("audit", "verify, replay and trace the record"),
    "status": ("status", "show backlog, workers and dead letters"),
    "dead-letters": ("dead_letters", "list the messages that could not be handled"),
    "worker": ("worker", "run one role alone"),
    "db": ("db", "reach the private PostgreSQL"),
    "backup": ("backup", "write the private database to a file"),
    "restore": ("restore", "fill an empty data folder from a backup"),
    "eval": ("evaluate", "score the classifier on labelled turns"),
}


def main(argv: Sequence[str] | None = None) -> int:
    # numpy's threads would spin on every core after each of our small products.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="sayso", description="Memory that keeps nothing without your say-so."
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = _load(module_name)
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return int(args.run(args))
    except SaysoError as error:
        print(f"sayso: {inert(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left (`| head`). Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _load(name: str) -> ModuleType:
    # What imports make lives until the end, so collecting it now, or at exit, is time lost.
    gc.disable()
    try:
        return import_module(f"sayso.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()
