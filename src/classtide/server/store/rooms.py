"""Rooms: live classes and self-paced lessons."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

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


def rooms_of(db: Connection, teacher_id: str) -> Sequence[Room]:
    return db.execute(
        select(rooms).where(rooms.c.teacher_id == teacher_id).order_by(rooms.c.created_at.desc())
    ).all()


def own_room(db: Connection, teacher_id: str, room_id: str) -> Room | None:
    return db.execute(select(rooms).where(rooms.c.id == room_id, rooms.c.teacher_id == teacher_id)).first()


def room_by_code(db: Connection, code: str) -> Room | None:
    return db.execute(select(rooms).where(rooms.c.code == code.lower())).first()


def change_room(db: Connection, room_id: str, **changes: Any) -> Room:
    return db.execute(update(rooms).where(rooms.c.id == room_id).values(**changes).returning(rooms)).one()


def start_rooms(db: Connection, room_ids: Collection[str], second: int) -> None:
    """A live class starts with its first reading, however long before the room was made."""
    db.execute(
        update(rooms).where(rooms.c.id.in_(room_ids), rooms.c.started_at.is_(None)).values(started_at=second)
    )


def open_among(db: Connection, room_ids: Collection[str]) -> set[str]:
    return set(db.scalars(select(rooms.c.id).where(rooms.c.id.in_(room_ids), rooms.c.ended_at.is_(None))))


def end_forgotten_classes(db: Connection) -> None:
    overdue = [rooms.c.kind == "live", rooms.c.ended_at.is_(None), rooms.c.started_at < now() - MAX_CLASS_S]
    db.execute(update(rooms).where(*overdue).values(ended_at=rooms.c.started_at + MAX_CLASS_S))


def delete_room(db: Connection, room_id: str) -> None:
    db.execute(delete(rooms).where(rooms.c.id == room_id))
