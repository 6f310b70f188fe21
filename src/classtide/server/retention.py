"""Deletes what has passed its time."""

import shutil

from sqlalchemy import Engine

from classtide.server import worker
from classtide.server.config import Config
from classtide.server.store import recordings
from classtide.server.store.accounts import expire_secrets
from classtide.server.store.learners import expire_learner
from classtide.server.store.rooms import end_forgotten_classes

EVERY_S = 60


def sweep(config: Config, engine: Engine) -> None:
    more = True
    while more:  # a transaction each, so that live classes are not kept waiting
        with engine.begin() as db:
            more = expire_learner(db)
    for step in (expire_secrets, end_forgotten_classes, recordings.delete_abandoned):
        with engine.begin() as db:
            step(db)
    # A video is left behind by a kill, or when its recording was deleted through another machine.
    for video in list(config.data.glob(f"recordings/*/*{worker.VIDEO}*")):
        with engine.connect() as db:
            job = recordings.find_recording(db, video.parent.name)
        if not job or job.status == worker.FAILED:
            shutil.rmtree(video.parent, ignore_errors=True)
        elif job.status == worker.DONE:
            video.unlink(missing_ok=True)
    if engine.dialect.name == "sqlite":  # its log would keep copies of what was deleted
        with engine.connect() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
