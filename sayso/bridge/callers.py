"""Who a token belongs to, and making, listing and ending tokens."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query
from pydantic import ConfigDict, Field

from sayso.bridge.context import Administrator, Bearer, Context, Refusal
from sayso.schemas.base import Frozen
from sayso.schemas.turns import Id, Name
from sayso.servers.terminal import refresh_contact
from sayso.store import tokens
from sayso.store.tokens import Identity

router = APIRouter(prefix="/v1", tags=["tokens"])

LONGEST_SECONDS = 10 * 365 * 86_400
OPERATORS_PAGE = 500


class Me(Frozen):
    operator: str
    """Empty for an administrator."""
    agent: str | None
    only: str | None
    """The one engagement of a narrow token."""
    admin: bool
    now: datetime


class TokenRequest(Frozen):
    # A misspelt limit must not give a token without it.
    model_config = ConfigDict(extra="forbid")

    expires_in: Annotated[int, Field(strict=True, gt=0, le=LONGEST_SECONDS)] | None = None
    """Seconds."""
    agent: Name | None = None
    only: Name | None = None
    operator: Name | None = None


class NewToken(Frozen):
    token: str
    id: str
    expires_at: datetime | None


class Token(Frozen):
    id: str
    operator: str
    agent: str | None
    only: str | None
    purpose: Literal["api", "browser", "terminal"]
    created_at: datetime
    used_at: datetime | None
    """Of its latest request, to within five minutes."""
    expires_at: datetime | None
    current: bool
    """It made this request."""


class Tokens(Frozen):
    tokens: list[Token]


class KnownOperator(Frozen):
    name: str
    engagements: int
    tokens: int
    """How many are live."""


class Operators(Frozen):
    operators: list[KnownOperator]
    next: str | None


async def _issuer(caller: Bearer) -> Identity:
    if caller.agent:
        raise Refusal(403, "an agent cannot handle tokens or links: use the operator's own token")
    if caller.short_lived:
        raise Refusal(403, "a short-lived token cannot handle tokens or links")
    return caller


Issuer = Annotated[Identity, Depends(_issuer)]
"""An operator, for their own tokens, or an administrator, for anyone's."""


def operator_for(issuer: Identity, named: str | None) -> str:
    if issuer.admin:
        if named is None:
            raise Refusal(422, "operator: an administrator must say whose")
        return named
    if named not in (None, issuer.operator):
        raise Refusal(403, "only an administrator's token can act for another operator")
    return issuer.operator


async def issue(
    context: Context,
    operator: str,
    purpose: tokens.Purpose,
    lifetime: timedelta | None,
    agent: str | None = None,
    only: str | None = None,
) -> NewToken:
    token = await tokens.create(context.pool, operator, agent, purpose, lifetime, only)
    expires_at = datetime.now(UTC) + lifetime if lifetime else None
    return NewToken(token=token, id=tokens.id_of(token), expires_at=expires_at)


@router.get("/me")
async def read_me(caller: Bearer) -> Me:
    return Me(
        operator=caller.operator,
        agent=caller.agent,
        only=caller.only,
        admin=caller.admin,
        now=datetime.now(UTC),
    )


@router.post("/tokens")
async def create_token(wanted: TokenRequest, issuer: Issuer, context: Context) -> NewToken:
    """An agent's token, narrow if `only` names an engagement. An administrator's request names
    the `operator`. Without `agent` it is the operator's own, which takes an administrator or
    `expires_in`."""
    operator = operator_for(issuer, wanted.operator)
    if wanted.agent is None and (wanted.only or not (issuer.admin or wanted.expires_in)):
        raise Refusal(422, "agent: name the agent that the token is for")
    lifetime = timedelta(seconds=wanted.expires_in) if wanted.expires_in else None
    return await issue(context, operator, "api", lifetime, wanted.agent, wanted.only)


@router.get("/tokens")
async def list_tokens(issuer: Issuer, context: Context, operator: Name | None = None) -> Tokens:
    """The live ones, oldest first."""
    rows = await tokens.live_of(context.pool, operator_for(issuer, operator))
    return Tokens(tokens=[Token(**row, current=row["id"] == issuer.id) for row in rows])


@router.delete("/tokens/{token_id}", status_code=204)
async def revoke_token(token_id: Annotated[Id, Path()], issuer: Issuer, context: Context) -> None:
    owner = None if issuer.admin else issuer.operator
    if not await tokens.revoke(context.pool, token_id, owner):
        raise Refusal(404, "there is no such token")
    context.feed.dismiss(token_id)
    await refresh_contact(context.settings)


@router.get("/operators")
async def list_operators(
    _: Administrator,
    context: Context,
    after: Name | None = None,
    limit: Annotated[int, Query(ge=1, le=OPERATORS_PAGE)] = OPERATORS_PAGE,
) -> Operators:
    """Those who have an engagement or a live token, by name. `next` is the next `after`."""
    rows = await tokens.operators(context.pool, after or "", limit + 1)
    return Operators(
        operators=[KnownOperator(**row) for row in rows[:limit]],
        next=rows[limit - 1]["name"] if len(rows) > limit else None,
    )
