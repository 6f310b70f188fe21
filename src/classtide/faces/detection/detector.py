"""Runs the face detector on windows of a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from classtide.core.frame import Floats, Pixels
from classtide.core.parallel import spread
from classtide.faces.crops import Pyramid, Square
from classtide.faces.exposure import equalised, is_dark
from classtide.faces.options import DetectionOptions
from classtide.runtime.network import Network

INPUT_PX = 192
ANCHORS_ACROSS = 48
SAME_FACE_DISTANCE = 0.5
TILTS = (1.15 + 0.25j, 1.15 - 0.25j)  # a little wider, and turned by 12° either way


class Detection(NamedTuple):
    face: Square
    score: float
    keypoints: Floats  # eye, eye, nose, mouth, ear, ear; of each pair, the picture's left one first

    @property
    def turn(self) -> float:
        """The nose's offset from the middle of the ears, in face sizes; positive to the picture's right."""
        return float(((self.keypoints[2] - self.keypoints[4:].mean()) / self.face.side).real)

    @property
    def nod(self) -> float:
        """The same downward."""
        return float(((self.keypoints[2] - self.keypoints[4:].mean()) / self.face.side).imag)


@dataclass(frozen=True)
class Detector:
    network: Network
    options: DetectionOptions = DetectionOptions()

    def detect(self, picture: Pyramid, windows: Sequence[Square]) -> list[list[Detection]]:
        """Return the faces in each window, the surest first."""
        return spread(lambda window: self._run(window, _crop(picture, window)), windows)

    def detect_closely(self, picture: Pyramid, window: Square) -> list[Detection]:
        """For a window that is centred on a likely face. A dark one that is in doubt gets more tries.

        Equalising finds faces in back light. In dim light it adds noise, and another angle does better.
        """

        def has_face(least_score: float) -> bool:
            in_middle = (one for one in found if abs(one.face.centre - window.centre) < window.size / 4)
            return any(one.score >= least_score for one in in_middle)

        found = self._run(window, crop := _crop(picture, window))
        if has_face(self.options.sure_score) or not is_dark(crop):
            return found
        found += self._run(window, equalised(crop))
        for tilted in (Square(window.centre, window.side * tilt) for tilt in TILTS):
            if not has_face(self.options.dark_score):
                found += self._run(tilted, _crop(picture, tilted))
        return sorted(found, key=lambda one: -one.score)

    def _run(self, window: Square, crop: Pixels) -> list[Detection]:
        offsets, logits = self.network.run_one(crop, (-1, 1))
        return _decode(window, offsets, logits, self.options.min_score)


def _crop(picture: Pyramid, window: Square) -> Pixels:
    return picture.crop(window, INPUT_PX, cv2.BORDER_CONSTANT)


def _decode(window: Square, offsets: Floats, logits: Floats, min_score: float) -> list[Detection]:
    hits = np.flatnonzero(logits > np.log(min_score / (1 - min_score)))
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
