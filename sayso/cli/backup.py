"""`sayso backup FILE`"""

import argparse
from pathlib import Path

from sayso.cli.options import add_data_dir, settings_from
from sayso.cli.stoppable import run_stoppable
from sayso.servers.archive import back_up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="where to write the backup")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    run_stoppable(back_up(settings_from(args), args.file, replace=args.force))
    print(f"Backed up to {args.file} ({args.file.stat().st_size:,} bytes).")
    return 0
