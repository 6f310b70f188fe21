"""The result for one frame or photo."""

from collections import Counter
from dataclasses import dataclass

from classtide.core.cues import Cues
from classtide.core.curve import Curve
from classtide.core.prediction import Prediction
from classtide.core.states import State


@dataclass(frozen=True, slots=True)
class LearnerReading:
    learner: int
    state: State
    cues: Cues | None  # None when not seen
    prediction: Prediction | None = None  # a trained model's, when seen


@dataclass(frozen=True, slots=True)
class Reading:
    time_s: float
    size: tuple[int, int]  # the picture's width and height
    learners: list[LearnerReading]

    @property
    def main_learner(self) -> LearnerReading | None:
        """The one nearest the camera, of those who are seen."""
        seen = [(learner.cues.h, learner) for learner in self.learners if learner.cues]
        return max(seen, key=lambda pair: pair[0])[1] if seen else None

    @property
    def counts(self) -> Counter[State]:
        return Counter(learner.state for learner in self.learners)

    @property
    def engagement(self) -> float | None:
        """By a trained model's labels if they say what is engaged, or else by the states."""
        votes = [one.prediction.engaged for one in self.learners if one.prediction]
        if votes and None not in votes:
            return votes.count(True) / len(votes)
        return Curve.at_once(self.counts).engagement_over()

    @property
    def coverage(self) -> float:
        return Curve.at_once(self.counts).coverage_over()
