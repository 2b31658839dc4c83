"""`sayso db url`"""

import argparse

from sayso.cli.options import add_data_dir, settings_from
from sayso.errors import SaysoError
from sayso.servers.servers import running_urls


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    url = actions.add_parser("url", help="print the URL of the running PostgreSQL, for psql")
    url.add_argument("--redis", action="store_true", help="print the URL of Redis instead")
    add_data_dir(url)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    url = settings.redis_url if args.redis else settings.database_url
    if url is None:
        running = running_urls(settings)
        if running is None:
            raise SaysoError(
                f"no servers are running on {settings.data_dir}; "
                "start `sayso serve`, or name the right folder with --data-dir"
            )
        url = running.redis if args.redis else running.database
    print(url)
    return 0
