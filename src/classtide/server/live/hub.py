"""Keeps the open streams in step with the database, which is how they learn what requests did."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from classtide.server import metrics
from classtide.server.config import MAX_ROOM_SIZE, MAX_STREAMS
from classtide.server.live.attendance import Attendance
from classtide.server.live.pool import Pool
from classtide.server.live.stream import ENDED, REFUSED, REPLACED, Stream
from classtide.server.store.accounts import live_hashes
from classtide.server.store.database import Record
from classtide.server.store.learners import consents
from classtide.server.store.markers import open_questions
from classtide.server.store.readings import Second, store_seconds
from classtide.server.store.rooms import open_among, start_rooms

TICK_S = 0.5
MAX_UNSTORED = 200_000  # seconds held while the database is failing

log = logging.getLogger(__name__)


class _News(NamedTuple):
    open_rooms: set[str]
    questions: dict[str, Record]
    consents: dict[int, str | None]
    keys: set[str]


class Hub:
    def __init__(self, engine: Engine) -> None:
        self.pool = Pool()
        self._engine = engine
        self._learners: dict[Stream, Attendance] = {}
        self._keyed: dict[Stream, str] = {}  # with the hash of the key
        self._unstored: list[Second] = []
        self._active_rooms: set[str] = set()
        metrics.STREAMS.set_function(lambda: len(self._learners) + len(self._keyed))

    def has_space(self, room_id: str | None = None) -> bool:
        in_room = sum(attendance.room.id == room_id for attendance in self._learners.values())
        return len(self._learners) + len(self._keyed) < MAX_STREAMS and in_room < MAX_ROOM_SIZE

    @contextmanager
    def attending(self, stream: Stream, attendance: Attendance) -> Iterator[None]:
        for other, theirs in self._learners.items():
            if theirs.learner.id == attendance.learner.id:
                other.close(REPLACED, "opened in another window")
        self._learners[stream] = attendance
        try:
            yield
        finally:
            self._collect(self._learners.pop(stream), leaving=True)

    @contextmanager
    def keyed(self, stream: Stream, key_hash: str) -> Iterator[None]:
        self._keyed[stream] = key_hash
        try:
            yield
        finally:
            del self._keyed[stream]

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_S - time.time() % TICK_S + 0.02)  # just after each second ends
            self.pool.adapt()
            await self.tick()

    async def tick(self) -> None:
        learners, keyed = dict(self._learners), dict(self._keyed)
        for attendance in learners.values():
            self._collect(attendance)
        if not (learners or keyed or self._unstored):
            return
        seconds, rooms, self._unstored, self._active_rooms = self._unstored, self._active_rooms, [], set()
        try:
            news = await asyncio.to_thread(
                self._exchange, seconds, rooms, list(learners.values()), list(keyed.values())
            )
        except SQLAlchemyError as error:
            log.error("Readings could not be stored, and will be tried again: %s", str(error).splitlines()[0])
            metrics.STORE_FAILURES.inc()
            self._unstored, self._active_rooms = (
                (seconds + self._unstored)[-MAX_UNSTORED:],
                rooms | self._active_rooms,
            )
            return
        for stream, attendance in learners.items():
            _pass_on(news, stream, attendance)
        for stream, key_hash in keyed.items():
            if key_hash not in news.keys:
                stream.close(REFUSED, "the key was revoked")

    def _collect(self, attendance: Attendance, leaving: bool = False) -> None:
        if seconds := attendance.finished_seconds(self.pool.interval_s, leaving):
            self._unstored += seconds
            self._active_rooms.add(attendance.room.id)

    def _exchange(
        self, seconds: list[Second], active: set[str], present: list[Attendance], keys: list[str]
    ) -> _News:
        rooms = {attendance.room.id for attendance in present}
        with self._engine.begin() as db:
            if seconds:
                # A lesson's seconds are positions in its video, which are far smaller than any clock time.
                start_rooms(
                    db, active, min((s.second for s in seconds if s.second > 10**9), default=int(time.time()))
                )
                store_seconds(db, seconds)
            ids = [attendance.learner.id for attendance in present]
            return _News(
                open_among(db, rooms), open_questions(db, rooms), consents(db, ids), live_hashes(db, keys)
            )


def _pass_on(news: _News, stream: Stream, attendance: Attendance) -> None:
    room, learner = attendance.room, attendance.learner
    if room.id not in news.open_rooms:
        stream.close(ENDED, "the class has ended")
    elif learner.id not in news.consents:
        stream.close(REFUSED, "this learner's data was deleted")
    elif learner.consent and not news.consents[learner.id]:
        stream.close(REFUSED, "consent was withdrawn")
    elif (question := news.questions.get(room.id)) and question.id != attendance.asked:
        attendance.asked = question.id
        stream.send({"type": "question", "id": question.id, "text": question.text})
