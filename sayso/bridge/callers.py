"""Who a token belongs to, and tokens for an operator's agents."""

from fastapi import APIRouter

from sayso.bridge.context import Caller, Context, Refusal
from sayso.schemas.base import Frozen
from sayso.schemas.turns import Name
from sayso.store import tokens

router = APIRouter(prefix="/v1", tags=["tokens"])


class Me(Frozen):
    operator: str
    agent: str | None


class TokenRequest(Frozen):
    agent: Name


class NewToken(Frozen):
    token: str


@router.get("/me")
async def read_me(caller: Caller) -> Me:
    return Me(operator=caller.operator, agent=caller.agent)


@router.post("/tokens")
async def create_agent_token(wanted: TokenRequest, caller: Caller, context: Context) -> NewToken:
    if caller.agent:
        raise Refusal(403, "only the operator can make a token")
    return NewToken(token=await tokens.create(context.pool, caller.operator, wanted.agent))
