"""`sayso connect`: give an assistant this project's memory, and add Sayso to its configuration."""

import argparse
import asyncio
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from rich.prompt import Confirm
from rich.text import Text

from sayso.assistants import earlier
from sayso.assistants.agent_token import holder_of
from sayso.assistants.configs import Setup, server_entry
from sayso.assistants.project import Connection, Project, is_claimed
from sayso.cli.connection import add_connection
from sayso.cli.plain_text import inert
from sayso.client import Client, SaysoError
from sayso.client.assisting import ASK_HERE, notes_are_allowed, notes_in
from sayso.client.contact import Locator
from sayso.client.local_server import ensure_running
from sayso.client.lock import owner_token, read_passphrase
from sayso.client.names import engagement_path, same_name
from sayso.replacing import replacing

DESKTOP = "claude-desktop"
HAVE_HOOKS = ("claude-code", "cursor", "codex")
NEXT_STEPS = {
    "claude-code": "Start Claude Code in this project. Its own auto memory keeps notes without "
    "asking you, and bypasses Sayso: /memory turns that off.",
    DESKTOP: "Quit Claude Desktop and open it again. Claude's own memory bypasses Sayso: "
    "its settings turn that off.",
    "cursor": "Turn sayso on in Cursor's MCP settings. Cursor's own memories, if they are on, "
    "bypass Sayso.",
    "vscode": "Start sayso from “MCP: List Servers” in VS Code. Copilot's own memory, if it is on, "
    "bypasses Sayso.",
    "codex": "Start Codex in this project, trust it, and approve Sayso's hooks in /hooks. "
    "Codex's own memories, if they are on, bypass Sayso.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assistant", choices=NEXT_STEPS)
    parser.add_argument(
        "--print", action="store_true", help="show what would be added, and change nothing"
    )
    parser.add_argument(
        "--agent", metavar="NAME", help="what its proposals are marked with (default: its name)"
    )
    parser.add_argument(
        "--passphrase-stdin",
        action="store_true",
        help="read the passphrase from standard input, and ask nothing",
    )
    parser.add_argument("--allow-notes", action="store_true", help="let it propose notes")
    parser.add_argument(
        "--capture",
        action=argparse.BooleanOptionalAction,
        help="hold the lasting facts that you type to it, as drafts; this allows notes",
    )
    parser.add_argument(
        "--no-files", action="store_true", help="write no configuration: you add it from --print"
    )
    add_connection(parser, "the project's; main for claude-desktop")


def run(args: argparse.Namespace) -> int:
    if args.engagement is not None:
        engagement_path(args.engagement)
    if args.capture and args.assistant not in HAVE_HOOKS:
        raise SaysoError(f"--capture needs a prompt hook, which {args.assistant} lacks")
    locator = Locator(None, None, args.data_dir)
    connecting = _Connecting(args, locator, Project.find(), args.agent or args.assistant)
    try:
        if args.print:
            for path, text in connecting.setup(bool(args.capture), keeping=False).texts().items():
                print(f"Add to {path}:", file=sys.stderr, flush=True)
                print(text, end="", flush=True)
            print("Then run this again with --no-files, for its token.", file=sys.stderr)
            return 0
        # A file that cannot be edited stops this before anything has changed.
        connecting.setup(False, keeping=not args.no_files).texts()
        passphrase = read_passphrase() if args.passphrase_stdin else None
        asyncio.run(ensure_running(locator, as_owner=True))
        token = owner_token(locator, passphrase)
        asyncio.run(connecting.connect(token))
    except OSError as error:
        raise SaysoError(f"{error.filename}: {error.strerror}") from None
    except EOFError:
        raise SaysoError("no answer was given, and nothing was connected") from None
    return 0


