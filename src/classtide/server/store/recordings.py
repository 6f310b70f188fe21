"""Uploaded recordings, which are also the queue of analyses."""

from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, and_, delete, insert, or_, select, update

from classtide.server.store.database import Record, new_id, now
from classtide.server.store.schema import recordings

Status = Literal["uploading", "waiting", "analysing", "done", "failed"]
Recording = Record
SILENT_S = 8  # a job whose server has said nothing for this long is taken up again
ABANDONED_S = 86400


def add_recording(db: Connection, teacher_id: str, name: str) -> Recording:
    fresh = {
        "status": "uploading",
        "progress": 0,
        "message": "",
        "attempts": 0,
        "created_at": now(),
        "touched_at": now(),
    }
    return db.execute(
        insert(recordings)
        .values(id=new_id(), teacher_id=teacher_id, name=name, **fresh)
        .returning(recordings)
    ).one()


def recordings_of(db: Connection, teacher_id: str) -> Sequence[Recording]:
    own = select(recordings).where(recordings.c.teacher_id == teacher_id)
    return db.execute(own.order_by(recordings.c.created_at.desc())).all()


def find_recording(db: Connection, recording_id: str) -> Recording | None:
    return db.execute(select(recordings).where(recordings.c.id == recording_id)).first()


def advance(db: Connection, recording: Recording, **changes: Any) -> bool:
    """Change it, unless it has been deleted or taken over since `recording` was read."""
    same = [recordings.c.status == recording.status, recordings.c.attempts == recording.attempts]
    changing = (
        update(recordings).where(recordings.c.id == recording.id, *same).values(touched_at=now(), **changes)
    )
    return bool(db.execute(changing).rowcount)


def claim_job(db: Connection) -> Recording | None:
    orphaned = and_(recordings.c.status == "analysing", recordings.c.touched_at < now() - SILENT_S)
    due = (
        select(recordings)
        .where(or_(recordings.c.status == "waiting", orphaned))
        .order_by(recordings.c.created_at)
    )
    job = db.execute(due.limit(1)).first()
    if job and advance(db, job, status="analysing", attempts=job.attempts + 1, progress=0):
        return find_recording(db, job.id)
    return None


def abandoned_uploads(db: Connection) -> Sequence[str]:
    stale = [recordings.c.status == "uploading", recordings.c.touched_at < now() - ABANDONED_S]
    return db.scalars(select(recordings.c.id).where(*stale)).all()


def delete_recording(db: Connection, recording_id: str) -> None:
    db.execute(delete(recordings).where(recordings.c.id == recording_id))
