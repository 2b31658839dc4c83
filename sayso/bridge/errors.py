"""Every failure leaves the bridge in one shape: an Error that names its cause."""

import math

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.routing import Match

from sayso.schemas.replies import Error, ErrorCode
from sayso.store.database import OUTAGES, is_outage
from sayso.store.lock import PassphraseRefused


class Refusal(HTTPException):
    """Answered with its Error, as an HTTP response or as a frame."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        turn_id: str | None = None,
        retry_after: float | None = None,
        code: ErrorCode | None = None,
    ) -> None:
        super().__init__(status)
        self.error = Error(
            status=status, message=message, turn_id=turn_id, retry_after=retry_after, code=code
        )


def other_record(turn_id: str | None = None) -> Refusal:
    message = "this is not the record that you were following; read the engagement afresh"
    return Refusal(412, message, turn_id=turn_id, code="other_record")


def response(error: Error) -> Response:
    headers = {}
    if error.retry_after is not None:
        headers["Retry-After"] = str(math.ceil(error.retry_after))
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(error.model_dump_json(), error.status, headers, "application/json")


def install(app: FastAPI) -> None:
    invalid = RequestValidationError, WebSocketRequestValidationError
    for kind in (HTTPException, PassphraseRefused, ClientDisconnect, *invalid, *OUTAGES):
        app.add_exception_handler(kind, _answer)


async def _answer(connection: HTTPConnection, fault: Exception) -> Response:
    if isinstance(fault, PassphraseRefused):
        fault = Refusal(fault.status, str(fault), retry_after=fault.retry_after)
    if isinstance(fault, Refusal):
        return response(fault.error)
    if isinstance(fault, HTTPException):
        answer = response(Error(status=fault.status_code, message=fault.detail))
        if fault.status_code == 405:
            answer.headers["Allow"] = _allowed(connection)
        return answer
    if isinstance(fault, RequestValidationError | WebSocketRequestValidationError):
        first = fault.errors()[0]
        where = ".".join(map(str, first["loc"][1:] or first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        return response(Error(status=422, message=f"{where}: {cause}"))
    if isinstance(fault, ClientDisconnect):
        return response(Error(status=400, message="the body was cut short"))
    if is_outage(fault):
        return response(Error(status=503, message="the database is away; try again", retry_after=1))
    raise fault


def _allowed(connection: HTTPConnection) -> str:
    """Starlette names only the first route's methods, though a path can have several routes."""
    routes = connection.app.router.routes
    return ", ".join(
        method
        for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
        if any(r.matches({**connection.scope, "method": method})[0] == Match.FULL for r in routes)
    )
