"""Locks the data folder, for the commands that leave a token with an assistant."""

import sys

from sayso.client.contact import Locator
from sayso.client.passphrase import has_terminal
from sayso.client.unlocking import call, unlock


def owner_token(locator: Locator, passphrase: str | None = None) -> str:
    """Has the owner choose the passphrase or give it, and leaves the folder locked.

    A token that was given stands in for the passphrase. Another machine's server is not locked.
    """
    if locator.is_local:
        url = locator.address()
        can_choose = passphrase is not None or has_terminal()
        if not locator.token or (
            can_choose and not call("GET", f"{url}/v1/sign-in")["has_passphrase"]
        ):
            unlocked = unlock(url, locator.data_dir, passphrase)
            return locator.token or unlocked
        lock_folder(locator)
    return locator.token


def lock_folder(locator: Locator) -> None:
    """Asks nothing. The passphrase is chosen at the next command in a terminal."""
    if locator.is_local and (token := locator.resting_token()):
        call("POST", f"{locator.address()}/v1/lock", token)


def read_passphrase() -> str:
    return sys.stdin.buffer.readline(4096).decode(errors="replace").strip()
