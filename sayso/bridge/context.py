"""What a route is given: the bridge's parts, the caller, and the engagement in its path.

`Caller` and `EngagementId` turn narrow and administrators' tokens away. A route lets those in only
by asking for `Reader`, `ReadableId` or `Bearer`, and then answers for what they are shown.
"""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Query
from pydantic import TypeAdapter, ValidationError
from starlette.requests import HTTPConnection

from sayso.bridge.errors import Refusal as Refusal
from sayso.bridge.errors import other_record
from sayso.bridge.feed import Feed
from sayso.bridge.intake import Intake
from sayso.bridge.rate import RateLimit
from sayso.handlers.reach import Viewer
from sayso.schemas.problems import explain
from sayso.schemas.turns import Mark, Name
from sayso.search.search import UNOPENED, Search
from sayso.settings import Settings
from sayso.store import engagements, tokens
from sayso.store.database import Pool
from sayso.store.tokens import Access, Identity

_NAME: TypeAdapter[str] = TypeAdapter(Name)


@dataclass(frozen=True, slots=True)
class Parts:
    settings: Settings
    pool: Pool
    intake: Intake
    feed: Feed
    rate: RateLimit
    search: Search


async def parts_of(connection: HTTPConnection) -> Parts:
    parts: Parts = connection.app.state.parts
    return parts


def cookie_name(connection: HTTPConnection) -> str:
    """Cookies ignore ports, so two servers on one machine need two names."""
    return f"sayso_{connection.url.port or 'session'}"


async def _access(
    connection: HTTPConnection,
    expected: Annotated[
        str | None, Query(alias="as", description="Do nothing unless the token is this operator's.")
    ] = None,
) -> Access:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        token = connection.cookies.get(cookie_name(connection), "")
    if not token:
        raise Refusal(401, "send Authorization: Bearer TOKEN; `sayso token create` makes one")
    name = connection.path_params.get("name")
    pool = (await parts_of(connection)).pool
    access = await tokens.access(pool, token.strip(), name and _checked(name))
    if access is None:
        raise Refusal(401, "the token is unknown, expired or revoked")
    # Their next turn would start a private one of that name, and they would take it for shared.
    if access.invited_to:
        unknown = "no engagement of this name is shared with you; the page lists those that are"
        left = "you are no longer a member of this engagement"
        raise Refusal(404, left if any(access.invited_to) else unknown)
    if expected is not None and expected != access.caller.operator:
        raise Refusal(403, "someone else is signed in now", code="other_operator")
    return access


def _checked(name: str) -> str:
    try:
        return _NAME.validate_python(name)
    except ValidationError as error:
        raise Refusal(422, f"the engagement's name: {explain(error)}") from None


Context = Annotated[Parts, Depends(parts_of)]
_Access = Annotated[Access, Depends(_access)]


async def _bearer(access: _Access) -> Identity:
    return access.caller


async def _reader(access: _Access) -> Identity:
    if access.caller.admin:
        raise Refusal(403, "an administrator's token reads no one's notes")
    if access.caller.narrow and not access.is_its_own:
        raise Refusal(403, "this token is for one engagement only, and this is outside it")
    return access.caller


async def _caller(access: _Access) -> Identity:
    if access.caller.narrow:
        raise Refusal(403, "this token reads only one engagement's saved notes and tray")
    return await _reader(access)


async def _person(access: _Access) -> Identity:
    if access.caller.agent:
        raise Refusal(403, "an agent cannot do this: use the operator's own token")
    return await _caller(access)


async def person_of(connection: HTTPConnection) -> Identity:
    """For a route that needs a token only in some cases."""
    return await _person(await _access(connection))


async def _operator(access: _Access) -> Identity:
    if access.caller.seat:
        raise Refusal(403, "only the engagement's owner can do this")
    return await _person(access)


async def _administrator(access: _Access) -> Identity:
    if not access.caller.admin:
        raise Refusal(403, "this takes an administrator's token: `sayso token create --admin`")
    return access.caller


Bearer = Annotated[Identity, Depends(_bearer)]
"""Any live token."""
Reader = Annotated[Identity, Depends(_reader)]
"""The operator or an agent. A narrow one only if the path names its engagement."""
Caller = Annotated[Identity, Depends(_caller)]
Person = Annotated[Identity, Depends(_person)]
Operator = Annotated[Identity, Depends(_operator)]
"""A person, and if the path names an engagement, its owner."""
Administrator = Annotated[Identity, Depends(_administrator)]


@dataclass(frozen=True, slots=True)
class Visit:
    """A reader in the path's engagement, which need not exist yet."""

    caller: Identity
    name: str
    """As the record spells it, or until then as the path does."""
    engagement_id: int | None

    @property
    def owner(self) -> str:
        return self.caller.seat.owner if self.caller.seat else self.caller.operator

    @property
    def called(self) -> str:
        """The caller's own name for it."""
        return self.caller.seat.called if self.caller.seat else self.name


async def _visit(name: Annotated[Name, Path()], access: _Access) -> Visit:
    return Visit(await _reader(access), access.engagement or name, access.engagement_id)


Visiting = Annotated[Visit, Depends(_visit)]
Followed = Annotated[
    Mark | None, Query(description="Do nothing unless the record has the history of this mark.")
]


async def _in_same_record(visit: Visiting, context: Context, mark: Followed = None) -> Visit:
    if mark and not await engagements.has_mark(context.pool, visit.engagement_id, mark):
        raise other_record()
    return visit


CheckedVisit = Annotated[Visit, Depends(_in_same_record)]


async def _viewer(visit: CheckedVisit, context: Context) -> Viewer:
    caller = visit.caller
    today = await engagements.today(context.pool, caller.operator)
    viewer = Viewer(visit.engagement_id or UNOPENED, today, bool(caller.agent), caller.narrow)
    seat = caller.seat
    return viewer._replace(joined=seat.joined, called=seat.called) if seat else viewer


Viewing = Annotated[Viewer, Depends(_viewer)]


async def _readable_id(visit: CheckedVisit) -> int:
    if visit.engagement_id is None:
        raise Refusal(404, "no such engagement; its first turn creates it")
    return visit.engagement_id


ReadableId = Annotated[int, Depends(_readable_id)]


async def _engagement_id(_: Caller, engagement_id: ReadableId) -> int:
    return engagement_id


EngagementId = Annotated[int, Depends(_engagement_id)]
