"""The result for a whole recording."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from classtide.core.curve import Curve, Totals
from classtide.core.frame import Floats
from classtide.core.learner import Learner
from classtide.core.prediction import Model, Prediction
from classtide.core.settings import Settings
from classtide.core.states import State

MEASURES = ("x", "y", "w", "h", "yaw_deg", "pitch_deg", "eye_openness")


@dataclass(frozen=True, slots=True)
class Caption:
    start_s: float
    end_s: float
    text: str


@dataclass(frozen=True, slots=True)
class Dip:
    start_s: int
    end_s: int
    engagement: float
    coverage: float
    cause: str  # a state, or a trained model's label
    lost_learner_s: float  # engaged learner-seconds short of the usual level; dips are ranked by it
    said: list[Caption] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Note:
    """Something to know before trusting the figures."""

    code: str
    text: str

    @property
    def is_serious(self) -> bool:
        """Whether the figures may not describe the class at all."""
        return self.code in ("truncated", "no_faces", "few_faces", "speaker_view", "low_coverage", "model")


@dataclass(frozen=True, slots=True)
class Marker:
    time_s: int
    text: str
    answers: dict[str, int] | None = None  # if it was a question to the class


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    width: int
    height: int
    kind: Literal["recording", "webcam", "live", "lesson"] = "recording"


class Row(NamedTuple):
    """One learner in one second. What was not measured is None."""

    time_s: int
    learner: int
    state: State
    x: float | None = None
    y: float | None = None
    w: float | None = None
    h: float | None = None
    yaw_deg: float | None = None
    pitch_deg: float | None = None
    eye_openness: float | None = None
    prediction: Prediction | None = None


@dataclass(frozen=True)
class Timeline:
    source: Source
    duration_s: int
    settings: Settings
    model: Model
    usual_engagement: float | None
    dips: list[Dip]  # the worst first
    notes: list[Note]
    layout_changes_s: list[int]
    learners: list[Learner]
    markers: list[Marker] = field(default_factory=list)
    totals: Totals | None = None  # a live room's, which take in its anonymous learners
    # By learner id, MEASURES and any probabilities for each second of its runs. JSON does not hold them.
    measures: dict[int, Floats] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def curve(self) -> Curve:
        return Curve.of(self.learners, self.duration_s, self.model, self.totals)

    @property
    def engagement(self) -> float | None:
        return self.curve.engagement_over()

    @property
    def coverage(self) -> float:
        return self.curve.coverage_over()

    @property
    def class_size(self) -> int:
        """The most learners in the picture at one time."""
        return int(self.curve.present.max(initial=0))

    def rows(self) -> Iterator[Row]:
        """Yield a row for each learner and second, in order of time."""
        return heapq.merge(*map(self._rows_of, self.learners))

    def _rows_of(self, learner: Learner) -> Iterator[Row]:
        measures, done, width = self.measures.get(learner.id), 0, len(MEASURES)
        label_runs, label_run = iter(learner.labels), None
        for start_s, end_s, state in learner.runs:
            rows: list[list[Any]] = [[None] * width] * (end_s - start_s)
            if measures is not None:
                block, done = measures[done : done + len(rows)], done + len(rows)
                rows = np.where(np.isnan(block), None, block.astype(object)).tolist()  # type: ignore[call-overload]
            for second, values in enumerate(rows, start_s):
                prediction = None
                if learner.labels and state is not State.NOT_SEEN:
                    label_run = label_run if label_run and second < label_run.end_s else next(label_runs)
                    prediction = self.model.predicts(
                        values[width:] or label_run.probabilities, label_run.label
                    )
                yield Row._make((second, learner.id, state, *values[:width], prediction))
