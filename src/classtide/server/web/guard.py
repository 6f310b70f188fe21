"""What holds for every request: its origin, its size, and the headers of its answer."""

import asyncio
import re
from contextlib import suppress

from fastapi import HTTPException
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse, Response
from sqlalchemy.exc import SQLAlchemyError
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from classtide.media.captions import MAX_MB as MAX_TRANSCRIPT_MB
from classtide.server import metrics
from classtide.server.config import MAX_JSON_BYTES, MAX_PHOTO_BYTES, MAX_UPLOAD_BYTES
from classtide.server.store.rooms import room_by_code
from classtide.server.web.context import is_own_origin, services_of

BODY_LIMITS = {"video": MAX_UPLOAD_BYTES, "transcript": MAX_TRANSCRIPT_MB * 2**20, "photos": MAX_PHOTO_BYTES}
LAUNCH_PATHS = ("/lti/login", "/lti/launch")  # a platform posts to these, and they check it themselves
JOIN_PATH = re.compile(r"/api/join/(\w+)")
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
PREFLIGHT = {
    "access-control-allow-methods": "GET, POST, PUT, DELETE",
    "access-control-allow-headers": "authorization, content-type",
}
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


class Guard:
    """A page from elsewhere may use only the static files and the learners' routes of rooms that list it.

    Browsers name the origin of every request that can change something, so this also stops forged ones.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        origin, is_static = connection.headers.get("origin"), scope["path"].startswith("/static/")
        is_open = is_static or scope["path"] in LAUNCH_PATHS
        is_foreign = origin is not None and not is_open and not is_own_origin(connection, origin)
        allowed = not is_foreign or await asyncio.to_thread(_room_allows, connection, origin)
        is_sound = "\0" not in scope["path"]  # PostgreSQL takes no such text
        if scope["type"] == "websocket":
            return await (
                self._app(scope, receive, send) if allowed and is_sound else send({"type": "websocket.close"})
            )

        headers = dict(HEADERS)
        if is_static:
            headers |= {"access-control-allow-origin": "*", "cache-control": "no-cache"}
        elif is_foreign and allowed and origin:
            headers |= {"access-control-allow-origin": origin, "vary": "origin"}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in headers.items():
                    MutableHeaders(scope=message).setdefault(name, value)
                method = scope["method"] if scope["method"] in METHODS else "other"
                metrics.REQUESTS.labels(
                    method, getattr(scope.get("route"), "path", "other"), message["status"]
                ).inc()
            await send(message)

        limit = BODY_LIMITS.get(scope["path"].rpartition("/")[2], MAX_JSON_BYTES)
        answer: ASGIApp = self._app
        if not allowed:
            answer = JSONResponse({"detail": "Pages from this origin may not use this."}, 403)
        elif not is_sound:
            answer = JSONResponse({"detail": "Not Found"}, 404)
        elif int(connection.headers.get("content-length", 0)) > limit:
            answer = JSONResponse({"detail": _too_large(limit)}, 413, {"connection": "close"})
        elif is_foreign and scope["method"] == "OPTIONS":
            answer = Response(status_code=204, headers=PREFLIGHT)
        return await answer(scope, _limited(receive, limit), send_with_headers)


def _room_allows(connection: HTTPConnection, origin: str | None) -> bool:
    if not (path := JOIN_PATH.match(connection.scope["path"])):
        return False
    with suppress(SQLAlchemyError), services_of(connection).engine.connect() as db:
        room = room_by_code(db, path[1])
        return room is not None and origin in room.origins
    return False


def _limited(receive: Receive, limit: int) -> Receive:
    """For a body that does not state its length."""
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        if (received := received + len(message.get("body", b""))) > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted


def _too_large(limit: int) -> str:
    amount, unit = next(
        (limit // size, unit) for size, unit in ((2**30, "GB"), (2**20, "MB"), (2**10, "KB")) if limit >= size
    )
    return f"This is above the limit of {amount} {unit}."
