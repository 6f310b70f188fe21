"""Deletes the files that a kill left behind, or whose recording was deleted through another machine."""

import logging
import shutil
from pathlib import Path

from sqlalchemy import Engine

from classtide.server import worker
from classtide.server.folder import contents, drafts
from classtide.server.store.database import now
from classtide.server.store.recordings import find_recording, has_files

SPARED, SPARED_S = ".spared", 86400

log = logging.getLogger(__name__)


def delete_abandoned_drafts(data: Path) -> None:
    for draft in contents.drafts(data):
        drafts.delete_if_abandoned(draft)


def spare_unknown_uploads(data: Path, engine: Engine) -> None:
    """For a start. A backup has its database's id but not its later uploads, and may be the wrong one."""
    for folder in contents.recording_folders(data):
        with engine.connect() as db:
            job = find_recording(db, folder.name)
        if job:
            (folder / SPARED).unlink(missing_ok=True)
        elif (folder / worker.VIDEO).exists() and not (folder / SPARED).exists():
            (folder / SPARED).touch()
            log.warning("The database does not know the upload in %s, which is deleted in a day", folder)


def delete_finished_uploads(data: Path, engine: Engine) -> None:
    for folder in contents.recording_folders(data):
        if not _is_needed(folder, engine):
            shutil.rmtree(folder, ignore_errors=True)


def _is_needed(folder: Path, engine: Engine) -> bool:
    with engine.connect() as db:
        if not (job := find_recording(db, folder.name)):
            return (folder / SPARED).exists() and (folder / SPARED).stat().st_mtime > now() - SPARED_S
        if job.status == "done":  # never the only copy of its results
            return not has_files(db, job.id)
        return job.status != "failed"