@dataclass
class _Connecting:
    args: argparse.Namespace
    locator: Locator
    project: Project
    agent: str

    @property
    def may_ask(self) -> bool:
        return sys.stdin.isatty() and not self.args.passphrase_stdin

    def ask(self, question: str, *, default: bool, unasked: bool = False) -> bool:
        return Confirm.ask(Text(inert(question)), default=default) if self.may_ask else unasked

    def client(self, token: str, engagement: str = "main") -> Client:
        locator = self.locator
        return Client(locator.url, token, engagement=engagement, data_dir=locator.data_dir)

    def setup(self, capture: bool, token: str = "AGENT_TOKEN", *, keeping: bool) -> Setup:
        # Claude Desktop has no project, so its token stands in its own private settings.
        url, data_dir = self.locator.url, self.locator.data_dir
        environment = {"SAYSO_TOKEN": token, **({"SAYSO_URL": url} if url else {})}
        entry = server_entry(f"--data-dir={data_dir}", environment=environment)
        return Setup(self.args.assistant, self.project, data_dir, capture, entry, keeping)

    async def connect(self, token: str) -> None:
        args, project = self.args, self.project
        engagement = await self._choose(token)
        former = project.connections().get(args.assistant)
        async with self.client(token, engagement) as owner:
            listed = (await owner.request("GET", "/v1/engagements"))["engagements"]
            role = next((it["role"] for it in listed if same_name(it["name"], engagement)), "owner")
            allow = allowed = role != "reader" and await notes_are_allowed(owner)
            if role == "owner" and not allowed:
                question = f"May {self.agent} propose notes? Each waits until you save it."
                allow = args.allow_notes or args.capture or self.ask(question, default=True)
            capture = args.capture
            if capture is None and allow and args.assistant in HAVE_HOOKS:
                capture = self.ask(
                    "Also hold the lasting facts that you type to it, as drafts? "
                    "Nothing else that you type is kept.",
                    default=former.capture if former else True,
                    unasked=bool(former and former.capture),
                )
            if allow and not allowed:
                await _allow_notes(owner)
            if args.assistant == DESKTOP:
                setup = await self._connect_desktop(owner)
            else:
                setup = await self._connect_project(owner, bool(capture))
            count = await _count(owner)
        for path in setup.stale:
            print(inert(f"{path} is shared, and has an earlier sayso entry: take that out."))
        print(inert(f"{self.agent} reads “{engagement}” ({count}), and what applies everywhere."))
        if allow:
            print(f"What it proposes waits in Review: {self.locator.address()}")
        elif role == "reader":
            print("It cannot propose notes, since you are a reader here.")
        elif role != "owner":
            print(f"It can propose notes once the owner says “{ASK_HERE}” there, and commits it.")
        else:
            print("It cannot propose notes. To allow that, connect again with --allow-notes.")
        if capture:
            print("Lasting facts that you type to it wait there too. --no-capture ends that.")
        print(NEXT_STEPS[args.assistant])

    async def _choose(self, token: str) -> str:
        """The project's own engagement. One that was made elsewhere takes the owner's yes."""
        project, data_dir, named = self.project, self.locator.data_dir, self.args.engagement
        async with self.client(token) as owner:
            listed = (await owner.request("GET", "/v1/engagements"))["engagements"]
            tokens = (await owner.request("GET", "/v1/tokens"))["tokens"]
        # An engagement answers to its title too, unless that is another's name.
        names = {it["title"]: it["name"] for it in listed if it["title"]}
        names |= {it["name"]: it["name"] for it in listed}
        named = names.get(named, named)
        if self.args.assistant == DESKTOP:
            return str(named or "main")
        existing = [*names, *(it["only"] for it in tokens if it["only"])]
        recorded, former = project.recorded(), project.earlier_engagement()
        recorded = names.get(recorded, recorded)
        name = named or recorded or former or project.plain_name
        name = str(names.get(name, name))
        if name == recorded and project.connections():
            return name
        if not recorded and name == former and project.may_keep(name, data_dir):
            return name
        in_use = name == "main" or any(same_name(name, other) for other in existing)
        if not in_use and (name == recorded or not is_claimed(name, data_dir)):
            return name
        own = project.free_name(data_dir, *existing)
        if name == "main" and name not in (named, former):
            return own
        async with self.client(token, name) as owner:
            told = f"“{name}” ({await _count(owner)}) may have been made elsewhere."
        if name == former and not recorded:
            told += " This project shared it with another, or with your own notes."
        meant = name in (named, recorded)
        question = f"{told} Let {self.agent} read it? If not, this project gets “{own}”."
        if self.ask(question, default=meant, unasked=meant):
            return name
        if not self.may_ask:
            print(inert(f"{told} To use it here, connect again with --engagement."))
        return own

    async def _connect_project(self, owner: Client, capture: bool) -> Setup:
        project, url, data_dir = self.project, self.locator.url, self.locator.data_dir
        setup = self.setup(capture, keeping=not self.args.no_files)
        texts = setup.texts()
        kept = project.connections()
        operator = (await owner.request("GET", "/v1/me"))["operator"]
        for assistant, agent, engagement in project.earlier_launches():
            file = earlier.token_file(data_dir, url, None if url else operator, agent, engagement)
            is_its_own = engagement == project.recorded() or not is_claimed(engagement, data_dir)
            if file.exists() and is_its_own:
                token = file.read_text().strip()
                kept.setdefault(assistant, Connection(agent, token, str(data_dir), url))
                file.unlink()
        wanted = Connection(self.agent, "", str(data_dir), url, capture, setup.user_hooks)
        former = kept.get(self.args.assistant)
        if former and (former.data_dir, former.url) == (wanted.data_dir, url):
            wanted = replace(wanted, token=former.token)
        # All of a project's assistants read its engagement, and no more.
        for assistant, connection in (kept | {self.args.assistant: wanted}).items():
            if (connection.data_dir, connection.url) == (wanted.data_dir, url):
                token = await self._narrow(owner, connection, renew=connection is wanted)
                project.connect(assistant, replace(connection, token=token))
        project.record(owner.engagement, data_dir)
        self._write(texts)
        return setup

    async def _narrow(self, owner: Client, connection: Connection, *, renew: bool) -> str:
        """Its token if that fits, or else a new one. A revoked one is renewed only on request."""
        me = None
        if connection.token:
            async with self.client(connection.token) as agent:
                me = await holder_of(agent)
        if me is None and not renew:
            return connection.token
        if me:
            if me["agent"] == connection.agent and same_name(me["only"] or "", owner.engagement):
                return connection.token
            await owner.request("DELETE", f"/v1/tokens/{connection.token.split('_')[1]}")
        return await _new_token(owner, connection.agent)

    async def _connect_desktop(self, owner: Client) -> Setup:
        former = (await owner.request("GET", "/v1/tokens"))["tokens"]
        token = await _new_token(owner, self.agent)
        setup = self.setup(False, token, keeping=not self.args.no_files)
        self._write(setup.texts())
        if self.args.no_files:
            print(f"Its AGENT_TOKEN is {token}")
        for it in former:
            if it["agent"] == self.agent == DESKTOP:
                await owner.request("DELETE", f"/v1/tokens/{it['id']}")
        return setup

    def _write(self, texts: dict[Path, str]) -> None:
        for path, text in () if self.args.no_files else texts.items():
            if not text:
                path.unlink()
                continue
            # What is left in a file that Sayso has withdrawn from is the owner's to commit.
            if "sayso" in text.lower() or str(self.locator.data_dir) in text:
                for folder in {self.project.folder, self.project.main_checkout}:
                    Project(folder, self.project.git_dir).exclude(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, keep_mode=self.args.assistant != DESKTOP) as file:
                file.write(text.encode(errors="backslashreplace"))
            print(inert(f"Wrote {path}"))


async def _new_token(owner: Client, agent: str) -> str:
    wanted = {"agent": agent, "only": owner.engagement}
    return str((await owner.request("POST", "/v1/tokens", json=wanted))["token"])


async def _allow_notes(owner: Client) -> None:
    await owner.say(ASK_HERE)
    async for card in owner.assertions(state="held", kind="grant"):
        if card.content == ASK_HERE:
            await owner.commit(card)
            break
    if not await notes_are_allowed(owner):
        raise SaysoError(f"the grant was not saved: say “{ASK_HERE}” in Sayso, and commit it")


async def _count(owner: Client) -> str:
    count = sum([not note.secret async for note in notes_in(owner, "committed")])
    return f"{count} saved note{'s' * (count != 1)}"
