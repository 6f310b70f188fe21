"""What passes over a stream's WebSocket, apart from the frames."""

import math
from typing import Any

from pydantic import BaseModel, Field

from classtide.core.frame import MAX_DURATION_S
from classtide.core.reading import LearnerReading
from classtide.core.states import State
from classtide.core.timeline import MEASURES


class Hello(BaseModel):
    token: str = Field(max_length=200)
    paced: bool = False  # whether the server should say when each frame is due


class FrameNote(BaseModel):
    """About the frame that comes next."""

    time_s: float | None = Field(default=None, ge=0, le=MAX_DURATION_S)
    position_s: float | None = Field(default=None, ge=0, lt=MAX_DURATION_S)


class Face(BaseModel):
    """What was not measured is null."""

    state: State = State.NOT_SEEN
    engaged: bool | None = Field(default=None, description="Null if it counts neither for nor against.")
    x: float | None = None
    y: float | None = None
    w: float | None = None
    h: float | None = None
    yaw_deg: float | None = None
    pitch_deg: float | None = None
    eye_openness: float | None = None
    gaze_deg: float | None = None
    label: str | None = None
    probabilities: dict[str, float] | None = None


def describe(learner: LearnerReading | None) -> dict[str, Any]:
    """The fields of a Face."""
    if not learner:
        return Face().model_dump()
    if not learner.cues:  # a head that has sunk in sleep shows no face
        return Face(state=learner.state, engaged=learner.engaged).model_dump()
    prediction, measures = learner.prediction, {name: getattr(learner.cues, name) for name in MEASURES}
    return {
        "state": learner.state,
        "engaged": learner.engaged,
        **{name: None if math.isnan(value) else round(float(value), 3) for name, value in measures.items()},
        "label": prediction and prediction.label,
        "probabilities": prediction and prediction.probabilities,
    }
