"""Works through the uploads, one at a time."""

import asyncio
import logging
import sys
from asyncio.subprocess import PIPE
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from classtide.server import metrics, worker
from classtide.server.config import Config
from classtide.server.store.recordings import Recording, advance, claim_job

T = TypeVar("T")
MAX_ATTEMPTS = 3
BEAT_S = 1.0

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, config: Config, engine: Engine) -> None:
        self._config, self._engine = config, engine

    async def run(self) -> None:
        while True:
            try:
                if job := await self._in_database(claim_job):
                    await self._do(job)
                    continue
            except (SQLAlchemyError, OSError) as error:
                log.error("A job could not be run, and will be tried again: %s", str(error).splitlines()[0])
            await asyncio.sleep(BEAT_S)

    async def _do(self, job: Recording) -> None:
        log.info("Analysing recording %s, attempt %d", job.id, job.attempts)
        last_line = await self._analyse(job) if job.attempts <= MAX_ATTEMPTS else ""
        if last_line is None:
            return
        status, _, message = last_line.partition(" ")
        if status not in (worker.DONE, worker.FAILED):
            status, message = worker.FAILED, "The analysis stopped unexpectedly. The file may be damaged."
        if await self._in_database(
            partial(advance, recording=job, status=status, message=message, progress=1)
        ):
            for name in (worker.VIDEO, worker.TRANSCRIPT):
                (self._config.recording_folder(job.id) / name).unlink(missing_ok=True)
        metrics.JOBS.labels(status).inc()
        log.info("Recording %s: %s", job.id, status)

    async def _analyse(self, job: Recording) -> str | None:
        """Return the worker's last line, or None if the job was deleted meanwhile."""
        model = self._config.model
        arguments = [str(self._config.recording_folder(job.id)), job.name, str(model.folder) if model else ""]
        command = [sys.executable, "-X", "utf8", "-P", "-m", worker.__name__, *arguments]
        # In a session of its own, Ctrl+C does not reach it, which would count as the file's fault.
        process = await asyncio.create_subprocess_exec(*command, stdout=PIPE, start_new_session=True)
        line = ""

        async def read() -> None:
            nonlocal line
            assert process.stdout
            async for raw in process.stdout:
                line = raw.decode(errors="replace").strip()

        reading = asyncio.ensure_future(read())
        try:
            while not (await asyncio.wait([reading], timeout=BEAT_S))[0]:
                progress = float(line) if line[:1].isdecimal() else float(bool(line))
                if not await self._in_database(partial(advance, recording=job, progress=progress)):
                    return None
            return line
        finally:
            reading.cancel()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _in_database(self, work: Callable[[Connection], T]) -> T:
        def transaction() -> T:
            with self._engine.begin() as db:
                return work(db)

        return await asyncio.to_thread(transaction)
