"""Tokens. Only a hash is stored: each is 256 random bits, so it needs no salt or stretching."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from hashlib import sha256
from typing import Literal, NamedTuple

from asyncpg import PostgresError, Record

from sayso.schemas.members import Seat
from sayso.store.database import Database
from sayso.store.sql import sql

_LIVE = "revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())"


Actor = tuple[str, str | None]
Purpose = Literal["api", "code", "browser", "admin", "terminal"]
Reason = Literal["signed_out", "revoked", "expired", "passphrase_changed", "reset"]

SIGN_INS: tuple[Purpose, ...] = "code", "browser", "terminal"


@dataclass(frozen=True, slots=True)
class Identity:
    id: str
    operator: str
    """Empty for an administrator."""
    agent: str | None
    only: str | None = None
    """The one engagement of a narrow token."""
    admin: bool = False
    short_lived: bool = False
    """Lent for a while, as to an embedded tray, so it may make nothing that outlasts it."""
    seat: Seat | None = None
    """Their place in the engagement that was asked for, if that is another person's."""

    @property
    def member(self) -> str | None:
        return self.operator if self.seat else None

    def may_manage(self, owner: str) -> bool:
        """Whether it stands for the owner of the data folder."""
        return not self.short_lived and (self.admin or self.actor == (owner, None))

    @property
    def narrow(self) -> bool:
        return self.only is not None

    @property
    def actor(self) -> Actor:
        return self.operator, self.agent


class Ending(NamedTuple):
    operator: str
    ended: Reason | None
    """None while the token is live."""


class Access(NamedTuple):
    """A live token's holder, and the engagement of theirs that was asked for, if it exists."""

    caller: Identity
    engagement_id: int | None
    engagement: str | None
    is_its_own: bool | None
    """A narrow token asked for the engagement that it is for."""
    invited_to: list[bool] | None
    """For an unknown name with an "@": whether each engagement that they ever joined had it."""


async def create(
    db: Database,
    operator: str,
    agent: str | None = None,
    purpose: Purpose = "api",
    lifetime: timedelta | None = None,
    only: str | None = None,
) -> str:
    token_id = secrets.token_hex(6)
    token = f"sayso_{token_id}_{secrets.token_urlsafe(32)}"
    await db.execute(
        """INSERT INTO tokens (id, hash, operator, agent, purpose, expires_at, only_engagement)
           VALUES ($1, $2, $3, $4, $5, now() + $6,
                   coalesce((SELECT name FROM seats
                             WHERE operator = $3 AND engagement_id = engagement_named($3, $7)), $7))
        """,
        *(token_id, _hash(token), operator, agent, purpose, lifetime, only),
    )
    return token


def id_of(token: str) -> str:
    return token.split("_")[1]


async def access(db: Database, token: str, engagement: str | None = None) -> Access | None:
    row = await db.fetchrow(sql("identify"), _hash(token), engagement)
    if row is None:
        return None
    if row["long_unused"]:
        # Reading goes on while the database is full or read-only.
        with suppress(PostgresError):
            await db.execute("UPDATE tokens SET used_at = now() WHERE id = $1", row["id"])
    seat = Seat._make(map(row.get, Seat._fields)) if row["role"] else None
    caller = replace(Identity(*row[:6]), seat=seat)
    return Access(
        caller, row["engagement_id"], row["engagement"], row["is_its_own"], row["invited_to"]
    )


async def identify(db: Database, token: str) -> Identity | None:
    found = await access(db, token)
    return found.caller if found else None


async def redeem(db: Database, code: str) -> str | None:
    """Spends a sign-in code, and gives its operator."""
    operator: str | None = await db.fetchval(
        f"""UPDATE tokens SET revoked_at = now()
            WHERE hash = $1 AND purpose = 'code' AND {_LIVE} RETURNING operator""",
        _hash(code),
    )
    return operator


async def ending(db: Database, token: str) -> Ending | None:
    """Whose a token or a code is, whether or not it still works."""
    row = await db.fetchrow(
        """SELECT operator, CASE WHEN revoked_at IS NOT NULL THEN coalesce(ended_by, 'revoked')
                                 WHEN expires_at <= now() THEN 'expired' END
           FROM tokens WHERE hash = $1""",
        _hash(token),
    )
    return Ending(*row) if row else None


async def give_to_terminal(db: Database, token: str) -> None:
    await db.execute("UPDATE tokens SET purpose = 'terminal' WHERE hash = $1", _hash(token))


async def revoke(
    db: Database, token_id: str, owner: str | None = None, reason: Reason = "revoked"
) -> bool:
    found = await db.fetchval(
        """UPDATE tokens
           SET revoked_at = coalesce(revoked_at, now()), ended_by = coalesce(ended_by, $3)
           WHERE id = $1 AND operator = coalesce($2, operator) RETURNING true""",
        *(token_id, owner, reason),
    )
    return bool(found)


async def revoke_all(
    db: Database, purposes: Sequence[Purpose], reason: Reason, others_of: Identity | None = None
) -> None:
    """Everyone's, or with `others_of` that operator's but for that one token."""
    await db.execute(
        f"""UPDATE tokens SET revoked_at = now(), ended_by = $2
            WHERE purpose = ANY($1) AND {_LIVE}
              AND operator = coalesce($3, operator) AND id IS DISTINCT FROM $4""",
        *(purposes, reason, others_of and others_of.operator, others_of and others_of.id),
    )


async def still_live(db: Database, token_ids: Sequence[str]) -> set[str]:
    rows = await db.fetch(f"SELECT id FROM tokens WHERE id = ANY($1) AND {_LIVE}", token_ids)
    return {row["id"] for row in rows}


async def listing(db: Database) -> list[Record]:
    return await db.fetch(
        f"""SELECT id, operator, agent, only_engagement, purpose, created_at, {_LIVE} AS live
            FROM tokens WHERE purpose <> 'code' AND (purpose <> 'terminal' OR {_LIVE})
            ORDER BY created_at"""
    )


async def live_of(db: Database, operator: str) -> list[Record]:
    return await db.fetch(
        f"""SELECT id, operator, agent, only_engagement AS only, purpose, created_at, used_at,
                   expires_at
            FROM tokens WHERE operator = $1 AND purpose <> 'code' AND {_LIVE}
            ORDER BY created_at""",
        operator,
    )


async def operators(db: Database, after: str, limit: int) -> list[Record]:
    return await db.fetch(
        f"""SELECT name, (SELECT count(*) FROM engagements WHERE operator = o.name) AS engagements,
                   (SELECT count(*) FROM tokens
                    WHERE operator = o.name AND purpose <> 'code' AND {_LIVE}) AS tokens
            FROM (SELECT operator AS name FROM engagements
                  UNION SELECT operator FROM tokens WHERE {_LIVE}) o
            WHERE name > $1 ORDER BY name LIMIT $2""",
        *(after, limit),
    )


async def name_is_taken(db: Database, name: str) -> bool:
    """By any operator that there ever was, in any letter case."""
    return bool(
        await db.fetchval(
            """SELECT true FROM (SELECT operator FROM tokens UNION ALL SELECT operator FROM seats
                                 UNION ALL SELECT operator FROM passphrases) known
               WHERE lower(operator) = lower($1) LIMIT 1""",
            name,
        )
    )


def _hash(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()
