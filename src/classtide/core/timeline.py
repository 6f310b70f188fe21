"""The result for a whole recording."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classtide.core import states
from classtide.core.cues import Box
from classtide.core.frame import Floats
from classtide.core.settings import Settings
from classtide.core.states import CODES, JUDGED, STATES, State

MEASURES = ("x", "y", "w", "h", "yaw_deg", "pitch_deg", "eye_openness")


class Run(NamedTuple):
    """Whole seconds in one state. The end is not included."""

    start_s: int
    end_s: int
    state: State


@dataclass(frozen=True)
class Learner:
    """A place in the picture over time, not an identity."""

    id: int
    seat: Box  # the face's usual box, in fractions of the frame
    runs: list[Run]  # they leave out the times when the place was not in the layout

    @cached_property
    def counts(self) -> Counter[State]:
        """Seconds in each state."""
        counts: Counter[State] = Counter()
        for start_s, end_s, state in self.runs:
            counts[state] += end_s - start_s
        return counts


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
    cause: State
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
        return self.code in ("truncated", "no_faces", "few_faces", "speaker_view", "low_coverage")


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Model:
    name: str = "default"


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


@dataclass(frozen=True)
class Curve:
    """The class, second by second."""

    counts: Floats  # learners, by second and state code

    @classmethod
    def of(cls, learners: list[Learner], duration_s: int) -> "Curve":
        counts = np.zeros((duration_s, len(STATES)), np.int32)
        for learner in learners:
            for start_s, end_s, state in learner.runs:
                counts[start_s:end_s, CODES[state]] += 1
        return cls(counts)

    def count(self, *of: State) -> Floats:
        return self.counts[:, [CODES[state] for state in of]].sum(axis=1)  # type: ignore[no-any-return]

    def totals(self, start_s: int = 0, end_s: int | None = None) -> dict[State, int]:
        return dict(zip(STATES, self.counts[start_s:end_s].sum(axis=0).tolist(), strict=True))

    @cached_property
    def engagement(self) -> Floats:
        """NaN where nobody counts for or against."""
        with np.errstate(invalid="ignore"):
            return self.count(State.ENGAGED) / self.count(*JUDGED)

    @cached_property
    def coverage(self) -> Floats:
        present = self.count(*STATES)
        return (present - self.count(State.NOT_SEEN)) / np.maximum(present, 1)  # type: ignore[no-any-return]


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
    # By learner id, MEASURES for each second of its runs. A timeline read from JSON has none.
    measures: dict[int, Floats] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def curve(self) -> Curve:
        return Curve.of(self.learners, self.duration_s)

    @property
    def engagement(self) -> float | None:
        return states.engagement(self.curve.totals())

    @property
    def coverage(self) -> float:
        return states.coverage(self.curve.totals())

    @property
    def class_size(self) -> int:
        """The most learners in the picture at one time."""
        return int(self.curve.count(*STATES).max(initial=0))

    def rows(self) -> Iterator[Row]:
        """Yield a row for each learner and second, in order of time."""
        return heapq.merge(*map(self._rows_of, self.learners))

    def _rows_of(self, learner: Learner) -> Iterator[Row]:
        measures = iter(self.measures.get(learner.id, ()))
        for start_s, end_s, state in learner.runs:
            for second in range(start_s, end_s):
                values: list[float] = row.tolist() if (row := next(measures, None)) is not None else []
                yield Row(second, learner.id, state, *(None if math.isnan(v) else v for v in values))
