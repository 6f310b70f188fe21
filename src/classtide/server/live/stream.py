"""One WebSocket of frames in and readings out. A frame is dropped as soon as it has been read."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from classtide.analysis.analyzer import Analyzer
from classtide.core.errors import InputError
from classtide.core.frame import Frame
from classtide.core.reading import LearnerReading
from classtide.core.settings import Settings
from classtide.media.photo import decode_photo
from classtide.models.trained import TrainedModel
from classtide.server import metrics
from classtide.server.config import MAX_FRAME_PIXELS, MAX_MESSAGES_A_SECOND
from classtide.server.live.messages import FrameNote, describe
from classtide.server.live.pool import Pool
from classtide.server.throttle import Throttle

OUTBOX_SIZE = 32
FREE_WORK_S, REST = 0.03, 5
# Close codes. After any but the last, connecting again will not help.
REFUSED, ENDED, REPLACED, BROKE_RULES, FULL = 4401, 4410, 4409, 4400, 1013


class _Arrival(NamedTuple):
    number: int
    picture: bytes
    note: FrameNote
    arrived_s: float


class FrameStream:
    def __init__(
        self,
        socket: WebSocket,
        pool: Pool,
        model: TrainedModel | None,
        on_reading: Callable[[LearnerReading | None, FrameNote], None] | None = None,
    ) -> None:
        self.accepts_frames = True
        self._socket, self._pool, self._on_reading = socket, pool, on_reading
        self._analyzer = Analyzer(Settings(one_learner=True), model=model)
        self._started_s = time.monotonic()
        self._rested_s = 0.0
        self._newest: _Arrival | None = None
        self._arrived = asyncio.Event()
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue(OUTBOX_SIZE)
        self._closing: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()

    async def run(self, paced: bool) -> None:
        jobs = [self._receive(), self._analyse(), self._deliver(), *([self._pace()] if paced else [])]
        tasks: list[asyncio.Future[Any]] = [asyncio.ensure_future(job) for job in jobs]
        try:
            done, _ = await asyncio.wait([*tasks, self._closing], return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):  # the other end has gone
                for task in done:
                    task.result()
                if self._closing.done():
                    await asyncio.wait_for(self._socket.close(*self._closing.result()), 2)
        finally:
            for task in tasks:
                task.cancel()

    def send(self, message: dict[str, Any]) -> None:
        """It never waits, so a client that does not read holds nobody up."""
        if self._outbox.full():
            self.close(FULL, "messages are not being read")
        else:
            self._outbox.put_nowait(message)

    def close(self, code: int, reason: str) -> None:
        if not self._closing.done():
            self._closing.set_result((code, reason))

    async def _receive(self) -> None:
        throttle, note, count = Throttle(MAX_MESSAGES_A_SECOND, 10 * MAX_MESSAGES_A_SECOND), FrameNote(), 0
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if not throttle.allows():
                return self.close(BROKE_RULES, f"more than {MAX_MESSAGES_A_SECOND} messages a second")
            if (picture := message.get("bytes")) is None:
                try:
                    note = FrameNote.model_validate_json(message["text"])
                except ValidationError:
                    return self.close(BROKE_RULES, "a text message must be JSON with time_s or position_s")
            elif not self.accepts_frames:
                return self.close(REFUSED, "frames need consent")
            else:
                if self._newest:
                    metrics.FRAMES.labels("superseded").inc()
                count += 1
                self._newest, note = _Arrival(count, picture, note, time.monotonic()), FrameNote()
                self._arrived.set()
        return None

    async def _analyse(self) -> None:
        while await self._arrived.wait():
            self._arrived.clear()
            if not self._newest:
                continue
            await asyncio.sleep(self._rested_s - time.monotonic())
            arrival, result = await self._pool.run(self._read_newest)
            if isinstance(result, InputError):
                metrics.FRAMES.labels("refused").inc()
                self.send({"type": "error", "frame": arrival.number, "message": str(result)})
                continue
            metrics.FRAMES.labels("read").inc()
            metrics.LATENCY.observe(time.monotonic() - arrival.arrived_s)
            if self._on_reading:
                self._on_reading(result, arrival.note)
            interval_ms = round(1000 * self._pool.interval_s)
            self.send(
                {"type": "reading", "frame": arrival.number, "interval_ms": interval_ms, **describe(result)}
            )

    def _read_newest(self) -> tuple[_Arrival, LearnerReading | InputError | None]:
        """This runs when the stream's turn comes, so it gets whichever frame is newest by then."""
        arrival, self._newest = self._newest, None
        assert arrival
        time_s = arrival.arrived_s - self._started_s if arrival.note.time_s is None else arrival.note.time_s
        started_s = time.monotonic()
        try:
            pixels = decode_photo(BytesIO(arrival.picture), "the frame", MAX_FRAME_PIXELS)
            return arrival, self._analyzer.push(Frame(pixels, time_s)).main_learner
        except InputError as error:
            return arrival, error.with_traceback(None)
        finally:  # a stream of costly frames must not crowd out the others
            self._rested_s = time.monotonic() + REST * (time.monotonic() - started_s - FREE_WORK_S)

    async def _deliver(self) -> None:
        while True:
            await self._socket.send_json(await self._outbox.get())

    async def _pace(self) -> None:
        """Browsers slow the timers of a tab that is out of sight, but not its messages."""
        while True:
            self.send({"type": "next"})
            await asyncio.sleep(self._pool.interval_s)
