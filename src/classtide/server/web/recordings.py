"""Uploading a recording to be analysed."""

import asyncio
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel

from classtide.media.captions import read_captions
from classtide.server import worker
from classtide.server.store import recordings
from classtide.server.web.context import App, Db, Teacher, found
from classtide.server.web.fields import Line
from classtide.server.web.files import RAW_BODY, check_video, receive_file, result_file

TOO_LATE = "This recording was deleted, or has its video already."

router = APIRouter(prefix="/api/recordings", tags=["recordings"])


class NewRecording(BaseModel):
    name: Line


class RecordingProgress(NewRecording):
    id: str
    status: recordings.Status
    progress: float
    message: str  # the summary, or why it failed
    created_at: int


def _own_recording(recording_id: str, db: Db, teacher: Teacher) -> recordings.Recording:
    row = recordings.find_recording(db, recording_id)
    return found(row if row and row.teacher_id == teacher.id else None, "recording")


def _unfinished_upload(
    recording: Annotated[recordings.Recording, Depends(_own_recording)],
) -> recordings.Recording:
    if recording.status != "uploading":
        raise HTTPException(409, "This recording has its video already.")
    return recording


Own = Annotated[recordings.Recording, Depends(_own_recording)]
Uploading = Annotated[recordings.Recording, Depends(_unfinished_upload)]


@router.post("", status_code=201)
def begin_upload(body: NewRecording, db: Db, teacher: Teacher) -> RecordingProgress:
    """Then put its transcript, if there is one, and last its video."""
    return RecordingProgress(**recordings.add_recording(db, teacher.id, body.name)._mapping)


@router.put("/{recording_id}/transcript", status_code=204, openapi_extra=RAW_BODY)
async def upload_transcript(request: Request, recording: Uploading, app: App) -> None:
    def keep(path: Path) -> None:
        read_captions(path)
        with app.engine.begin() as db:
            if not recordings.advance(db, recording):
                raise HTTPException(409, TOO_LATE)
            recordings.replace_files(db, recording.id, {worker.TRANSCRIPT: path.read_bytes()})

    with TemporaryDirectory(dir=app.config.data) as folder:
        await receive_file(request, Path(folder, worker.TRANSCRIPT), "The transcript", keep)


@router.put("/{recording_id}/video", status_code=204, openapi_extra=RAW_BODY)
async def upload_video(request: Request, recording: Uploading, app: App) -> None:
    """This starts the analysis. The video is deleted when that ends."""
    folder = app.config.recording_folder(recording.id)

    def queue() -> None:
        with app.engine.begin() as db:
            if not recordings.advance(db, recording, status="waiting"):
                if not recordings.find_recording(db, recording.id):
                    shutil.rmtree(folder, ignore_errors=True)
                raise HTTPException(409, TOO_LATE)

    await receive_file(request, folder / worker.VIDEO, recording.name, check_video)
    await asyncio.to_thread(queue)


@router.get("")
def list_recordings(db: Db, teacher: Teacher) -> list[RecordingProgress]:
    return [RecordingProgress(**row._mapping) for row in recordings.recordings_of(db, teacher.id)]


@router.get("/{recording_id}")
def read_progress(recording: Own) -> RecordingProgress:
    return RecordingProgress(**recording._mapping)


@router.get("/{recording_id}/{file}", response_class=Response)
def read_results(
    file: Literal["report.html", "timeline.csv", "timeline.json"], recording: Own, db: Db, app: App
) -> Response:
    if recording.status != "done":
        raise HTTPException(409, "This recording has not been analysed.")
    stored = recordings.read_file(db, recording.id, file)  # release 0.1 kept results in the data folder
    return result_file(file, stored or (app.config.recording_folder(recording.id) / file).read_bytes())


@router.delete("/{recording_id}", status_code=204)
def delete_recording(recording: Own, db: Db, app: App) -> None:
    recordings.delete_recording(db, recording.id)
    shutil.rmtree(app.config.recording_folder(recording.id), ignore_errors=True)
