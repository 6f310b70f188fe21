"""One followed face, and when it needs reading again."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count

from classtide.core.cues import Cues
from classtide.faces.crops import Pyramid, Square
from classtide.faces.landmarks.eyes import Eyes
from classtide.faces.options import LandmarkOptions, TrackingOptions
from classtide.faces.reader import pose
from classtide.faces.tracking.retries import Retries
from classtide.faces.tracking.template import Template


class TrackState(Enum):
    NEW = auto()  # found in this frame
    TRACKED = auto()  # the same picture of a face as in the last frame, moved or not
    JUMPED = auto()  # a face is where this one was, but so unlike it that it may be someone else's
    LOST = auto()  # not found, and still looked for
    REMOVED = auto()


@dataclass(slots=True, eq=False)
class Track:
    face: Square
    cues: Cues
    eyes: Eyes | None
    template: Template
    read_s: float
    changed_s: float  # when it last looked different
    options: TrackingOptions
    id: int = field(default_factory=count().__next__)
    state: TrackState = TrackState.NEW
    retries: Retries | None = None  # while it is lost
    likeness: float = 0.0  # to the template
    changed: bool = False  # since it was last read, by enough to alter a cue
    moved: bool = True  # since the last frame, by more than a still picture could
    drift: tuple[complex, complex] = (0j, 0j)  # of the centre and the side, since it last counted as moved

    @property
    def is_seen(self) -> bool:
        return self.state not in (TrackState.LOST, TrackState.REMOVED)

    def is_due(self, time_s: float) -> bool:
        """Whether the networks should read it again."""
        cues, options = self.cues, self.options
        low_deg, high_deg = options.doubtful_yaw_deg
        wait_s = options.reread_after_s
        are_eyes_aside = abs(cues.gaze_deg - cues.yaw_deg) >= LandmarkOptions.doubtful_turn_deg
        are_lids_low = cues.eye_openness < options.doubtful_eye_openness
        if are_eyes_aside or are_lids_low or low_deg < abs(cues.yaw_deg) < high_deg:
            wait_s = min(max(options.recheck_after_s, self.read_s - self.changed_s), wait_s)
        return self.changed or (self.moved and time_s - self.read_s >= wait_s)

    def follow(self, grey: Pyramid) -> None:
        options = self.options
        face, change, eye_change, self.likeness = self.template.align(grey, self.face)
        centre = self.drift[0] + face.centre - self.face.centre
        side = self.drift[1] + face.side - self.face.side
        shifted = abs(centre) + abs(side) / 2 >= max(options.moved_px, options.moved_sizes * face.size)
        jumped = self.likeness < options.same_picture
        self.state = TrackState.JUMPED if jumped else TrackState.TRACKED
        self.changed = jumped or change > options.reread_change or eye_change > options.reread_eye_change
        self.moved = jumped or shifted or max(change, eye_change) > options.lively_change
        self.drift = (0j, 0j) if self.moved else (centre, side)
        self.face, self.cues = face, self.cues._replace(**pose(grey, face))

    def lose(self) -> None:
        self.state, self.retries = TrackState.LOST, Retries()
