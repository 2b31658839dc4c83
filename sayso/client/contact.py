"""Finds the server, and the token to show it."""

import ipaddress
import json
import os
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from sayso import paths
from sayso.client.errors import Unreachable
from sayso.client.unlocking import unlock, unlocked_token
from sayso.errors import SaysoError


@dataclass(frozen=True)
class Contact:
    url: str
    token: str = field(repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


class Locator:
    """Arguments first, then the environment, then the contact file that `sayso serve` writes."""

    def __init__(self, url: str | None, token: str | None, data_dir: Path | None) -> None:
        url = url or os.environ.get("SAYSO_URL")
        self.url = _checked_url(url) if url else None
        self.token = (token or os.environ.get("SAYSO_TOKEN", "")).strip()
        self.data_dir = data_folder(data_dir)
        # The local server's token is never shown to another server.
        if self.url and not self.token:
            raise SaysoError("a server's URL needs a token too: set SAYSO_TOKEN")
        if not (self.token.isascii() and self.token.isprintable()):
            raise SaysoError("the token holds characters that no token has: check SAYSO_TOKEN")

    def find(self) -> Contact:
        """Every client gets its token here. In a locked folder that takes the passphrase."""
        url = self.address()
        try:
            return Contact(url, self._token_at_hand() or unlock(url, self.data_dir))
        except Unreachable:
            raise self.unreachable() from None

    def address(self) -> str:
        return self.url or self._local().url

    def resting_token(self) -> str:
        """The owner's token in the contact file. Empty once the folder is locked."""
        return self._local().token

    @property
    def needs_passphrase(self) -> bool:
        return not self._token_at_hand()

    @property
    def is_local(self) -> bool:
        """Whether the server is the one on the data folder."""
        try:
            return self.url is None or urlsplit(self._local().url).port == self._loopback_port()
        except SaysoError:
            return False

    def _loopback_port(self) -> int | None:
        return None if self.may_use_proxy else urlsplit(self.address()).port

    def _token_at_hand(self) -> str | None:
        return self.token or self.resting_token() or unlocked_token(self.data_dir)

    def _local(self) -> Contact:
        """Reads the contact file afresh, since a restarted server may have another port."""
        file = paths.contact_file(self.data_dir)
        try:
            local = json.loads(file.read_bytes())
            return Contact(local["url"].rstrip("/"), local["token"] or "")
        except PermissionError:
            raise SaysoError(
                f"{file} belongs to another user: set SAYSO_URL and SAYSO_TOKEN"
            ) from None
        except (OSError, ValueError, KeyError, TypeError):
            raise self.unreachable() from None

    def unreachable(self, cause: str = "") -> Unreachable:
        if self.url:
            return Unreachable(
                f"no answer from {self.url} ({cause}): check the address, "
                "and that `sayso serve` is running there"
            )
        command = ["sayso", "serve"]
        if self.data_dir != paths.default_data_dir():
            command += ["--data-dir", str(self.data_dir)]
        return Unreachable(f"no server is running: start one with `{shlex.join(command)}`")

    @property
    def may_use_proxy(self) -> bool:
        """A proxy cannot reach this machine's loopback, and would be shown the token."""
        if self.url is None:
            return False
        host = (urlsplit(self.url).hostname or "").rstrip(".")
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host != "localhost" and not host.endswith(".localhost")
        address = getattr(address, "ipv4_mapped", None) or address
        return not (address.is_loopback or address.is_unspecified)


def data_folder(given: Path | None) -> Path:
    return Path(given or os.environ.get("SAYSO_DATA_DIR") or paths.default_data_dir()).absolute()


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        plain = parts.port != 0 and not (parts.query or parts.fragment or parts.username)
        if plain and parts.scheme in ("http", "https") and parts.hostname:
            return parts.geturl().rstrip("/")
    except ValueError:
        pass
    # The URL is not repeated: a sign-in link pasted by mistake holds a secret.
    raise SaysoError("the server's URL should look like http://127.0.0.1:8470: check SAYSO_URL")
