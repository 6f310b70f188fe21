"""A teacher's markers, some of which are questions to the class."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, get_args

from sqlalchemy import Connection, delete, func, insert, select

from classtide.core.timeline import Marker
from classtide.server.config import MIN_ANONYMOUS
from classtide.server.store.database import Record, now
from classtide.server.store.rooms import lock_rooms
from classtide.server.store.schema import answers, markers, totals

Answer = Literal["yes", "partly", "no"]
OPEN_S = 90  # how long a question can be answered


def add_marker(db: Connection, room_id: str, text: str, is_question: bool) -> int:
    adding = insert(markers).values(room_id=room_id, second=now(), text=text, is_question=is_question)
    return int(db.execute(adding.returning(markers.c.id)).scalar_one())


def count_markers(db: Connection, room_id: str) -> int:
    return db.scalar(select(func.count()).where(markers.c.room_id == room_id)) or 0


def open_questions(db: Connection, room_ids: Collection[str]) -> dict[str, Record]:
    """The latest of each room."""
    recent = [markers.c.room_id.in_(room_ids), markers.c.is_question, markers.c.second > now() - OPEN_S]
    return {row.room_id: row for row in db.execute(select(markers).where(*recent).order_by(markers.c.id))}


def store_answer(db: Connection, marker_id: int, learner: Record, answer: Answer) -> None:
    lock_rooms(db, [learner.room_id])  # or two clicks at once could count twice
    db.execute(delete(answers).where(answers.c.marker_id == marker_id, answers.c.learner_id == learner.id))
    named = learner.name is not None
    db.execute(insert(answers).values(marker_id=marker_id, learner_id=learner.id, named=named, answer=answer))


def markers_of(db: Connection, room_id: str, start: int) -> list[Marker]:
    """With their times counted from `start`."""
    given = select(answers.c.marker_id, answers.c.named, answers.c.answer, func.count()).join(markers)
    tallies: dict[tuple[int, bool], Counter[str]] = {}
    for marker_id, named, answer, count in db.execute(
        given.where(markers.c.room_id == room_id).group_by(
            answers.c.marker_id, answers.c.named, answers.c.answer
        )
    ):
        tallies.setdefault((marker_id, named), Counter())[answer] = count

    then = [totals.c.room_id == room_id, totals.c.second == markers.c.second, ~totals.c.named]
    present = (
        select(func.coalesce(func.sum(totals.c.learners), 0))
        .where(*then)
        .scalar_subquery()
        .label("anonymous")
    )
    found = []
    for row in db.execute(
        select(markers, present).where(markers.c.room_id == room_id).order_by(markers.c.id)
    ):
        named, anonymous = (tallies.get((row.id, side), Counter()) for side in (True, False))
        shown = named + anonymous if max(row.anonymous, anonymous.total()) >= MIN_ANONYMOUS else named
        counts = {answer: shown[answer] for answer in get_args(Answer)} if row.is_question else None
        found.append(Marker(row.second - start, row.text, counts))
    return found
