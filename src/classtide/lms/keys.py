"""A platform's published keys, and which of them signed a token."""

import logging
from contextlib import suppress
from functools import cache
from typing import Any

import jwt

from classtide.core.files import parse_json
from classtide.lms.client import NoAnswer, request
from classtide.lms.settings import is_secure

LIFESPAN_S = 300  # so long may a withdrawn key still be trusted
MAX_REDIRECTS = 3

log = logging.getLogger(__name__)


def signing_key(keyset_url: str, token: str) -> jwt.PyJWK:
    """The keys are fetched again before a token is refused, so a new one works at once."""
    kid = jwt.get_unverified_header(token).get("kid")
    for refresh in (False, True):
        # A platform with one key need not name it, in its token or in its key set.
        named = [
            key for key in _published(keyset_url, refresh) if not kid or not key.key_id or key.key_id == kid
        ]
        for key in named:
            with suppress(jwt.InvalidSignatureError):
                jwt.PyJWS().decode(token, key, algorithms=["RS256"])
                return key
    raise jwt.InvalidSignatureError if named else jwt.PyJWKClientError


def _published(keyset_url: str, refresh: bool) -> list[jwt.PyJWK]:
    try:
        keys = _key_set(keyset_url).get_jwk_set(refresh).keys
    except (NoAnswer, jwt.PyJWTError, ValueError, TypeError) as error:
        cause = error if isinstance(error, NoAnswer) else f"its answer is not a key set ({error})"
        log.error("The platform's keys cannot be fetched from %s: %s", keyset_url, cause)
        raise jwt.PyJWKClientConnectionError from error
    return [key for key in keys if key.algorithm_name == "RS256" and key.public_key_use in (None, "sig")]


class _KeySet(jwt.PyJWKClient):
    """PyJWT's cache, filled by our client."""

    def fetch_data(self) -> Any:
        url = self.uri
        for _ in range(1 + MAX_REDIRECTS):
            answer = request("GET", url, headers={"accept": "application/json, */*"})
            if answer.status == 200:
                return parse_json(answer.body)
            if not answer.moved_to:
                raise NoAnswer(f"it answered {answer.status}")
            if not is_secure(answer.moved_to, allow_loopback=url.startswith("http:")):
                raise NoAnswer(f"it redirects to {answer.moved_to:.200}, which is not HTTPS")
            url = answer.moved_to
        raise NoAnswer("it redirects too often")


@cache
def _key_set(keyset_url: str) -> _KeySet:
    return _KeySet(keyset_url, lifespan=LIFESPAN_S)
