"""A transcript or chat as it was read, still on its own clock."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from classtide.core.discourse import Caption, Precision


class Clock(Enum):
    """What a file's times count from."""

    RECORDING = auto()
    MEETING = auto()  # which may have begun before its recording
    MIDNIGHT = auto()


@dataclass(frozen=True)
class Transcript:
    lines: list[Caption]
    is_chat: bool = False
    clock: Clock = Clock.RECORDING
    precision: Precision = Precision.CUE
    day: date | None = None  # whose midnight it counts from, if the file says


class FormError(ValueError):
    """Why a text cannot be read. Whoever catches it knows the file's name."""
