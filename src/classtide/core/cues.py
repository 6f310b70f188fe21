"""What can be observed of one face in one picture."""

import math
from typing import NamedTuple

from classtide.core.box import Box


class Cues(NamedTuple):
    """A cue that could not be judged is NaN."""

    x: float
    y: float
    w: float
    h: float
    roll_deg: float = math.nan  # positive clockwise
    yaw_deg: float = math.nan  # positive toward the picture's right
    pitch_deg: float = math.nan  # positive upward
    eye_openness: float = math.nan  # height over width of the eye
    mouth_opening: float = math.nan  # the gap between the lips over the mouth's width
    mouth_width: float = math.nan  # over the span of the eyes; a smile widens it
    rough_pitch_deg: float = math.nan  # from the detector, for a face toward the camera that the mesh rejects
    lid_arch: float = math.nan  # of the upper lid above the eye's corners, over its width; shut, it is flat
    gaze_deg: float = math.nan  # the head's yaw and the eyes' turn together

    @property
    def box(self) -> Box:
        return Box(*self[:4])
