"""The lock, and people's passphrases. They are kept in the database, so that deleting a file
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

OWNER = ""
"""Stands for the owner of the data folder, whatever SAYSO_OPERATOR calls them."""

_HASHER = PasswordHasher()
_WHOSE = "WHERE operator = $1"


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
    query = f"SELECT true, EXISTS (SELECT FROM passphrases {_WHOSE}), reset_at FROM folder_lock"
    row = await db.fetchrow(query, OWNER)
    return State(*row) if row else State()


async def lock(db: Connection) -> None:
    """Ends the credentials that may rest in a file: the terminal's token, and links in a log."""
    async with db.transaction():
        if await db.fetchval(
            "INSERT INTO folder_lock DEFAULT VALUES ON CONFLICT DO NOTHING RETURNING true"
        ):
            await tokens.revoke_all(db, ("terminal", "code"), "revoked")


async def choose(db: Connection, passphrase: str, by: tokens.Identity | None = None) -> None:
    """Locks, and sets the owner's first passphrase. `by` the owner, it replaces any other."""
    async with db.transaction():
        await lock(db)
        await set_passphrase(db, OWNER, passphrase, by)


async def set_passphrase(
    db: Connection, whose: str, passphrase: str, by: tokens.Identity | None = None
) -> None:
    """Only `by` that person does it replace another, and it then signs them out elsewhere."""
    if len(passphrase.strip()) < SHORTEST:
        raise PassphraseRefused(422, f"a passphrase has at least {SHORTEST} characters")
    hashed = await asyncio.to_thread(_HASHER.hash, _plain(passphrase))
    first = "INSERT INTO passphrases VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true"
    async with db.transaction():
        if await db.fetchval(first, whose, hashed):
            return
        if by is None:
            raise PassphraseRefused(409, "a passphrase was chosen meanwhile; try again")
        await tokens.revoke_all(db, tokens.SIGN_INS, "passphrase_changed", others_of=by)
        await db.execute(f"UPDATE passphrases SET hash = $2, guesses = 0 {_WHOSE}", whose, hashed)


async def spelled(db: Database, name: str) -> str:
    """As the person first typed it, since they may now use another letter case."""
    query = "SELECT operator FROM passphrases WHERE lower(operator) = lower(plain_name($1))"
    return await db.fetchval(f"{query} ORDER BY operator <> $1", name) or name


async def check(db: Connection, passphrase: str, whose: str = OWNER) -> None:
    """Raises unless it is right. A guess is counted before it is tried, so that many at once gain
    nothing. Each one after the free ones doubles the wait for the next."""
    wrong = PassphraseRefused(401, f"that is not the {'name and ' * bool(whose)}passphrase")
    async with db.transaction():
        row = await db.fetchrow(
            f"""SELECT hash, guesses, abs(extract(epoch FROM now() - guessed_at))::float8
                FROM passphrases {_WHOSE} FOR UPDATE""",
            whose,
        )
        if row is None:
            none_yet = "there is no passphrase yet; run `sayso open` to sign in"
            raise wrong if whose else PassphraseRefused(409, none_yet)
        hashed, guesses, waited = row
        if guesses >= FREE_GUESSES:
            wait = min(2 ** (guesses - FREE_GUESSES + 1), LONGEST_WAIT_SECONDS) - waited
            if wait > 0:
                message = f"too many wrong passphrases; try again in {math.ceil(wait)} s"
                raise PassphraseRefused(429, message, wait)
        counted = "UPDATE passphrases SET guesses = guesses + 1, guessed_at = now()"
        await db.execute(f"{counted} {_WHOSE}", whose)
    try:
        await asyncio.to_thread(_HASHER.verify, hashed, _plain(passphrase))
    except VerifyMismatchError:
        raise wrong from None
    await db.execute(f"UPDATE passphrases SET guesses = 0 {_WHOSE}", whose)


async def reset(db: Connection) -> None:
    """The last resort: removes the owner's passphrase and ends every sign-in. The lock stays."""
    async with db.transaction():
        if await db.fetchval("UPDATE folder_lock SET reset_at = now() RETURNING true"):
            await db.execute(f"DELETE FROM passphrases {_WHOSE}", OWNER)
            await tokens.revoke_all(db, tokens.SIGN_INS, "reset")


def _plain(passphrase: str) -> bytes:
    """A browser and a terminal may spell the same accented letter differently."""
    return unicodedata.normalize("NFKC", passphrase.strip()).encode(errors="backslashreplace")
