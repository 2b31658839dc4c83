"""The lock and the owner's passphrase. They are kept in the database, so that deleting a file
unlocks nothing, and a restored backup is locked too."""

import asyncio
import math
import unicodedata
from datetime import datetime
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from sayso.errors import SaysoError
from sayso.store import tokens
from sayso.store.database import Connection, Database

SHORTEST = 8
FREE_GUESSES = 5
LONGEST_WAIT_SECONDS = 300

_HASHER = PasswordHasher()


class State(NamedTuple):
    locked: bool = False
    has_passphrase: bool = False
    reset_at: datetime | None = None


class PassphraseRefused(SaysoError):
    def __init__(self, status: int, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


async def state(db: Database) -> State:
    row = await db.fetchrow("SELECT true, passphrase IS NOT NULL, reset_at FROM folder_lock")
    return State(*row) if row else State()


async def lock(db: Connection) -> None:
    """Ends the credentials that may rest in a file: the terminal's token, and links in a log."""
    async with db.transaction():
        if await db.fetchval(
            "INSERT INTO folder_lock DEFAULT VALUES ON CONFLICT DO NOTHING RETURNING true"
        ):
            await tokens.revoke_all(db, ("terminal", "code"), "revoked")


async def choose(db: Connection, passphrase: str, by: tokens.Identity | None = None) -> None:
    """Locks, and sets the first passphrase. `by` the owner, it replaces any other, and signs the
    owner out everywhere else."""
    if len(passphrase.strip()) < SHORTEST:
        raise PassphraseRefused(422, f"a passphrase has at least {SHORTEST} characters")
    hashed = await asyncio.to_thread(_HASHER.hash, _plain(passphrase))
    async with db.transaction():
        await lock(db)
        if await db.fetchval("SELECT passphrase FROM folder_lock FOR UPDATE"):
            if by is None:
                raise PassphraseRefused(409, "a passphrase was chosen meanwhile; try again")
            await tokens.revoke_all(db, tokens.SIGN_INS, "passphrase_changed", others_of=by)
        await db.execute("UPDATE folder_lock SET passphrase = $1, guesses = 0", hashed)


async def check(db: Connection, passphrase: str) -> None:
    """Raises unless it is right. A guess is counted before it is tried, so that many at once gain
    nothing. Each one after the free ones doubles the wait for the next."""
    async with db.transaction():
        row = await db.fetchrow(
            """SELECT passphrase, guesses, abs(extract(epoch FROM now() - guessed_at))::float8
               FROM folder_lock WHERE passphrase IS NOT NULL FOR UPDATE"""
        )
        if row is None:
            raise PassphraseRefused(409, "there is no passphrase yet; run `sayso open` to sign in")
        hashed, guesses, waited = row
        if guesses >= FREE_GUESSES:
            wait = min(2 ** (guesses - FREE_GUESSES + 1), LONGEST_WAIT_SECONDS) - waited
            if wait > 0:
                message = f"too many wrong passphrases; try again in {math.ceil(wait)} s"
                raise PassphraseRefused(429, message, wait)
        await db.execute("UPDATE folder_lock SET guesses = guesses + 1, guessed_at = now()")
    try:
        await asyncio.to_thread(_HASHER.verify, hashed, _plain(passphrase))
    except VerifyMismatchError:
        raise PassphraseRefused(401, "that is not the passphrase") from None
    await db.execute("UPDATE folder_lock SET guesses = 0")


async def reset(db: Connection) -> None:
    """The last resort: removes the passphrase and ends every sign-in. The lock stays."""
    async with db.transaction():
        if await db.fetchval(
            "UPDATE folder_lock SET passphrase = NULL, guesses = 0, reset_at = now() RETURNING true"
        ):
            await tokens.revoke_all(db, tokens.SIGN_INS, "reset")


def _plain(passphrase: str) -> bytes:
    """A browser and a terminal may spell the same accented letter differently."""
    return unicodedata.normalize("NFKC", passphrase.strip()).encode(errors="backslashreplace")
