"""Deletes what has passed its time."""

import asyncio
import logging
import shutil

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from classtide.server import worker
from classtide.server.config import Config
from classtide.server.store import recordings
from classtide.server.store.accounts import expire_secrets
from classtide.server.store.learners import expire_learner
from classtide.server.store.rooms import end_forgotten_classes

EVERY_S = 60

log = logging.getLogger(__name__)


async def keep_up(config: Config, engine: Engine) -> None:
    while True:
        try:
            await asyncio.to_thread(sweep, config, engine)
        except (SQLAlchemyError, OSError) as error:
            log.error(
                "Expired data could not be deleted, and will be tried again: %s", str(error).splitlines()[0]
            )
        await asyncio.sleep(EVERY_S)


def sweep(config: Config, engine: Engine) -> None:
    more = True
    while more:  # a transaction each, so that live classes are not kept waiting
        with engine.begin() as db:
            more = expire_learner(db)
    with engine.begin() as db:
        expire_secrets(db)
        end_forgotten_classes(db)
        for recording_id in recordings.abandoned_uploads(db):
            recordings.delete_recording(db, recording_id)
            shutil.rmtree(config.recording_folder(recording_id), ignore_errors=True)
        # An upload is left behind if the server was killed just as its analysis ended.
        for upload in config.data.glob(f"recordings/*/{worker.VIDEO}"):
            if (job := recordings.find_recording(db, upload.parent.name)) and job.status in (
                worker.DONE,
                worker.FAILED,
            ):
                upload.unlink()
    if engine.dialect.name == "sqlite":  # its log would keep copies of what was deleted
        with engine.connect() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
