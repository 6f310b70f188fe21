"""The engine that every stream of frames goes through."""

import math
from array import array
from dataclasses import replace

import numpy as np

from classtide.analysis.dips import find_dips, usual_engagement
from classtide.analysis.history import History
from classtide.analysis.notes import write_notes
from classtide.analysis.seconds import Seconds
from classtide.core.cues import Box
from classtide.core.errors import InputError
from classtide.core.frame import MAX_DURATION_S, Frame
from classtide.core.reading import LearnerReading, Reading
from classtide.core.settings import Settings
from classtide.core.states import State
from classtide.core.timeline import Curve, Learner, Model, Source, Timeline
from classtide.faces.place import Place
from classtide.faces.places import TRIAL_S
from classtide.faces.tracker import Tracker

LIVELY_MOVES = 4  # a slide that fades in, or gives way to another, makes fewer


class Analyzer:
    """Takes the frames of one stream in order of time. It keeps cues, and no pictures."""

    def __init__(self, settings: Settings | None = None, name: str = "stream") -> None:
        self.settings = settings or Settings()
        self._name = name
        self._tracker = Tracker()
        self._histories: dict[int, History] = {}
        self._times_s = array("d")
        self._size = (0, 0)

    def push(self, frame: Frame) -> Reading:
        """Analyse a frame, and return each learner's state as far as it can be known now."""
        time_s = frame.time_s
        if not (self._times_s[-1] if self._times_s else 0) <= time_s <= MAX_DURATION_S:
            raise InputError(f"frame times must rise from 0 to at most {MAX_DURATION_S} s; got {time_s:g} s")
        sightings = self._tracker.update(frame)
        self._size = max(self._size, frame.size)
        self._times_s.append(time_s)

        readings = []
        for place in sorted(self._tracker.places.active, key=lambda place: place.number):
            number = place.number
            reading = LearnerReading(number, State.NOT_SEEN, None)
            if (sighting := sightings.get(number)) and not self.settings.excludes(sighting.cues.box):
                history = self._histories.get(number) or self._histories.setdefault(number, History())
                state = history.add(len(self._times_s) - 1, time_s, *sighting)
                if state is not State.NOT_SEEN:
                    reading = LearnerReading(number, state, sighting.cues)
            on_trial = sighting is not None and place.settled_s < TRIAL_S
            if self._is_wanted(place) and (on_trial or self._is_lively(place)):
                readings.append(reading)
        return Reading(time_s, frame.size, readings)

    def finish(self, end_s: float | None = None) -> Timeline:
        """Return the timeline so far, corrected with hindsight. It runs to `end_s`, or to the last frame."""
        times_s = np.array(self._times_s)
        duration_s = max(int(times_s[-1]) + 1, math.ceil(end_s or 0)) if len(times_s) else 0
        seconds = Seconds(times_s, duration_s, self.settings.rate_fps)
        places = self._tracker.places

        learners, measures, pictures = [], {}, 0
        for place in sorted(places.active + places.retired, key=lambda place: place.number):
            if not self._is_wanted(place):
                continue
            if not self._is_lively(place):
                pictures += place.settled_s >= TRIAL_S
                continue
            history = self._histories[place.number]
            codes = history.judge_with_hindsight(times_s)
            runs, values = seconds.summarise(history.frames, codes, history.cues, place.spans)
            if any(run.state is not State.NOT_SEEN for run in runs):
                learners.append(Learner(place.number, Box(*(round(edge, 4) for edge in place.seat)), runs))
                measures[place.number] = values

        curve = Curve.of(learners, duration_s)
        timeline = Timeline(
            Source(self._name, *self._size),
            duration_s,
            self.settings,
            Model(),
            usual_engagement(curve),
            find_dips(curve),
            notes=[],
            layout_changes_s=sorted({int(time_s) for time_s in places.layout_changes_s}),
            learners=learners,
            measures=measures,
        )
        return replace(timeline, notes=write_notes(timeline, pictures))

    def _is_wanted(self, place: Place) -> bool:
        return place.number in self._histories and place.number not in self.settings.exclude_learners

    def _is_lively(self, place: Place) -> bool:
        """Whether this is a person and not a picture. A very short stream has to prove less."""
        duration_s = self._times_s[-1] - self._times_s[0]
        return place.moves >= min(LIVELY_MOVES, len(self._times_s) // 3, int(duration_s / 1.5))
