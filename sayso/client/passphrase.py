"""Asks for the owner's passphrase at the terminal."""

import getpass
import signal
import sys
import threading

from sayso.client.errors import Locked


def has_terminal() -> bool:
    """Either will do: `sayso chat < script` and `sayso export 2> log` each keep the other."""
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def require_terminal(url: str | None) -> None:
    if not has_terminal():
        page = f"use the page at {url}" if url else "start `sayso serve` and use its page"
        raise Locked(
            "this needs the owner's passphrase, and there is no terminal to ask in. The owner can "
            f"run it in a terminal, or {page}. A script needs a token in SAYSO_TOKEN"
        )


def ask(*, new: bool) -> str:
    if not new:
        return _hidden("Sayso passphrase: ")
    print("Choose a passphrase. It keeps assistants from acting as you.", file=sys.stderr)
    passphrase = _hidden("New passphrase: ")
    if _hidden("Again: ") != passphrase:
        raise Locked("the two passphrases differ; nothing was changed")
    return passphrase


def _hidden(prompt: str) -> str:
    # asyncio's handler of Ctrl-C would only act once the line was typed.
    in_main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler) if in_main else None
    try:
        return getpass.getpass(prompt)
    except (EOFError, UnicodeDecodeError):
        raise Locked("no passphrase could be read") from None
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
