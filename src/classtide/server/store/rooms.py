"""Rooms: live classes and self-paced lessons."""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, delete, false, insert, select, update

from classtide.core.prediction import Model
from classtide.server.config import MAX_CLASS_S
from classtide.server.store.database import Record, new_id, now
from classtide.server.store.schema import rooms

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that can be taken for another
CODE_LENGTH = 10

Room = Record


def create_room(db: Connection, teacher_id: str, model: Model, **settings: Any) -> Room:
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    values = {
        "id": new_id(),
        "teacher_id": teacher_id,
        "code": code,
        "model": asdict(model),
        "created_at": now(),
    }
    return db.execute(insert(rooms).values(**values, **settings).returning(rooms)).one()


def rooms_of(db: Connection, teacher_id: str) -> list[Room]:
    own = select(rooms).where(rooms.c.teacher_id == teacher_id)
    return list(db.execute(own.order_by(rooms.c.created_at.desc())))


def own_room(db: Connection, teacher_id: str, room_id: str) -> Room | None:
    return db.execute(select(rooms).where(rooms.c.id == room_id, rooms.c.teacher_id == teacher_id)).first()


def room_by_code(db: Connection, code: str) -> Room | None:
    return db.execute(select(rooms).where(rooms.c.code == code.lower())).first()


def change_room(db: Connection, room_id: str, **changes: Any) -> Room:
    return db.execute(update(rooms).where(rooms.c.id == room_id).values(**changes).returning(rooms)).one()


def lock_rooms(db: Connection, room_ids: Collection[str]) -> dict[str, int | None]:
    """Return when each started. Whatever changes totals comes here first, so that processes take turns."""
    if db.dialect.name == "sqlite":  # it has one lock, which any write takes
        db.execute(update(rooms).where(false()).values(id=rooms.c.id))
    else:  # a machine that hangs or vanishes must not keep the others waiting
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '5s'")
    wanted = select(rooms.c.id, rooms.c.started_at).where(rooms.c.id.in_(room_ids)).order_by(rooms.c.id)
    return {row.id: row.started_at for row in db.execute(wanted.with_for_update(key_share=True))}


def start_rooms(db: Connection, first_seconds: Mapping[str, int]) -> None:
    """A class starts with its first reading on any process, however long before the room was made."""
    for room_id, started_at in lock_rooms(db, first_seconds).items():
        if started_at is None or first_seconds[room_id] < started_at:
            change_room(db, room_id, started_at=first_seconds[room_id])


def open_among(db: Connection, room_ids: Collection[str]) -> set[str]:
    return set(db.scalars(select(rooms.c.id).where(rooms.c.id.in_(room_ids), rooms.c.ended_at.is_(None))))


def end_forgotten_classes(db: Connection) -> None:
    overdue = [rooms.c.kind == "live", rooms.c.ended_at.is_(None), rooms.c.started_at < now() - MAX_CLASS_S]
    if ids := db.scalars(select(rooms.c.id).where(*overdue)).all():
        lock_rooms(db, ids)
        db.execute(update(rooms).where(*overdue).values(ended_at=rooms.c.started_at + MAX_CLASS_S))


def delete_room(db: Connection, room_id: str) -> None:
    db.execute(delete(rooms).where(rooms.c.id == room_id))
