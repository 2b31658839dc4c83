"""`sayso sync`: keep a rules file and an engagement in step."""

import argparse
import asyncio
import os
from pathlib import Path

from filelock import FileLock

from sayso.assistants.agent_token import AgentClients
from sayso.assistants.project import Project
from sayso.cli.connection import add_connection, client_from, engagement_from
from sayso.cli.plain_text import one_line
from sayso.client import Client
from sayso.client.contact import data_folder
from sayso.errors import SaysoError
from sayso.replacing import replacing
from sayso.sync.comparing import Edit
from sayso.sync.rules_file import RulesFile, default_path
from sayso.sync.session import Session

MOST_UNASKED = 20
"""To change more saved notes or lines than this at once is more often an accident."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="default: AGENTS.md or CLAUDE.md"
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing; exit with 1 if a sync would"
    )
    parser.add_argument(
        "--force", action="store_true", help=f"even if it undoes more than {MOST_UNASKED} notes"
    )
    parser.add_argument(
        "--as-me", action="store_true", help="use your passphrase, not the assistant's token"
    )
    add_connection(parser, "the project's")


def run(args: argparse.Namespace) -> int:
    project = Project.find()
    args.project = args.engagement is None
    path = args.file or default_path(project)
    if path.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl", ".zip"):
        raise SaysoError(f"{path}: sync takes Markdown; `sayso import` reads other files")
    try:
        project.state.mkdir(mode=0o700, exist_ok=True)
        with FileLock(project.state / "sync.lock"):
            return asyncio.run(_sync(args, project, RulesFile(project, path)))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SaysoError(f"{path}: {error.strerror}") from None


async def _client(args: argparse.Namespace, project: Project) -> Client:
    """Sync decides nothing, so an assistant's token will do, and a Git hook needs no passphrase."""
    is_projects = engagement_from(args) == project.recorded()
    if is_projects and not (args.as_me or os.environ.get("SAYSO_TOKEN")):
        for connection in project.connections().values():
            if args.data_dir is None or Path(connection.data_dir) == data_folder(args.data_dir):
                return await AgentClients.of(connection, starts_server=True)()
    return client_from(args, client_id="sayso-sync")


async def _sync(args: argparse.Namespace, project: Project, file: RulesFile) -> int:
    async with await _client(args, project) as client:
        session = Session(project, file, client)
        edits = await session.compare()
        written = session.rewritten(edits)
        if args.check:
            if edits or written.text != file.text:
                _say(f"{file.name} is out of step. `sayso sync` would do this:")
                _say(*(f"  Propose {_proposal(edit)}" for edit in edits))
                _say(*(f"  {change.as_plan()}" for change in written.changes))
                return 1
            _say(f"{file.name} is in step.")
            return 0
        undone = len(written.removed) + sum(edit.note is not None for edit in edits)
        if undone > MOST_UNASKED and not args.force:
            raise SaysoError(
                f"this would remove or propose to change {undone} of {file.name}'s notes, so "
                "nothing was synced. --check lists them, and --force goes ahead"
            )
        for edit in edits:
            if draft := await session.propose(edit):
                _say(f"Draft {draft.display_number} proposes {_proposal(edit)}")
        if edits:
            written = session.rewritten(await session.compare())
        if written.text != file.text:
            _replace(file, written.text)
        session.record(written)
        _say(*(change.as_done() for change in written.changes))
        if waiting := session.waiting():
            drafts = "1 draft waits" if waiting == 1 else f"{waiting} drafts wait"
            _say(f"Sync saves nothing. {drafts} for review: {client.url}/#view=review")
        else:
            _say(f"{file.name} is in step.")
    return 0


def _replace(file: RulesFile, text: str) -> None:
    is_new = not file.path.exists()
    with replacing(file.path, keep_mode=True) as out:
        out.write(file.encoded(text))
        if file.on_disk() != file.bytes:
            raise SaysoError(f"{file.name} was edited meanwhile, and is left so: sync again")
    if is_new:
        file.path.chmod(0o644)


def _proposal(edit: Edit) -> str:
    entry, note = edit.entry, edit.note
    by = f" (by {edit.author})" if edit.author else ""
    if note is None:
        return f"a new note{by}: {edit.text}"
    if entry is None:
        return f"retracting note {note.display_number}{by}: {note.content}"
    if edit.text == note.content:
        return f"putting note {note.display_number} under {entry.topic}{by}"
    return f"changing note {note.display_number}{by} from “{note.content}” to “{edit.text}”"


def _say(*lines: str) -> None:
    for line in lines:
        print(one_line(line))
