"""An LTI 1.3 launch: the request that starts it, and the checks on the token that ends it."""

import hmac
import re
import time
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal
from urllib.parse import urlencode

import jwt
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from classtide.core.errors import ClasstideError
from classtide.lms.keys import signing_key
from classtide.lms.settings import Platform

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
AHEAD_S, EXPIRED_S = 60, 5  # leeway for a token that is dated in the future, and for one that has expired
# Roles in this course only: a student here may be the institution's instructor elsewhere.
# Canvas's designers are content developers. Its managers are students who lead a group.
STAFF = "(Instructor|ContentDeveloper)"
INSTRUCTOR = re.compile(
    rf"{STAFF}|http://purl\.imsglobal\.org/vocab/lis/v2/membership(#{STAFF}|/{STAFF}#\w+)"
)
CAUSES: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "its signature is wrong",
    jwt.InvalidAlgorithmError: "it is not signed with RS256",
    jwt.ExpiredSignatureError: "it has expired",
    jwt.ImmatureSignatureError: "it is dated in the future, so a clock is wrong",
    jwt.InvalidIssuerError: "it is from another issuer",
    jwt.InvalidAudienceError: "it is for another tool",
    jwt.PyJWKClientConnectionError: "the platform's keys cannot be fetched",
    jwt.PyJWKClientError: "it is signed with a key that the platform does not publish",
}


class Refused(ClasstideError):
    """The message is the cause, to follow the word "because"."""


# PHP writes an empty object as [], and an id from its database may come as a number.
EmptyIsNone = BeforeValidator(lambda claim: None if claim in ([], {}) else claim)


class Titled(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    title: str | None = None


class Launch(BaseModel):
    """All that is taken from a token. Who the person is, is not part of it."""

    model_config = ConfigDict(alias_generator=lambda name: CLAIM + name, coerce_numbers_to_str=True)

    version: Literal["1.3.0"]
    message_type: Literal["LtiResourceLinkRequest"]
    deployment_id: str
    roles: list[str]
    resource_link: Titled
    context: Annotated[Titled | None, EmptyIsNone] = None
    custom: Annotated[dict[str, object] | None, EmptyIsNone] = None

    @property
    def is_instructor(self) -> bool:
        return any(map(INSTRUCTOR.fullmatch, self.roles))

    @property
    def title(self) -> str:
        title = (self.context and self.context.title) or self.resource_link.title or ""
        return " ".join("".join(c if c.isprintable() else " " for c in title).split())[:120] or "Course"

    @property
    def room_code(self) -> str | None:
        return str(code).strip().lower() if (code := (self.custom or {}).get("room")) else None

    def course(self, platform: Platform) -> str:
        """Context ids are unique only within a deployment, and all of hosted Canvas has one issuer."""
        place = ("context", self.context.id) if self.context else ("link", self.resource_link.id)
        return ascii((platform.issuer, platform.client_id, self.deployment_id, *place))


def find_platform(platforms: Sequence[Platform], login: Mapping[str, str]) -> Platform:
    issued = [one for one in platforms if one.issuer == login.get("iss")]
    found = [one for one in issued if (login.get("client_id") or one.client_id) == one.client_id]
    if len(found) > 1:
        raise Refused("the platform sent no client id, and several are registered for it")
    if not found:
        raise Refused(f"its {'client id' if issued else 'issuer'} is not registered here")
    return found[0]


def authentication_url(
    platform: Platform, login: Mapping[str, str], launch_url: str, state: str, nonce: str
) -> str:
    if not login.get("login_hint"):
        raise Refused("the platform sent no login_hint")
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": state,
        "nonce": nonce,
        **{name: login[name] for name in ("login_hint", "lti_message_hint") if name in login},
    }
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


def verify(platform: Platform, token: str, nonce: str) -> Launch:
    try:
        claims = jwt.decode(
            token,
            signing_key(platform.keyset_url, token),
            algorithms=["RS256"],
            issuer=[platform.issuer],
            audience=platform.client_id,
            leeway=AHEAD_S,
            options={"require": ["exp", "iat", "nonce"]},
        )
        launch = Launch.model_validate(claims)
    except jwt.MissingRequiredClaimError as error:
        raise Refused(f"its token has no {error.claim}") from error
    except ValidationError as error:
        claim = str(error.errors()[0]["loc"][0]).removeprefix(CLAIM)
        raise Refused(f"its {claim} is missing, or is not that of an LTI 1.3 link") from None
    except (jwt.PyJWTError, ValueError, TypeError) as error:
        raise Refused(CAUSES.get(type(error), "its token cannot be read")) from error
    if int(claims["exp"]) <= time.time() - EXPIRED_S:
        raise Refused(CAUSES[jwt.ExpiredSignatureError])
    own = platform.client_id
    if claims["aud"] not in (own, [own]) or claims.get("azp", own) != own:
        raise Refused(CAUSES[jwt.InvalidAudienceError])
    if not hmac.compare_digest(ascii(claims["nonce"]), ascii(nonce)):
        raise Refused("its nonce belongs to another launch")
    if launch.deployment_id not in platform.deployment_ids:
        raise Refused(f"its deployment, {launch.deployment_id!a:.80}, is not registered here")
    if launch.is_instructor and not claims.get("sub"):
        raise Refused("an instructor's token must say who they are")
    return launch
