"""Works through the uploads, one at a time."""

import asyncio
import logging
import shutil
import sys
from asyncio.subprocess import PIPE
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection, Engine

from classtide.batch.results import TIMELINE_FILES
from classtide.server import metrics, worker
from classtide.server.config import Config
from classtide.server.store.recordings import Recording, advance, claim_job, read_file, replace_files

T = TypeVar("T")
MAX_ATTEMPTS = 3
BEAT_S = 1.0

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, config: Config, engine: Engine) -> None:
        self._config, self._engine = config, engine

    async def do_next(self) -> bool:
        """Return whether there was one."""
        if not (job := await self._in_database(partial(claim_job, has_video=self._has_video))):
            return False
        log.info("Analysing recording %s, attempt %d", job.id, job.attempts)
        await self._in_database(partial(self._fetch_transcript, job=job))
        last_line = await self._analyse(job) if job.attempts <= MAX_ATTEMPTS else ""
        if last_line is not None and await self._in_database(
            partial(self._end, job=job, last_line=last_line)
        ):
            shutil.rmtree(self._config.recording_folder(job.id), ignore_errors=True)
        return True

    def _has_video(self, recording_id: str) -> bool:
        return (self._config.recording_folder(recording_id) / worker.VIDEO).exists()

    def _fetch_transcript(self, db: Connection, job: Recording) -> None:
        if transcript := read_file(db, job.id, worker.TRANSCRIPT):
            (self._config.recording_folder(job.id) / worker.TRANSCRIPT).write_bytes(transcript)

    def _end(self, db: Connection, job: Recording, last_line: str) -> bool:
        status, _, message = last_line.partition(" ")
        if status not in (worker.DONE, worker.FAILED):
            status, message = worker.FAILED, "The analysis stopped unexpectedly. The file may be damaged."
        folder, names = self._config.recording_folder(job.id), TIMELINE_FILES * (status == worker.DONE)
        results = {name: (folder / name).read_bytes() for name in names}
        if not advance(db, job, status=status, message=message, progress=1):
            return False
        replace_files(db, job.id, results)
        metrics.JOBS.labels(status).inc()
        log.info("Recording %s: %s", job.id, status)
        return True

    async def _analyse(self, job: Recording) -> str | None:
        """Return the worker's last line, or None if the job was deleted or taken over meanwhile."""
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
