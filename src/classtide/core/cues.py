"""What can be observed of one face in one picture."""

from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle in pixels of the upright frame."""

    x: float
    y: float
    w: float
    h: float

    def holds_centre_of(self, other: "Box") -> bool:
        return 0 <= other.x + other.w / 2 - self.x < self.w and 0 <= other.y + other.h / 2 - self.y < self.h


class Cues(NamedTuple):
    """A cue that could not be judged is NaN."""

    x: float
    y: float
    w: float
    h: float
    roll_deg: float  # positive clockwise
    yaw_deg: float  # positive toward the picture's right
    pitch_deg: float  # positive upward
    eye_openness: float  # height over width of the eye
    mouth_opening: float  # the gap between the lips over the mouth's width
    mouth_width: float  # over the span of the eyes; a smile widens it

    @property
    def box(self) -> Box:
        return Box(*self[:4])
