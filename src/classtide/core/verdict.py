"""What a timeline concludes about a class, and what each conclusion rests on."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from classtide.core.box import Box
from classtide.core.discourse import Caption


class Basis(StrEnum):
    """How much of the class a stretch of time shows."""

    CLASS = "class"
    SAMPLE = "sample"  # a few thumbnails beside a screen or a stage
    TOO_FEW = "too_few"
    FACING_ELSEWHERE = "facing_elsewhere"  # a room whose class does not face the camera
    CAMERA_MOVING = "camera_moving"
    SKIPPED = "skipped"  # trimmed, marked as a break, or before the video starts


@dataclass(frozen=True, slots=True)
class BasisSpan:
    start_s: int
    end_s: int
    basis: Basis


@dataclass(frozen=True, slots=True)
class Dip:
    start_s: int
    end_s: int
    engagement: float
    coverage: float
    cause: str  # a state, or a trained model's label
    lost_learner_s: float  # engaged learner-seconds short of the level
    said: list[Caption] = field(default_factory=list)
    level: float | None = None  # the one that it fell from; format 1 has only the lesson's usual level
    recovered: bool = True  # False if it lasts until the class is last seen


class EventKind(StrEnum):
    CAMERAS_OFF = "cameras_off"
    HEADS_DOWN = "heads_down"


@dataclass(frozen=True, slots=True)
class Event:
    """Something that most of the class did at once. It is reported, and not scored."""

    kind: EventKind
    start_s: int
    end_s: int
    learners: int  # how many did it
    out_of: int  # of those who had their camera on, or who were seen
    said: list[Caption] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Trend:
    """What a dip cannot show: a slow decline through the lesson, or a class that was low throughout."""

    kind: Literal["decline", "low"]
    start: float  # the engagement at the lesson's start and end
    end: float


class Reason(StrEnum):
    STAGE = "stage"
    LONE_THUMBNAIL = "lone_thumbnail"
    SPEAKING = "speaking"
    NUMBER = "number"
    REGION = "region"

    @property
    def is_presenter(self) -> bool:
        """The others are the user's choices."""
        return self not in (Reason.NUMBER, Reason.REGION)


@dataclass(frozen=True, slots=True)
class LeftOut:
    learner: int
    reason: Reason
    seat: Box  # in fractions of the frame
    spans: list[tuple[int, int]]  # when it was in the picture
