"""The engine that every stream of frames goes through."""

import math
from array import array
from dataclasses import replace

import numpy as np

from classtide.analysis.dips import find_dips, usual_engagement
from classtide.analysis.history import History
from classtide.analysis.models import ModelChoice, open_model, rate_of, settled
from classtide.analysis.notes import write_notes
from classtide.analysis.seconds import Seconds
from classtide.core.cues import Box
from classtide.core.curve import Curve
from classtide.core.errors import InputError
from classtide.core.frame import MAX_DURATION_S, Floats, Frame
from classtide.core.learner import Learner
from classtide.core.prediction import Model
from classtide.core.reading import LearnerReading, Reading
from classtide.core.settings import Settings
from classtide.core.states import State
from classtide.core.timeline import Note, Source, Timeline
from classtide.faces.place import Place
from classtide.faces.places import TRIAL_S
from classtide.faces.tracker import Tracker

LIVELY_MOVES = 4  # a slide that fades in, or gives way to another, makes fewer


class Analyzer:
    """Takes the frames of one stream in order of time. It keeps cues, and no pictures."""

    def __init__(
        self, settings: Settings | None = None, name: str = "stream", *, model: ModelChoice = None
    ) -> None:
        self.model = open_model(model)
        self.settings = settled(settings, self.model)
        self.rate_fps = rate_of(settings, self.model)
        self._name = name
        self._tracker = Tracker(self.settings.one_learner)
        self._histories: dict[int, History] = {}
        self._times_s = array("d")
        self._size = (0, 0)
        self._modelled = None
        if self.model:
            from classtide.analysis.modelled import Modelled

            self._modelled = Modelled(self.model)

    def push(self, frame: Frame) -> Reading:
        """Analyse a frame, and return each learner's state as far as it can be known now."""
        time_s = frame.time_s
        if not (self._times_s[-1] if self._times_s else 0) <= time_s <= MAX_DURATION_S:
            raise InputError(f"frame times must rise from 0 to at most {MAX_DURATION_S} s; got {time_s:g} s")
        sightings = self._tracker.update(frame)
        self._size = max(self._size, frame.size)
        self._times_s.append(time_s)

        states, seen = {}, {}
        for number, (cues, moved) in sightings.items():
            if number not in self.settings.exclude_learners and not self.settings.excludes(cues.box):
                history = self._histories.get(number) or self._histories.setdefault(number, History())
                states[number] = history.add(len(self._times_s) - 1, time_s, cues, moved)
                if states[number] is not State.NOT_SEEN:
                    seen[number] = cues

        places = sorted(self._tracker.places.active, key=lambda place: place.number)
        predictions = (
            self._modelled.update(frame, {p.number: p.box for p in places}, seen) if self._modelled else {}
        )
        learners = [
            LearnerReading(
                number, states.get(number, State.NOT_SEEN), seen.get(number), predictions.get(number)
            )
            for place in places
            if (number := place.number) in self._histories
            and (self._is_lively(place) or (number in seen and place.settled_s < TRIAL_S))
        ]
        return Reading(time_s, frame.size, learners)

    def finish(self, end_s: float | None = None) -> Timeline:
        """Return the timeline so far, corrected with hindsight. It runs to `end_s`, or to the last frame."""
        times_s = np.array(self._times_s)
        duration_s = max(int(times_s[-1]) + 1, math.ceil(end_s or 0)) if len(times_s) else 0
        seconds = Seconds(times_s, duration_s, self.rate_fps)
        places = self._tracker.places

        learners, measures, pictures = [], {}, 0
        for place in sorted(places.active + places.retired, key=lambda place: place.number):
            if place.number not in self._histories:
                continue
            if not self._is_lively(place):
                pictures += place.settled_s >= TRIAL_S
            elif summary := self._summarise(place, times_s, seconds):
                learners.append(summary[0])
                measures[place.number] = summary[1]

        about = self.model.about if self.model else Model()
        curve = Curve.of(learners, duration_s, about)
        timeline = Timeline(
            Source(self._name, *self._size),
            duration_s,
            self.settings,
            about,
            usual_engagement(curve),
            find_dips(curve),
            notes=[Note("model", caveat) for caveat in self.model.caveats] if self.model else [],
            layout_changes_s=sorted({int(time_s) for time_s in places.layout_changes_s}),
            learners=learners,
            measures=measures,
        )
        return replace(timeline, notes=timeline.notes + write_notes(timeline, pictures))

    def _summarise(self, place: Place, times_s: Floats, seconds: Seconds) -> tuple[Learner, Floats] | None:
        history = self._histories[place.number]
        codes = history.judge_with_hindsight(times_s)
        runs, measures = seconds.summarise(history.frames, codes, history.cues, place.spans)
        if all(run.state is State.NOT_SEEN for run in runs):
            return None
        learner = Learner(place.number, Box(*(round(edge, 4) for edge in place.seat)), runs)
        if not self._modelled:
            return learner, measures
        labels, probabilities = self._modelled.summarise(place.number, runs)
        return replace(learner, labels=labels), np.hstack([measures, probabilities])

    def _is_lively(self, place: Place) -> bool:
        """Whether this is a person and not a picture. A very short stream has to prove less."""
        duration_s = self._times_s[-1] - self._times_s[0]
        return place.moves >= min(LIVELY_MOVES, len(self._times_s) // 3, int(duration_s / 1.5))
