"""Uploading a recording to be analysed."""

import shutil
from pathlib import Path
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


def _describe(recording: recordings.Recording) -> RecordingProgress:
    status = "failed" if recording.status == "missing" else recording.status
    return RecordingProgress.model_validate({**recording._asdict(), "status": status})


def _own_recording(recording_id: str, db: Db, teacher: Teacher) -> recordings.Recording:
    row = recordings.find_recording(db, recording_id)
    return found(row if row and row.teacher_id == teacher.id else None, "recording")


def _unfinished_upload(
    recording: Annotated[recordings.Recording, Depends(_own_recording)],
) -> recordings.Recording:
    if recording.status not in ("uploading", "missing"):
        raise HTTPException(409, "This recording has its video already.")
    return recording


Own = Annotated[recordings.Recording, Depends(_own_recording)]
Uploading = Annotated[recordings.Recording, Depends(_unfinished_upload)]


@router.post("", status_code=201)
def begin_upload(body: NewRecording, db: Db, teacher: Teacher) -> RecordingProgress:
    """Then put its transcript, if there is one, and last its video."""
    return _describe(recordings.add_recording(db, teacher.id, body.name))


@router.put("/{recording_id}/transcript", status_code=204, openapi_extra=RAW_BODY)
async def upload_transcript(request: Request, recording: Uploading, app: App) -> None:
    def keep(path: Path) -> None:
        read_captions(path)
        with app.engine.begin() as db:
            if not recordings.advance(db, recording):
                raise HTTPException(409, TOO_LATE)
            recordings.replace_files(db, recording.id, {worker.TRANSCRIPT: path.read_bytes()})

    path = app.config.recording_folder(recording.id) / worker.TRANSCRIPT
    await receive_file(request, path, "The transcript", keep)


@router.put("/{recording_id}/video", status_code=204, openapi_extra=RAW_BODY)
async def upload_video(request: Request, recording: Uploading, app: App) -> None:
    """This starts the analysis. The video is deleted when that ends."""
    path = app.config.recording_folder(recording.id) / worker.VIDEO

    def keep(draft: Path) -> None:
        check_video(draft)
        with app.engine.begin() as db:  # of two uploads at once, the later must not replace the video
            if not recordings.queue(db, recording):
                raise HTTPException(409, TOO_LATE)
            draft.replace(path)

    await receive_file(request, path, recording.name, keep)


@router.get("")
def list_recordings(db: Db, teacher: Teacher) -> list[RecordingProgress]:
    return [_describe(row) for row in recordings.recordings_of(db, teacher.id)]


@router.get("/{recording_id}")
def read_progress(recording: Own) -> RecordingProgress:
    return _describe(recording)


@router.get("/{recording_id}/{file}", response_class=Response)
def read_results(
    file: Literal["report.html", "timeline.csv", "timeline.json"], recording: Own, db: Db
) -> Response:
    if recording.status != "done":
        raise HTTPException(409, "This recording has not been analysed.")
    if (content := recordings.read_file(db, recording.id, file)) is None:
        raise HTTPException(404, "This recording's results are no longer on the server.")
    return result_file(file, content)


@router.delete("/{recording_id}", status_code=204)
def delete_recording(recording: Own, db: Db, app: App) -> None:
    recordings.delete_recording(db, recording.id)
    shutil.rmtree(app.config.recording_folder(recording.id), ignore_errors=True)
