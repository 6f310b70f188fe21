"""Turns a room's stored seconds into the timeline that reports are made from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from sqlalchemy import Connection

from classtide.analysis.dips import find_dips, usual_engagement
from classtide.core.curve import Curve
from classtide.core.learner import Learner, Run
from classtide.core.prediction import LabelRun, Model
from classtide.core.settings import DEFAULT_RATE_FPS, Settings
from classtide.core.states import State
from classtide.core.timeline import Note, Source, Timeline
from classtide.server.config import MIN_ANONYMOUS
from classtide.server.store.database import Record, now
from classtide.server.store.learners import named_learners
from classtide.server.store.markers import markers_of
from classtide.server.store.readings import seconds_of, shown_totals
from classtide.server.store.rooms import Room

ANONYMITY = Note(
    "anonymity",
    f"Anonymous learners count only in the seconds when there were at least {MIN_ANONYMOUS} of them. "
    "Those who declined or paused are not counted at all.",
)


def first_second(room: Room) -> int:
    return 0 if room.kind == "lesson" else int(room.started_at or room.ended_at or now())


def class_timeline(db: Connection, room: Room, start: int, end: int | None = None) -> Timeline:
    """The totals alone, from the stored second `start` to `end`, or to the last that there is."""
    model = Model(**room.model)
    totals = shown_totals(db, room.id, model.labels, start, end)
    duration_s = len(totals.states[State.ENGAGED])
    curve = Curve.of([], duration_s, model, totals)
    return Timeline(
        Source(room.title, 0, 0, room.kind),
        duration_s,
        Settings(DEFAULT_RATE_FPS, one_learner=True),
        model,
        usual_engagement(curve),
        find_dips(curve),
        notes=[ANONYMITY],
        layout_changes_s=[],
        learners=[],
        markers=markers_of(db, room.id, start),
        totals=totals,
    )


def room_timeline(db: Connection, room: Room) -> Timeline:
    """The whole room, with the learners who gave a name."""
    start = first_second(room)
    timeline = class_timeline(db, room, start)
    everyone = (named_learner(db, row, start, timeline.duration_s) for row in named_learners(db, room.id))
    learners = [replace(one, id=n) for n, one in enumerate((one for one in everyone if one.runs), start=1)]
    last_s = max(0, timeline.duration_s - 1)
    markers = [replace(marker, time_s=min(max(marker.time_s, 0), last_s)) for marker in timeline.markers]
    return replace(timeline, learners=learners, markers=markers)


def named_learner(db: Connection, learner: Record, start: int, duration_s: int) -> Learner:
    rows = [row for row in seconds_of(db, learner.id, start) if row.second < start + duration_s]
    labels = [
        LabelRun(*span, label, np.mean([row.probabilities for row in run], axis=0).round(3).tolist())
        for span, label, run in _runs(rows, "label", start)
        if label
    ]
    return Learner(learner.id, None, state_runs(rows, start), labels, learner.name)


def state_runs(rows: Sequence[Record], start: int) -> list[Run]:
    return [Run(*span, State(state)) for span, state, _ in _runs(rows, "state", start)]


def _runs(
    rows: Sequence[Record], column: str, start: int
) -> Iterator[tuple[tuple[int, int], Any, list[Record]]]:
    """Yield each stretch of consecutive seconds with one value in `column`."""
    for (value, _), numbered in groupby(
        enumerate(rows), lambda pair: (getattr(pair[1], column), pair[1].second - pair[0])
    ):
        run = [row for _, row in numbered]
        yield (run[0].second - start, run[-1].second + 1 - start), value, run
