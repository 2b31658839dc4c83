"""Options that several subcommands share."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.errors import SaysoError

if TYPE_CHECKING:
    from sayso.settings import Settings


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, metavar="D", help="the data folder")


def add_address(parser: argparse.ArgumentParser, port_help: str = "default: 8470") -> None:
    parser.add_argument("--host", metavar="H", help="default: 127.0.0.1, this machine alone")
    parser.add_argument("--port", type=int, metavar="P", help=port_help)


def settings_from(args: argparse.Namespace) -> Settings:
    """The environment's settings, overridden by the flags of the same name."""
    # Imported here: the commands that only talk to a server start quicker without them.
    from pydantic import ValidationError

    from sayso.settings import Settings

    given = {name: getattr(args, name, None) for name in ("data_dir", "host", "port")}
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise SaysoError(f"SAYSO_{str(first['loc'][0]).upper()}: {first['msg']}") from None
