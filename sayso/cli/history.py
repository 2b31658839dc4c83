"""The file of lines typed into `sayso chat`, which must not outlast an erasure."""

import argparse
from contextlib import suppress
from pathlib import Path

from sayso.client.contact import data_folder

NONE_ERASED = "0"


def history_file(args: argparse.Namespace) -> Path:
    return data_folder(args.data_dir) / "chat-history"


def forget(file: Path) -> None:
    """All of it: a line may hold the erased words in any spelling."""
    with suppress(OSError):
        file.unlink()


def forget_if_erased(file: Path, erasures: str) -> None:
    """`erasures` is the server's, and differs once anything is erased, by whatever client."""
    seen = file.with_suffix(".erasures")
    with suppress(OSError):
        if erasures != (seen.read_text(errors="replace") if seen.exists() else NONE_ERASED):
            forget(file)
        file.parent.mkdir(parents=True, exist_ok=True)
        seen.write_text(erasures)
