"""What routes ask for: the database, and who is calling."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Connection, Engine

from classtide.server.config import Config
from classtide.server.live.hub import Hub
from classtide.server.store import accounts, learners, rooms
from classtide.server.store.database import Record
from classtide.server.throttle import Throttle

COOKIE = "classtide_session"


@dataclass(frozen=True)
class Services:
    config: Config
    engine: Engine
    hub: Hub
    sign_ins: Throttle = field(default_factory=lambda: Throttle(1 / 10, 10))
    joins: Throttle = field(
        default_factory=lambda: Throttle(10, 1000)
    )  # a whole campus may share one address


def services_of(connection: HTTPConnection) -> Services:
    return connection.app.state.services


def own_origin(connection: HTTPConnection) -> str:
    scheme = "https" if connection.url.scheme in ("https", "wss") else "http"
    return services_of(connection).config.public_url or f"{scheme}://{connection.url.netloc}"


def is_own_origin(connection: HTTPConnection, origin: str) -> bool:
    return origin == own_origin(connection) or origin.partition("://")[2] == connection.url.netloc


def address_of(request: Request) -> str | None:
    return request.client.host if request.client else None


def throttle(limit: Throttle, request: Request) -> None:
    if not limit.allows(address_of(request)):
        raise HTTPException(429, "Too many attempts. Wait a minute, and try again.")


def found(row: Record | None, what: str) -> Record:
    """Someone else's is as missing as one that never was."""
    if row is None:
        raise HTTPException(404, f"There is no such {what}.")
    return row


def _transaction(request: Request) -> Iterator[Connection]:
    with services_of(request).engine.begin() as db:
        yield db


App = Annotated[Services, Depends(services_of)]
Db = Annotated[Connection, Depends(_transaction, scope="function")]  # committed before the response is sent
_Key = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(scheme_name="key", auto_error=False))
]
_Token = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(scheme_name="learner", auto_error=False))
]


def _signed_in(request: Request, db: Db) -> Record:
    if teacher := accounts.holder(db, "session", request.cookies.get(COOKIE, "")):
        return teacher
    raise HTTPException(401, "Sign in first.")


def _teacher(request: Request, db: Db, key: _Key) -> Record:
    if not key:
        return _signed_in(request, db)
    if teacher := accounts.holder(db, "key", key.credentials):
        return teacher
    raise HTTPException(401, "This key is unknown, or was revoked.")


SignedIn = Annotated[Record, Depends(_signed_in)]  # a key may not make keys or teachers
Teacher = Annotated[Record, Depends(_teacher)]


def _own_room(room_id: str, db: Db, teacher: Teacher) -> rooms.Room:
    return found(rooms.own_room(db, teacher.id, room_id), "room")


def _joined_room(code: str, db: Db) -> rooms.Room:
    return found(rooms.room_by_code(db, code), "room")


OwnRoom = Annotated[rooms.Room, Depends(_own_room)]
JoinedRoom = Annotated[rooms.Room, Depends(_joined_room)]


def _learner(room: JoinedRoom, db: Db, token: _Token) -> learners.Learner:
    if token and (learner := learners.find_learner(db, room.id, token.credentials)):
        return learner
    raise HTTPException(401, "Join the room first.")


Me = Annotated[learners.Learner, Depends(_learner)]
