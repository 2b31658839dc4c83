"""Tokens. Only a hash is stored: each is 256 random bits, so it needs no salt or stretching."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from typing import Literal

from asyncpg import Record

from sayso.store.database import Database

_LIVE = "revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())"


@dataclass(frozen=True, slots=True)
class Identity:
    id: str
    operator: str
    agent: str | None


async def create(
    db: Database,
    operator: str,
    agent: str | None = None,
    purpose: Literal["api", "code", "browser"] = "api",
    lifetime: timedelta | None = None,
) -> str:
    token_id = secrets.token_hex(6)
    token = f"sayso_{token_id}_{secrets.token_urlsafe(32)}"
    await db.execute(
        """INSERT INTO tokens (id, hash, operator, agent, purpose, expires_at)
           VALUES ($1, $2, $3, $4, $5, now() + $6)""",
        *(token_id, _hash(token), operator, agent, purpose, lifetime),
    )
    return token


async def identify(db: Database, token: str) -> Identity | None:
    row = await db.fetchrow(
        f"SELECT id, operator, agent FROM tokens WHERE hash = $1 AND purpose <> 'code' AND {_LIVE}",
        _hash(token),
    )
    return Identity(*row) if row else None


async def redeem(db: Database, code: str) -> str | None:
    """Spends a sign-in code, and gives its operator."""
    operator: str | None = await db.fetchval(
        f"DELETE FROM tokens WHERE hash = $1 AND purpose = 'code' AND {_LIVE} RETURNING operator",
        _hash(code),
    )
    return operator


async def revoke(db: Database, token_id: str) -> bool:
    found = await db.fetchval(
        "UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING true",
        token_id,
    )
    return bool(found)


async def still_live(db: Database, token_ids: Sequence[str]) -> set[str]:
    rows = await db.fetch(f"SELECT id FROM tokens WHERE id = ANY($1) AND {_LIVE}", token_ids)
    return {row["id"] for row in rows}


async def listing(db: Database) -> list[Record]:
    return await db.fetch(
        f"""SELECT id, operator, agent, purpose, created_at, {_LIVE} AS live
            FROM tokens WHERE purpose <> 'code' ORDER BY created_at"""
    )


def _hash(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()
