"""Fails the jobs whose video no process can see, so that none waits for ever."""

import logging

from sqlalchemy import Engine

from classtide.server import metrics, worker
from classtide.server.config import Config
from classtide.server.store import recordings

EVERY_S = 2
PATIENCE = 10  # rounds without a heartbeat

log = logging.getLogger(__name__)


class Watchdog:
    """Each process gives a heartbeat to the jobs whose video it sees, and listens for the others'.

    Silence is counted in rounds, not by the clock, so a restart or the database's outage fails nothing.
    """

    def __init__(self, config: Config, engine: Engine) -> None:
        self._config, self._engine = config, engine
        self._silences: dict[tuple[str, int], int] = {}  # rounds, by a job's id and its last heartbeat

    def check(self) -> None:
        with self._engine.connect() as db:
            jobs = recordings.needing_video(db)
        silences = {}
        for job in jobs:
            if (self._config.recording_folder(job.id) / worker.VIDEO).exists():
                with self._engine.begin() as db:
                    recordings.beat(db, job)
            elif job.status != "missing":
                silences[job.id, job.heartbeats] = rounds = (
                    self._silences.get((job.id, job.heartbeats), 0) + 1
                )
                if rounds > PATIENCE:
                    self._give_up(job)
        self._silences = silences

    def _give_up(self, job: recordings.Recording) -> None:
        with self._engine.begin() as db:
            if recordings.mark_missing(db, job):
                metrics.JOBS.labels("failed").inc()
                log.warning("Recording %s: its video is in no running server's data folder", job.id)
