"""What a trained model says, and what a timeline keeps of the model."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Prediction(NamedTuple):
    label: str
    probabilities: dict[str, float]
    engaged: bool | None  # None if the model's labels say nothing of engagement


@dataclass(frozen=True, slots=True)
class Model:
    name: str = "default"
    recipe: str | None = None
    labels: list[str] = field(default_factory=list)
    engaged: list[str] = field(default_factory=list)  # with none, the cues drive the curve

    def predicts(self, probabilities: list[float], label: str | None = None) -> Prediction:
        by_label = dict(zip(self.labels, probabilities, strict=True))
        label = label or max(by_label, key=by_label.__getitem__)
        return Prediction(label, by_label, label in self.engaged if self.engaged else None)


class LabelRun(NamedTuple):
    """Whole seconds with one label. The end is not included."""

    start_s: int
    end_s: int
    label: str
    probabilities: list[float]  # their means, in the order of the model's labels
