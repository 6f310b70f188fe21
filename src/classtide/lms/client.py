"""The one HTTP client, for platforms' keys and record stores alike."""

import ssl
from functools import partial
from typing import Any, NamedTuple

import anyio
import httpx
import truststore
from anyio.from_thread import start_blocking_portal

from classtide.core.errors import ClasstideError
from classtide.core.version import VERSION

TIMEOUT_S, MAX_MB = 10, 1
HEADERS = {
    "user-agent": f"classtide/{VERSION}",  # campus firewalls block the libraries' own names
    "accept-encoding": "identity",  # or a small answer could unpack far beyond the limit
}


class NoAnswer(ClasstideError):
    """The message is the cause."""


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    moved_to: str | None


def request(method: str, url: str, **options: Any) -> Answer:
    """Takes httpx's options. No redirect is followed, since only the caller knows where it may lead."""
    try:
        # httpx limits each read, but only cancelling it limits an answer that trickles in.
        with start_blocking_portal() as portal:
            return portal.call(partial(_request, method, url, **options))
    except TimeoutError:
        raise NoAnswer(f"it took more than {TIMEOUT_S} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        raise NoAnswer(f"it cannot be reached ({_cause(error)})") from error


async def _request(method: str, url: str, **options: Any) -> Answer:
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # httpx's own list lacks a campus's authority
    with anyio.fail_after(TIMEOUT_S):
        async with (
            httpx.AsyncClient(verify=trust, headers=HEADERS, timeout=None) as client,
            client.stream(method, url, **options) as response,
        ):
            body = bytearray()
            async for piece in response.aiter_raw():
                body += piece
                if len(body) > MAX_MB * 2**20:
                    raise NoAnswer(f"its answer is above {MAX_MB} MB")
    moved_to = str(response.next_request.url) if response.next_request else None
    return Answer(response.status_code, response.headers, bytes(body), moved_to)


def _cause(error: BaseException) -> str:
    """The system's own error, such as a refused connection, lies under the libraries' vaguer ones."""
    below = error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__
    return _cause(below) if below else f"{type(error).__name__}: {error}"
