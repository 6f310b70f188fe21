"""A teacher's rooms."""

import logging
from functools import partial
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from classtide.core.timeline_json import write_timeline
from classtide.report.pages import write_report
from classtide.report.tables import write_timeline_csv, write_totals_csv
from classtide.server.config import MAX_MARKERS, RETENTION_DAYS, Config
from classtide.server.dashboard import Dashboard, dashboard
from classtide.server.folder.drafts import delete_drafts, draft_of
from classtide.server.store import markers, rooms
from classtide.server.store.database import now
from classtide.server.timelines import room_timeline
from classtide.server.web.context import App, Db, OwnRoom, Teacher, own_origin
from classtide.server.web.fields import Line, Origin
from classtide.server.web.files import RAW_BODY, check_video, receive_file, result_file

router = APIRouter(prefix="/api/rooms", tags=["rooms"])
log = logging.getLogger(__name__)


class RoomChange(BaseModel):
    title: Line | None = None
    origins: list[Origin] | None = Field(default=None, max_length=20)


class NewRoom(BaseModel):
    title: Line
    kind: Literal["live", "lesson"] = "live"
    retention_days: int = Field(
        default=RETENTION_DAYS, ge=1, le=365, description="How long each learner's own rows are kept."
    )
    origins: list[Origin] = Field(default=[], max_length=20, description="Where course pages may join from.")


class Room(NewRoom):
    id: str
    code: str
    join_url: str
    created_at: int
    ended_at: int | None
    record_store: str | None = Field(description="The host that gets its summaries when it ends.")


class NewMarker(BaseModel):
    text: Line


class NewQuestion(BaseModel):
    text: Line = "Are you following?"


class Added(BaseModel):
    id: int


def describe_room(room: rooms.Room, request: Request) -> Room:
    return Room(**room._mapping, join_url=f"{own_origin(request)}/join/{room.code}")


def open_room(db: Connection, config: Config, teacher_id: str, title: str, **choices: Any) -> rooms.Room:
    """Make a room under this server's model and record store. `choices` are other fields of `NewRoom`."""
    settings = NewRoom.model_construct(title=title, **choices).model_dump()
    room = rooms.create_room(db, teacher_id, config.about_model, record_store=config.record_store, **settings)
    log.info("Room %s was made", room.id)
    return room


@router.post("", status_code=201)
def create_room(body: NewRoom, request: Request, db: Db, teacher: Teacher, app: App) -> Room:
    room = open_room(db, app.config, teacher.id, **body.model_dump())
    return describe_room(room, request)


@router.get("")
def list_rooms(request: Request, db: Db, teacher: Teacher) -> list[Room]:
    return [describe_room(room, request) for room in rooms.rooms_of(db, teacher.id)]


@router.get("/{room_id}")
def read_room(request: Request, room: OwnRoom) -> Room:
    return describe_room(room, request)


@router.patch("/{room_id}")
def change_room(body: RoomChange, request: Request, db: Db, room: OwnRoom) -> Room:
    changes = body.model_dump(exclude_none=True)
    return describe_room(rooms.change_room(db, room.id, **changes) if changes else room, request)


@router.post("/{room_id}/end")
def end_room(request: Request, db: Db, room: OwnRoom) -> Room:
    """Disconnect the learners, and take no more."""
    log.info("Room %s was ended", room.id)
    return describe_room(rooms.change_room(db, room.id, ended_at=room.ended_at or now()), request)


@router.delete("/{room_id}", status_code=204)
def delete_room(db: Db, room: OwnRoom, app: App) -> None:
    """Delete the room with its learners, totals and video."""
    rooms.delete_room(db, room.id)
    app.config.lesson_video(room.id).unlink(missing_ok=True)
    delete_drafts(app.config.lesson_video(room.id))
    log.info("Room %s was deleted", room.id)


@router.get("/{room_id}/live")
def read_dashboard(db: Db, room: OwnRoom) -> Dashboard:
    return dashboard(db, room)


@router.post("/{room_id}/markers", status_code=201)
def drop_marker(body: NewMarker, db: Db, room: OwnRoom) -> Added:
    return _add_marker(db, room, body.text, is_question=False)


@router.post("/{room_id}/questions", status_code=201)
def ask_the_class(body: NewQuestion, db: Db, room: OwnRoom) -> Added:
    return _add_marker(db, room, body.text, is_question=True)


@router.put("/{room_id}/video", status_code=204, openapi_extra=RAW_BODY)
async def upload_lesson_video(request: Request, room: OwnRoom, app: App) -> None:
    """Set the video of a self-paced lesson, once. Browsers must be able to play it."""
    path = app.config.lesson_video(room.id)
    refusal = HTTPException(409, "Only a lesson that has no video yet takes one.")

    def keep(draft: Path) -> None:
        check_video(draft)
        with app.engine.begin() as db:  # with the room locked, its deletion cannot miss the video
            if not rooms.lock_rooms(db, [room.id]) or path.exists():
                raise refusal
            draft.replace(path)

    if room.kind != "lesson" or path.exists():
        raise refusal
    await receive_file(request, path, "The file", keep)


@router.get("/{room_id}/{file}", response_class=Response)
def read_results(
    file: Literal["report.html", "timeline.csv", "timeline.json", "totals.csv"],
    db: Db,
    room: OwnRoom,
    app: App,
) -> Response:
    """The results so far. Only named learners have rows; totals.csv takes in the others."""
    timeline = room_timeline(db, room, with_learners=file != "totals.csv")
    video_url = f"/api/join/{room.code}/video" if app.config.lesson_video(room.id).exists() else None
    writers = {
        "report.html": partial(write_report, timeline, video_url),
        "timeline.csv": partial(write_timeline_csv, timeline),
        "timeline.json": partial(write_timeline, timeline),
        "totals.csv": partial(write_totals_csv, timeline),
    }
    with draft_of(
        app.config.lesson_video(room.id)
    ) as draft:  # so that it goes with the room, even after a kill
        writers[file](draft)
        return result_file(file, draft.read_bytes())


def _add_marker(db: Db, room: rooms.Room, text: str, is_question: bool) -> Added:
    if room.kind != "live" or room.ended_at:
        raise HTTPException(409, "Only a live class that has not ended takes markers and questions.")
    if markers.count_markers(db, room.id) >= MAX_MARKERS:
        raise HTTPException(409, f"A class takes {MAX_MARKERS} markers at most.")
    return Added(id=markers.add_marker(db, room.id, text, is_question))
