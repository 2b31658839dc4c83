"""What a route is given: the bridge's parts, the caller, and the engagement in its path."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from pydantic import TypeAdapter, ValidationError
from starlette.requests import HTTPConnection

from sayso.bridge.errors import Refusal as Refusal
from sayso.bridge.feed import Feed
from sayso.bridge.intake import Intake
from sayso.bridge.rate import RateLimit
from sayso.schemas.problems import explain
from sayso.schemas.turns import Name
from sayso.settings import Settings
from sayso.store import engagements, tokens
from sayso.store.database import Pool
from sayso.store.tokens import Identity

_NAME: TypeAdapter[str] = TypeAdapter(Name)


@dataclass(frozen=True, slots=True)
class Parts:
    settings: Settings
    pool: Pool
    intake: Intake
    feed: Feed
    rate: RateLimit


async def parts_of(connection: HTTPConnection) -> Parts:
    parts: Parts = connection.app.state.parts
    return parts


def cookie_name(connection: HTTPConnection) -> str:
    """Cookies ignore ports, so two servers on one machine need two names."""
    return f"sayso_{connection.url.port or 'session'}"


async def identify(connection: HTTPConnection) -> Identity:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        token = connection.cookies.get(cookie_name(connection), "")
    if not token:
        raise Refusal(401, "send Authorization: Bearer TOKEN; `sayso token create` makes one")
    identity = await tokens.identify((await parts_of(connection)).pool, token.strip())
    if identity is None:
        raise Refusal(401, "the token is unknown, expired or revoked")
    return identity


Context = Annotated[Parts, Depends(parts_of)]
Caller = Annotated[Identity, Depends(identify)]


def checked_name(name: str) -> str:
    try:
        return _NAME.validate_python(name)
    except ValidationError as error:
        raise Refusal(422, f"the engagement's name: {explain(error)}") from None


async def _engagement_id(name: str, caller: Caller, context: Context) -> int:
    found = await engagements.find(context.pool, caller.operator, checked_name(name))
    if found is None:
        raise Refusal(404, "no such engagement; its first turn creates it")
    return found


EngagementId = Annotated[int, Depends(_engagement_id)]
