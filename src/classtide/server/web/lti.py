"""Launches from a learning platform. A course owns its rooms as a teacher would; no person is recorded."""

import logging
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from classtide.lms import lti
from classtide.lms.settings import Platform
from classtide.server.config import MAX_CLASS_S
from classtide.server.store import accounts, rooms
from classtide.server.store.database import hash_of
from classtide.server.web.accounts import start_session
from classtide.server.web.context import App, own_origin, throttle
from classtide.server.web.pages import page
from classtide.server.web.rooms import open_room

# These two pages hold nothing private, and a platform's own address need not be its issuer's.
FRAMABLE = {"content-security-policy": "default-src 'self'; img-src data:"}
LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint")

router = APIRouter(prefix="/lti", include_in_schema=False)
log = logging.getLogger(__name__)


async def _fields(request: Request) -> dict[str, str]:
    return dict(request.query_params) | dict(parse_qsl((await request.body()).decode(errors="replace")))


Fields = Annotated[dict[str, str], Depends(_fields)]


@router.api_route("/login", methods=["GET", "POST"])
def begin_launch(request: Request, fields: Fields, app: App) -> Response:
    throttle(app.launches, request)
    platform = lti.find_platform(app.config.lms.platform, fields)
    if request.headers.get("sec-fetch-dest") in ("iframe", "frame"):
        kept = {name: fields[name] for name in LOGIN_FIELDS if name in fields}
        return page("new_window.html", headers=FRAMABLE, fields=kept)
    origin = own_origin(request)
    with app.engine.begin() as db:
        state, secret = accounts.issue(db, "launch", None, _label(platform))
        url = lti.authentication_url(platform, fields, f"{origin}/lti/launch", state, _nonce(secret))
    response, secure = RedirectResponse(url, 302), origin.startswith("https")
    response.set_cookie(  # it must come back on the platform's POST, from another site
        _cookie(request, state),
        secret,
        accounts.LIFETIMES_S["launch"],
        httponly=True,
        secure=secure,
        samesite="none" if secure else None,
    )
    return response


@router.post("/launch")
def end_launch(request: Request, fields: Fields, app: App) -> Response:
    throttle(app.launches, request)
    if "id_token" not in fields:
        raise lti.Refused(f"the platform sent no token ({fields.get('error', 'and no reason'):.80})")
    cookie = _cookie(request, fields.get("state", ""))
    if not (secret := request.cookies.get(cookie)):
        raise lti.Refused("it did not begin in this browser, or cookies are blocked here")
    with app.engine.connect() as db:
        begun = accounts.find_secret(db, "launch", secret)
    platforms = {_label(one): one for one in app.config.lms.platform}
    if not begun or begun.id != fields["state"] or not (platform := platforms.get(begun.label)):
        raise lti.Refused("it was used already, or took too long")
    launch = lti.verify(platform, fields["id_token"], _nonce(secret))
    with app.engine.begin() as db:
        if not accounts.use_up(db, "launch", secret):
            raise lti.Refused("it was used already")
        course_id, is_new = accounts.enter_course(db, launch.course(platform), launch.title)
        if is_new:
            open_room(db, app.config, course_id, launch.title)
        response = _landing(launch, rooms.rooms_of(db, course_id))
        if launch.is_instructor:  # briefly, since the platform may take the role away
            start_session(db, course_id, request, response, MAX_CLASS_S)
    response.delete_cookie(cookie, secure=cookie.startswith("__Host-"))
    return response


@router.get("/jwks")
def own_keys() -> dict[str, list[str]]:
    """Platforms ask for this address, but classtide calls none of their services, and so signs nothing."""
    return {"keys": []}


async def refuse_launch(request: Request, error: lti.Refused) -> Response:
    log.warning("A launch was refused: %a", str(error))  # escaped, since it may quote the request
    advice = f"That is because {error}. Open it from your course again, in a new window."
    return page("refusal.html", 403, FRAMABLE, message="The launch was refused", advice=advice)


def _landing(launch: lti.Launch, own: list[rooms.Room]) -> Response:
    choices = [room for room in own if room.code == launch.room_code] or [r for r in own if not r.ended_at]
    if launch.is_instructor:
        return RedirectResponse(f"/rooms/{choices[0].id}" if len(choices) == 1 else "/", 303)
    if len(choices) == 1:
        return RedirectResponse(f"/join/{choices[0].code}", 303)
    return page("course.html", title=launch.title, rooms=choices)


def _label(platform: Platform) -> str:
    return f"{platform.issuer} {platform.client_id}"


def _nonce(secret: str) -> str:
    return hash_of(f"nonce {secret}")


def _cookie(request: Request, state: str) -> str:
    """One a launch, so that tabs do not collide. The prefix keeps other hosts on campus from setting it."""
    return f"{'__Host-' if own_origin(request).startswith('https') else ''}classtide_launch_{state}"
