"""Brings a data folder of an earlier release up to date.

This is apart from the schema's migrations, which run once for all machines and may not see this folder.
It can be stopped at any point and run again.
"""

import shutil
from pathlib import Path

from sqlalchemy import Engine

from classtide.batch.filenames import TIMELINE_FILES
from classtide.server import worker
from classtide.server.folder import contents
from classtide.server.store import recordings

EIGHT = "[a-z0-9_]" * 8  # random characters, as a glob
# Up to release 0.2, transcripts and rooms' exports passed through temporary folders.
LEFT_BY_A_KILL = (
    worker.TRANSCRIPT,
    *(f".{name}.{EIGHT}.part" for name in (worker.TRANSCRIPT, *TIMELINE_FILES, "totals.csv")),
)


def migrate_folder(data: Path, engine: Engine) -> None:
    for folder in contents.recording_folders(data):
        _store_files(folder, engine)
    for pattern in LEFT_BY_A_KILL:
        for file in list(data.glob(f"tmp{EIGHT}/{pattern}")):
            shutil.rmtree(file.parent, ignore_errors=True)


def _store_files(folder: Path, engine: Engine) -> None:
    """Release 0.1 kept transcripts and results in the folder. The sweep deletes them once they are stored."""
    with engine.begin() as db:
        job = recordings.find_recording(db, folder.name)
        if not job or job.status == "failed" or recordings.has_files(db, job.id):
            return
        names = TIMELINE_FILES if job.status == "done" else [worker.TRANSCRIPT]
        found = {name: (folder / name).read_bytes() for name in names if (folder / name).exists()}
        if found and recordings.advance(db, job):
            recordings.replace_files(db, job.id, found)
