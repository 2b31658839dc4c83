"""Trades the passphrase for the owner's token, which lives only in this process's memory."""

import atexit
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx2

from sayso import paths
from sayso.client.errors import Unreachable, rejection
from sayso.client.passphrase import ask, require_terminal
from sayso.errors import SaysoError

_unlocked: dict[Path, str] = {}


def unlocked_token(data_dir: Path) -> str | None:
    return _unlocked.get(data_dir)


def unlock(url: str, data_dir: Path, passphrase: str | None = None) -> str:
    """Where there is no passphrase yet, this one becomes it, and the folder is locked."""
    new = not call("GET", f"{url}/v1/sign-in")["has_passphrase"]
    if passphrase is None:
        require_terminal(url)
        passphrase = ask(new=new)
    proof = secrets.token_hex(32)
    file = paths.proof_file(data_dir, proof)
    try:
        if new:
            file.touch()
        body = {"passphrase": passphrase, "proof": proof if new else None}
        answer = call("POST", f"{url}/v1/unlock", body=body)
    except OSError as error:
        raise SaysoError(f"cannot write to {data_dir} ({error.strerror})") from None
    finally:
        file.unlink(missing_ok=True)
    token = _unlocked[data_dir] = str(answer["token"])
    atexit.register(_end, f"{url}/v1/tokens/{answer['id']}", token)
    return token


def call(method: str, url: str, token: str | None = None, body: object = None) -> Any:
    """One request to this machine's server. It blocks, as the prompt before it does."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        # The local server speaks plain HTTP, and loading the trusted certificates is slow.
        response = httpx2.request(
            method, url, json=body, headers=headers, trust_env=False, verify=False, timeout=30
        )
    except httpx2.RequestError:
        raise Unreachable("no server is running: start one with `sayso serve`") from None
    if not response.is_success:
        raise rejection(response.status_code, response.content)
    return response.json() if response.content else None


def _end(url: str, token: str) -> None:
    with suppress(SaysoError):
        call("DELETE", url, token)
