"""The choices that change an analysis."""

from dataclasses import dataclass

from classtide.core.cues import Box
from classtide.core.errors import InputError

DEFAULT_RATE_FPS = 2.0
MIN_RATE_FPS, MAX_RATE_FPS = 0.1, 60.0


@dataclass(frozen=True, slots=True)
class Settings:
    rate_fps: float | None = None  # by default 2, or the rate that a trained model needs
    exclude_regions: tuple[Box, ...] = ()  # faces whose centre is in one of these are left out
    exclude_learners: tuple[int, ...] = ()
    one_learner: bool = False  # no further face is sought while a moving one is in view

    def __post_init__(self) -> None:
        if self.rate_fps is not None and not MIN_RATE_FPS <= self.rate_fps <= MAX_RATE_FPS:
            raise InputError(f"the rate must be from {MIN_RATE_FPS:g} to {MAX_RATE_FPS:g} frames a second")

    def excludes(self, face: Box) -> bool:
        return any(Box(*region).holds_centre_of(face) for region in self.exclude_regions)
