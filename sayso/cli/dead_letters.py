"""sayso dead-letters: the entries that no worker could handle, newest first."""

import argparse
import base64
import json
from collections.abc import Sequence

from asyncpg import Record

from sayso.cli.database import database
from sayso.cli.options import add_data_dir, settings_from
from sayso.cli.plain_text import one_line
from sayso.cli.stoppable import run_stoppable

EXCERPT_CHARS = 200

_NEWEST = """
SELECT d.id, d.created_at, d.stream, d.reason, e.operator, e.name AS engagement, d.seq, t.turn_id,
       d.body
FROM dead_letters d
LEFT JOIN engagements e ON e.id = d.engagement_id
LEFT JOIN turns t ON t.engagement_id = d.engagement_id AND t.seq = d.seq
WHERE d.id < coalesce($1::bigint, d.id + 1)
ORDER BY d.id DESC
LIMIT $2
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=_positive, default=50, metavar="N", help="default: 50")
    parser.add_argument("--before", type=_positive, metavar="ID", help="only older ones")
    parser.add_argument("--json", action="store_true", help="a JSON array, with whole bodies")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    rows = run_stoppable(_read(args))
    if args.json:
        print(json.dumps([_as_json(row) for row in rows[: args.limit]]))
    else:
        _show(rows[: args.limit])
        if len(rows) > args.limit:
            print(f"There are older ones: add --before {rows[args.limit - 1]['id']}.")
    return 0


def _positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**62):
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


async def _read(args: argparse.Namespace) -> list[Record]:
    async with database(settings_from(args)) as pool:
        return await pool.fetch(_NEWEST, args.before, args.limit + 1)


def _as_json(row: Record) -> dict[str, object]:
    letter = {**dict(row), "created_at": row["created_at"].isoformat()}
    try:
        return letter | {"body": row["body"].decode()}
    except UnicodeDecodeError:
        return letter | {"body": None, "body_base64": base64.b64encode(row["body"]).decode()}


def _show(rows: Sequence[Record]) -> None:
    if not rows:
        print("No dead letters.")
        return
    print(f"{'ID':<7}{'WHEN (UTC)':<21}{'STREAM':<30}REASON")
    for row in rows:
        when = f"{row['created_at']:%Y-%m-%d %H:%M:%S}"
        print(one_line(f"{row['id']:<7}{when:<21}{row['stream']:<30}{row['reason']}"))
        if row["turn_id"]:
            place = f"{row['operator']}/{row['engagement']}, seq {row['seq']}"
            print(one_line(f"       turn {row['turn_id']} ({place})"))
        body = row["body"].decode(errors="backslashreplace")
        print(one_line(f"       {body[:EXCERPT_CHARS]}{'...' * (len(body) > EXCERPT_CHARS)}"))
