"""`sayso share`: invite people to an engagement, set their roles, join and leave."""

import argparse
import asyncio
import os
import shlex
import sys

from sayso.cli.connection import add_connection, client_from
from sayso.cli.options import whole_number
from sayso.cli.plain_text import one_line
from sayso.client import Client, SaysoError
from sayso.client.contact import Locator
from sayso.client.lock import read_passphrase
from sayso.client.models import Exposed
from sayso.client.passphrase import ask, has_terminal
from sayso.schemas.members import as_others_say

ROLES = {
    "reader": "read and ask",
    "contributor": "read, ask and propose",
    "editor": "read, ask, propose and decide",
}
DAY = 24 * 3600
NO_TOKEN = "none"
"""For the routes that need none. The user's own goes to no server that a link names."""


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    made = {}
    for name, work, summary in (
        ("list", _list, "list the members"),
        ("invite", _invite, "print a link that lets one person in"),
        ("withdraw", _withdraw, "end the open invitations"),
        ("role", _role, "change a member's role"),
        ("remove", _remove, "remove a member; what they wrote stays"),
        ("leave", _leave, "leave another person's engagement"),
        ("join", _join, "accept an invitation"),
        ("sign-in", _sign_in, "print a token for SAYSO_TOKEN, which lasts a week"),
    ):
        made[name] = actions.add_parser(name, help=summary, description=summary)
        made[name].set_defaults(work=work)
        add_connection(made[name])
    made["invite"].add_argument("--role", choices=ROLES, required=True)
    days = whole_number(1, 90, "1 to 90 days")
    made["invite"].add_argument("--days", type=days, default=7, help="until it expires (7)")
    made["invite"].add_argument("--yes", action="store_true", help="do not ask first")
    for name in ("role", "remove", "sign-in"):
        made[name].add_argument("name", metavar="NAME")
    made["role"].add_argument("role", choices=ROLES)
    made["join"].add_argument("link", metavar="LINK")
    made["join"].add_argument("--name", help="join as a new person, and not as SAYSO_TOKEN's")
    for name in ("join", "sign-in"):
        made[name].add_argument(
            "--passphrase-stdin", action="store_true", help="read it from standard input"
        )


def run(args: argparse.Namespace) -> int:
    asyncio.run(args.work(args))
    return 0


async def _list(args: argparse.Namespace) -> None:
    async with client_from(args) as client:
        found = await client.members()
    for member in found.members:
        since = f" (since {member.joined_at.astimezone():%Y-%m-%d})" if member.joined_at else ""
        print(f"{member.role:<13}{one_line(member.operator)}{since}")
    if found.invitations:
        print(f"Open invitations: {found.invitations}")


async def _invite(args: argparse.Namespace) -> None:
    async with client_from(args) as client:
        exposes = (await client.members()).exposes
        _tell(f"Whoever opens the link can {ROLES[args.role]} in “{client.engagement}”.")
        _tell(_exposure(exposes))
        if sys.stdin.isatty() and not args.yes:
            print("Make the link? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise SaysoError("no invitation was made")
        invite = await client.invite(args.role, expires_in=args.days * DAY)
    print(invite.url)
    _tell(f"It works once, until {invite.expires_at.astimezone():%Y-%m-%d %H:%M}.")
    if not Locator(_server_of(invite.url), NO_TOKEN, args.data_dir).may_use_proxy:
        _tell(
            "Only this machine can open it. See docs/operating.md for a server that others reach."
        )


def _exposure(exposes: Exposed) -> str:
    counts = f"{exposes.saved} saved, {exposes.held} held and {exposes.retracted} retracted"
    private = [
        f"{count} {kind}"
        for count, kind in ((exposes.secret, "secret"), (exposes.about_me, "about you"))
        if count
    ]
    among = f" Among them: {' and '.join(private)}." if private else ""
    return f"They will see its notes, with every version: {counts}.{among}"


async def _withdraw(args: argparse.Namespace) -> None:
    async with client_from(args) as client:
        await client.withdraw_invites()
    print("No invitation is open.")


async def _role(args: argparse.Namespace) -> None:
    async with client_from(args) as client:
        await client.set_role(args.name, args.role)
    print(one_line(f"{args.name} can now {ROLES[args.role]}."))


async def _remove(args: argparse.Namespace) -> None:
    async with client_from(args) as client:
        await client.remove_member(args.name)
    print(one_line(f"{args.name} is no longer a member. What they wrote stays."))


async def _leave(args: argparse.Namespace) -> None:
    async with client_from(args) as client:
        await client.leave()
    print(one_line(f"You have left “{client.engagement}”. What you wrote stays."))


async def _join(args: argparse.Namespace) -> None:
    is_new = bool(args.name or not os.environ.get("SAYSO_TOKEN"))
    if is_new and not args.name:
        raise SaysoError("choose your name with --name, or set SAYSO_TOKEN if you have a sign-in")
    async with Client(_server_of(args.link), NO_TOKEN) if is_new else client_from(args) as client:
        invitation = await client.invitation(args.link)
        owner = as_others_say(invitation.owner)
        _tell(f"You are invited to “{invitation.title}” as {invitation.role}, by {owner}.")
        passphrase = _passphrase(args, new=True) if is_new else None
        name = await client.join(args.link, name=args.name, passphrase=passphrase)
    chat = shlex.join(["sayso", "chat", "--engagement", name])
    print(one_line(f"You have joined “{name}”. Use the page at {client.url} or a terminal:"))
    if is_new:
        print(one_line(f"  export SAYSO_URL={shlex.quote(client.url)}"))
        chat = f"SAYSO_TOKEN=$(sayso share sign-in {shlex.quote(args.name)}) {chat}"
    print(f"  {one_line(chat)}")


async def _sign_in(args: argparse.Namespace) -> None:
    body = {"name": args.name, "passphrase": _passphrase(args, new=False)}
    async with Client(token=NO_TOKEN, data_dir=args.data_dir, patience=10) as client:
        print((await client.request("POST", "/v1/unlock", json=body))["token"])


def _passphrase(args: argparse.Namespace, *, new: bool) -> str:
    if args.passphrase_stdin:
        return read_passphrase()
    if not has_terminal():
        raise SaysoError("there is no terminal to ask for the passphrase: use --passphrase-stdin")
    return ask(new=new)


def _server_of(link: str) -> str:
    address, _, fragment = link.strip().partition("#")
    if not (address.startswith(("http://", "https://")) and "invite=" in fragment):
        raise SaysoError("give the invitation's whole link, in quotes: it ends in #invite=CODE")
    return address


def _tell(text: str) -> None:
    """Standard output is kept for the link or the token."""
    print(one_line(text), file=sys.stderr)
