"""Signing a browser in: a link's one-time code, or the passphrase, is traded for a cookie."""

from datetime import datetime, timedelta
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from sayso.bridge.callers import Issuer, operator_for
from sayso.bridge.context import Caller, Context, Parts, Refusal, cookie_name
from sayso.bridge.lock import Passphrase, checked
from sayso.schemas.base import Frozen
from sayso.schemas.turns import Id, Name
from sayso.settings import Settings
from sayso.store import lock, tokens
from sayso.store.database import Database

router = APIRouter(prefix="/v1", tags=["sign-in"])

LINK_LIFETIME = timedelta(minutes=15)
SIGN_IN_LIFETIME = timedelta(days=90)
COOKIE_LIFETIME = timedelta(days=400)
"""Longer than the sign-in, so that the page can say that it expired."""


class Credential(Frozen):
    code: Id | None = None
    passphrase: Passphrase | None = None
    name: Name | None = None
    """Whose passphrase it is. Default: the owner of the data folder."""


class SignIn(Frozen):
    locked: bool
    has_passphrase: bool
    reset_at: datetime | None
    """When the passphrase was last removed by hand."""
    ended: tokens.Reason | Literal["unknown"] | None
    """Why this browser's cookie no longer works."""
    operator: str | None
    """Whose the cookie is, or was."""
    owner: bool
    """It is signed in as the owner of the data folder."""


class LinkRequest(Frozen):
    operator: Name | None = None


class SignInLink(Frozen):
    url: str


async def new_link(db: Database, operator: str, base: str) -> str:
    code = await tokens.create(db, operator, purpose="code", lifetime=LINK_LIFETIME)
    # In the fragment, which a browser sends to no server and so to no log.
    return f"{base.rstrip('/')}/#code={code}"


@router.post("/sign-in-links")
async def make_link(
    request: Request, context: Context, issuer: Issuer, wanted: LinkRequest | None = None
) -> SignInLink:
    """A link that signs one browser in as the caller, or for an administrator as `operator`."""
    operator = operator_for(issuer, wanted.operator if wanted else None)
    base = base_url(request, context.settings)
    return SignInLink(url=await new_link(context.pool, operator, base))


@router.get("/sign-in")
async def read_sign_in(request: Request, context: Context) -> SignIn:
    """How to sign in, and why this browser is not. It needs no token."""
    state = await lock.state(context.pool)
    cookie = request.cookies.get(cookie_name(request))
    found = await tokens.ending(context.pool, cookie) if cookie else None
    return SignIn(
        **state._asdict(),
        ended=found.ended if found else "unknown" if cookie else None,
        operator=found.operator if found else None,
        owner=found == (context.settings.operator, None),
    )


@router.post("/sign-in", status_code=204)
async def sign_in(body: Credential, request: Request, response: Response, context: Context) -> None:
    """Gives the cookie, and ends the browser's former sign-in."""
    if (body.code is None) == (body.passphrase is None):
        raise Refusal(422, "send either a code or a passphrase")
    if body.passphrase is not None:
        operator = await checked(context, body.name, body.passphrase)
    elif found := await tokens.redeem(context.pool, body.code or ""):
        operator = found
    else:
        former = await _former(request, context)
        spent = await tokens.ending(context.pool, body.code or "")
        if former and spent and former.operator == spent.operator:
            return  # the link leads where this browser is already
        raise Refusal(401, "That link has been used or has expired.")
    await give_cookie(operator, request, response, context)


async def _former(request: Request, context: Parts) -> tokens.Identity | None:
    return await tokens.identify(context.pool, request.cookies.get(cookie_name(request), ""))


async def give_cookie(operator: str, request: Request, response: Response, context: Parts) -> None:
    token = await tokens.create(
        context.pool, operator, purpose="browser", lifetime=SIGN_IN_LIFETIME
    )
    if former := await _former(request, context):
        await tokens.revoke(context.pool, former.id)
        context.feed.dismiss(former.id)
    response.set_cookie(
        value=token,
        max_age=int(COOKIE_LIFETIME.total_seconds()),
        **_cookie(request, context.settings),
    )


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response, context: Context, caller: Caller) -> None:
    """Ends this browser's sign-in."""
    if "Authorization" in request.headers:
        raise Refusal(400, "only a browser signs out: end a token with `sayso token revoke`")
    await tokens.revoke(context.pool, caller.id, reason="signed_out")
    context.feed.dismiss(caller.id)
    response.delete_cookie(**_cookie(request, context.settings))


def base_url(request: Request, settings: Settings) -> str:
    return settings.public_url or str(request.base_url)


def _cookie(request: Request, settings: Settings) -> dict[str, Any]:
    # Behind a proxy that ends TLS, only the browser's Origin or the setting says https.
    origin = request.headers.get("Origin") or base_url(request, settings)
    return {
        "key": cookie_name(request),
        "httponly": True,
        "samesite": "strict",
        "secure": origin.startswith("https:"),
    }
