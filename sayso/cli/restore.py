"""`sayso restore FILE`"""

import argparse
from pathlib import Path

from sayso.cli.options import add_data_dir, settings_from
from sayso.cli.stoppable import run_stoppable
from sayso.servers.archive import restore


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file from `sayso backup`")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    run_stoppable(restore(settings, args.file))
    print(f"Restored {args.file} into {settings.data_dir}.")
    return 0
