"""Runs the face detector on windows of a picture."""

from typing import NamedTuple

import cv2
import numpy as np

from classtide.core.frame import Floats
from classtide.faces.crops import Pyramid, Square
from classtide.faces.networks import networks

INPUT_PX = 192
ANCHORS_ACROSS = 48
MIN_SCORE = 0.2  # low, because a doubtful face gets a second, closer look
SAME_FACE_DISTANCE = 0.5


class Detection(NamedTuple):
    face: Square
    score: float
    keypoints: Floats  # eye, eye, nose, mouth, ear, ear; of each pair, the picture's left one first

    @property
    def turn(self) -> float:
        """The nose's offset from the middle of the ears, in face sizes; positive to the picture's right."""
        return float(((self.keypoints[2] - self.keypoints[4:].mean()) / self.face.side).real)


def detect(picture: Pyramid, window: Square) -> list[Detection]:
    """Return the faces in a window, the surest first. Brightening would only give it more noise."""
    crop = picture.crop(window, INPUT_PX, cv2.BORDER_CONSTANT)
    return _decode(window, *networks().detector.run_one(crop, (-1, 1)))


def _decode(window: Square, offsets: Floats, logits: Floats) -> list[Detection]:
    hits = np.flatnonzero(logits > np.log(MIN_SCORE / (1 - MIN_SCORE)))
    if not len(hits):
        return []
    scores = 1 / (1 + np.exp(-logits[hits]))
    rows = offsets.reshape(-1, 8, 2)[hits]  # centre, size, six keypoints
    anchors = (np.stack(np.divmod(hits, ANCHORS_ACROSS)[::-1], axis=1) + 0.5) * INPUT_PX / ANCHORS_ACROSS
    points = window.locate((rows + anchors[:, None]).reshape(-1, 2), INPUT_PX).reshape(-1, 8)
    sizes = rows[:, 1].mean(axis=1) * window.size / INPUT_PX

    # Neighbouring anchors see the same face; their mean is steadier than the best of them.
    found = []
    left = sizes > 0
    for best in np.argsort(-scores):
        if left[best]:
            same = left & (abs(points[:, 0] - points[best, 0]) < SAME_FACE_DISTANCE * sizes[best])
            left &= ~same
            shares = scores[same] / scores[same].sum()
            mean = shares @ points[same]
            # Eyes to mouth gives the roll even in profile, where the two eyes coincide.
            across = (mean[5] - mean[2:4].mean()) * -1j
            side = complex(across / abs(across) * (shares @ sizes[same]))
            found.append(Detection(Square(complex(mean[0]), side), float(scores[best]), mean[2:]))
    return found
