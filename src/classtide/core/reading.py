"""The result for one frame or photo."""

from collections import Counter
from dataclasses import dataclass

from classtide.core import states
from classtide.core.cues import Cues
from classtide.core.states import State


@dataclass(frozen=True, slots=True)
class LearnerReading:
    learner: int
    state: State
    cues: Cues | None  # None when not seen


@dataclass(frozen=True, slots=True)
class Reading:
    time_s: float
    size: tuple[int, int]  # the picture's width and height
    learners: list[LearnerReading]

    @property
    def counts(self) -> Counter[State]:
        return Counter(learner.state for learner in self.learners)

    @property
    def engagement(self) -> float | None:
        return states.engagement(self.counts)

    @property
    def coverage(self) -> float:
        return states.coverage(self.counts)
