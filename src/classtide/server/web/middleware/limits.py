"""Refuses a request that no route could take: its body is too large, or its path is not text."""

from dataclasses import dataclass

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from classtide.context.reading import MAX_MB as MAX_TEXT_MB
from classtide.server.config import MAX_JSON_BYTES, MAX_PHOTO_BYTES, MAX_UPLOAD_BYTES

BODY_LIMITS = {
    "video": MAX_UPLOAD_BYTES,
    "transcript": MAX_TEXT_MB * 2**20,
    "chat": MAX_TEXT_MB * 2**20,
    "photos": MAX_PHOTO_BYTES,
}


@dataclass(frozen=True)
class RequestLimits:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer, is_http = self.app, scope["type"] == "http"
        if "\0" in scope.get("path", ""):  # PostgreSQL takes no such text
            answer = JSONResponse({"detail": "Not Found"}, 404) if is_http else WebSocketClose()
        elif is_http:
            limit = BODY_LIMITS.get(scope["path"].rpartition("/")[2], MAX_JSON_BYTES)
            receive = _limited(receive, limit)
            if int(Headers(scope=scope).get("content-length", 0)) > limit:
                answer = JSONResponse({"detail": _too_large(limit)}, 413, {"connection": "close"})
        await answer(scope, receive, send)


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
