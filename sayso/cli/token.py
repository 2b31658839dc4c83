"""sayso token: create, list and revoke."""

import argparse

from asyncpg import Record

from sayso.cli.database import database
from sayso.cli.options import add_data_dir, settings_from, valid_name
from sayso.cli.stoppable import run_stoppable
from sayso.errors import SaysoError
from sayso.store import tokens


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    create = actions.add_parser("create", help="print a new token; it is not shown again")
    whose = create.add_mutually_exclusive_group(required=True)
    whose.add_argument("operator", type=valid_name, nargs="?", metavar="OPERATOR")
    whose.add_argument(
        "--admin", action="store_true", help="makes tokens and links, and erases operators"
    )
    create.add_argument("--agent", type=valid_name, metavar="NAME", help="a token for a program")
    create.add_argument(
        "--only", type=valid_name, metavar="ENGAGEMENT", help="narrow an agent's token to this one"
    )
    listing = actions.add_parser("list", help="list the tokens by id")
    revoke = actions.add_parser("revoke", help="end a token, and close its sockets")
    revoke.add_argument("id", metavar="ID", help="as `sayso token list` shows it")
    for action, work in ((create, _create), (listing, _list), (revoke, _revoke)):
        add_data_dir(action)
        action.set_defaults(work=work)


def run(args: argparse.Namespace) -> int:
    run_stoppable(args.work(args))
    return 0


async def _create(args: argparse.Namespace) -> None:
    if args.admin and (args.agent or args.only):
        raise SaysoError("an administrator's token takes neither --agent nor --only")
    if args.only and not args.agent:
        raise SaysoError("--only narrows an agent's token; name the agent with --agent")
    async with database(settings_from(args), create=True) as pool:
        if args.admin:
            print(await tokens.create(pool, "", purpose="admin"))
        else:
            print(await tokens.create(pool, args.operator, args.agent, only=args.only))


async def _list(args: argparse.Namespace) -> None:
    async with database(settings_from(args)) as pool:
        rows = await tokens.listing(pool)
    print(f"{'ID':<14}{'CREATED (UTC)':<18}{'STATE':<7}WHO")
    for row in rows:
        state = "live" if row["live"] else "ended"
        created = f"{row['created_at']:%Y-%m-%d %H:%M}"
        print(f"{row['id']:<14}{created:<18}{state:<7}{_holder(row)}")


def _holder(row: Record) -> str:
    if row["purpose"] == "admin":
        return "(administrator)"
    role = f"agent {row['agent']}" if row["agent"] else row["purpose"].replace("api", "human")
    only = f", only {row['only_engagement']}" if row["only_engagement"] else ""
    return f"{row['operator']} ({role}{only})"


async def _revoke(args: argparse.Namespace) -> None:
    async with database(settings_from(args)) as pool:
        if not await tokens.revoke(pool, args.id):
            raise SaysoError("no token has that id; `sayso token list` shows them")
    print(f"Token {args.id} is revoked.")
