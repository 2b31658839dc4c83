"""Options that several subcommands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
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


def whole_number(least: int, most: int, what: str) -> Callable[[str], int]:
    """An argument's type. `what` describes it in the error."""

    def number(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not {what}")
        return int(text)

    return number


def valid_name(text: str) -> str:
    """An argument's type: the name of an operator, an agent or an engagement."""
    from pydantic import TypeAdapter, ValidationError

    from sayso.schemas.problems import explain
    from sayso.schemas.turns import Name

    try:
        return TypeAdapter[str](Name).validate_python(text)
    except ValidationError as error:
        raise argparse.ArgumentTypeError(explain(error)) from None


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
