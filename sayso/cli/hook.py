"""`sayso hook`: what an assistant runs at its start, and for each prompt.

The prompt hook returns at once, so it imports nothing slow before it has left the assistant.
"""

import argparse
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.cli.plain_text import inert
from sayso.errors import SaysoError
from sayso.schemas import limits

if TYPE_CHECKING:
    from sayso.assistants.project import Connection, Project


def configure(parser: argparse.ArgumentParser) -> None:
    # No word is taken for a flag: argparse's status 2 for an unknown one would block the prompt.
    parser.prefix_chars = "\0"
    parser.add_argument("words", nargs="*")


def run(args: argparse.Namespace) -> int:
    event, assistant, *_ = [word for word in args.words if not word.startswith("-")] + ["", ""]
    is_users = "--user" in args.words
    if event == "start":
        _start(assistant, is_users)
    elif event == "prompt":
        with suppress(Exception):
            _prompt(assistant, is_users)
    else:
        print("usage: sayso hook {start,prompt} ASSISTANT, as `sayso connect` writes it")
    return 0


def _start(assistant: str, is_users: bool) -> None:
    import asyncio

    from sayso.assistants.agent_token import AgentClients
    from sayso.sync.session import already_told

    project, connection = _connected(assistant, _given() if assistant == "cursor" else {})
    if connection is None and not is_users:
        raise SaysoError(
            f"{project.folder} is not connected: run `sayso connect {assistant}` there"
        )
    # The user's hooks run in every project, beside any that the project has.
    if connection is None or connection.user_hooks != is_users:
        return

    async def read() -> str:
        async with await AgentClients.of(connection, starts_server=True)() as client:
            omit = await already_told(project, assistant, client)
            return (await client.context(omit=omit)).text.rstrip("\n")

    text = asyncio.run(read())
    print(json.dumps({"additional_context": text}) if assistant == "cursor" else inert(text))


def _prompt(assistant: str, is_users: bool) -> None:
    if assistant == "cursor":
        print('{"continue": true}', flush=True)
    given = _given()
    if os.fork():
        return
    try:
        # The assistant waits for every process that has its pipes.
        os.setsid()
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        _, connection = _connected(assistant, given)
        if connection and connection.capture and connection.user_hooks == is_users:
            _capture(connection, given["prompt"])
    finally:
        os._exit(0)


def _capture(connection: "Connection", prompt: str) -> None:
    import asyncio

    from sayso.assistants.agent_token import AgentClients
    from sayso.client.names import engagement_path

    async def send() -> None:
        async with await AgentClients.of(connection, starts_server=False)() as client:
            body = {"text": prompt, "source": "the user's own prompt"}
            await client.request("POST", f"{engagement_path(client.engagement)}/capture", json=body)

    if len(prompt) > limits.TEXT_CHARS:
        # A long prompt is a paste, and the person's own words come before it.
        prompt = prompt[: limits.TEXT_CHARS].rpartition("\n")[0]
    asyncio.run(send())


def _given() -> dict[str, Any]:
    """What the assistant passes on standard input."""
    with suppress(ValueError, TypeError):
        return {} if sys.stdin.isatty() else dict(json.loads(sys.stdin.buffer.read()))
    return {}


def _connected(assistant: str, given: dict[str, Any]) -> tuple["Project", "Connection | None"]:
    from sayso.assistants.project import Project

    # Cursor runs the user's hooks in its own folder.
    roots = given.get("workspace_roots")
    project = Project.find(Path(roots[0]) if roots else None)
    return project, project.connections().get(assistant)
