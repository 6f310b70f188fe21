"""One followed face, and when it needs reading again."""

from dataclasses import dataclass

from classtide.core.cues import Cues
from classtide.faces.crops import Pyramid, Square
from classtide.faces.eyes import Eyes
from classtide.faces.patch import Patch
from classtide.faces.reader import pose

# A yawn changes the patch by 0.85 or more. Shut eyes change theirs by about 1.2, and at the least by 0.35.
REREAD_CHANGE, REREAD_EYE_CHANGE = 0.5, 0.33
LIVELY_CHANGE = 0.8
REREAD_AFTER_S, RECHECK_AFTER_S = 8.0, 0.45
DOUBTFUL_EYE, DOUBTFUL_YAW_DEG = 0.23, (28, 46)
MOVED_PX, MOVED_SIZES = 0.35, 0.005
SAME_PICTURE_LIKENESS = 0.85


@dataclass(slots=True, eq=False)
class Track:
    """A face for as long as it is seen without a break."""

    face: Square
    cues: Cues
    eyes: Eyes | None
    patch: Patch
    read_s: float
    changed_s: float  # when it last looked different
    likeness: float = 0.0  # to the face when it was last read
    changed: bool = False  # since it was last read, by enough to alter a cue
    moved: bool = True  # since the last frame, by more than a still picture could
    drift: tuple[complex, complex] = (0j, 0j)  # of the centre and the side, since it last counted as moved

    @property
    def jumped(self) -> bool:
        """Whether it breaks with the last frame, and so might be someone else."""
        return self.likeness < SAME_PICTURE_LIKENESS

    def is_due(self, time_s: float) -> bool:
        """Whether to read it again. A doubtful reading is checked soon, so that one error does not linger."""
        cues = self.cues
        doubtful = (
            cues.eye_openness < DOUBTFUL_EYE or DOUBTFUL_YAW_DEG[0] < abs(cues.yaw_deg) < DOUBTFUL_YAW_DEG[1]
        )
        wait_s = max(RECHECK_AFTER_S, self.read_s - self.changed_s) if doubtful else REREAD_AFTER_S
        return self.changed or (self.moved and time_s - self.read_s >= min(wait_s, REREAD_AFTER_S))

    def follow(self, grey: Pyramid) -> None:
        face, change, eye_change, self.likeness = self.patch.follow(grey, self.face)
        centre = self.drift[0] + face.centre - self.face.centre
        side = self.drift[1] + face.side - self.face.side
        shifted = abs(centre) + abs(side) / 2 >= max(MOVED_PX, MOVED_SIZES * face.size)
        self.changed = self.jumped or change > REREAD_CHANGE or eye_change > REREAD_EYE_CHANGE
        self.moved = self.jumped or shifted or max(change, eye_change) > LIVELY_CHANGE
        self.drift = (0j, 0j) if self.moved else (centre, side)
        self.face, self.cues = face, Cues(*pose(grey, face), *self.cues[5:])
