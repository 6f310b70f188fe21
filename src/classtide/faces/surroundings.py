"""A coarse glimpse of what is around a face, to tell whether a place still shows the same camera.

The head is left out, so this cannot recognise anyone. It is held in memory only.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from classtide.core.frame import Floats
from classtide.faces.crops import Pyramid, Square

CELLS = 12
SPAN = 3  # in face sizes
MIN_CELLS = 12
UNCHANGED, SUSPECT = 13.0, 24.0  # bounds on the local difference
OTHER_ROOM = 20.0  # one webcam's widespread difference stays under 10, and two webcams' is over 24

_Y, _X = (np.indices((CELLS, CELLS)) + 0.5) / CELLS - 0.5
_BESIDE = (abs(_X) * SPAN > 0.85) & (abs(_Y) * SPAN < 0.9)
_BELOW = (abs(_X) * SPAN < 1.1) & (abs(_Y * SPAN - 0.875) < 0.3)


class Difference(NamedTuple):
    """In levels of 255, after evening out the exposure. Both are zero when too little is in view."""

    local: float  # clothes against a like wall are enough to raise this, and so is a large gesture
    widespread: float  # only another room raises this

    @property
    def is_other_room(self) -> bool:
        return self.widespread >= OTHER_ROOM


class Surroundings:
    def __init__(self, picture: Pyramid, face: Square) -> None:
        self._area = face.upright(SPAN)
        self._width = picture.width
        self._cells = _glimpse(picture, self._area)
        centres = self._area.centre + (_X + 1j * _Y) * self._area.size
        self._in_view = (abs(centres.real / picture.width - 0.5) < 0.5) & (
            abs(centres.imag / picture.height - 0.5) < 0.5
        )

    def difference(self, picture: Pyramid) -> Difference:
        """Compare with the same area of a later picture."""
        beside, below = _BESIDE & self._in_view, _BELOW & self._in_view
        if beside.sum() < MIN_CELLS:
            return Difference(0.0, 0.0)
        then, now = self._cells, _glimpse(picture, self._area.zoomed(picture.width / self._width))
        gain = math.sqrt((np.median(then[beside]) + 1) / (np.median(now[beside]) + 1))
        # A camera's exposure jumps when a head turns, but a neighbouring tile's does not jump with it.
        evened = np.abs(then / gain - now * gain) if 0.6 < gain < 1.6 else math.inf
        cells = np.minimum(np.abs(then - now), evened).max(axis=2)
        local = max(1.5 * np.percentile(cells[beside], 60), cells[below].mean() if below.any() else 0.0)
        return Difference(float(local), float(np.median(cells[beside | below])))


def _glimpse(picture: Pyramid, area: Square) -> Floats:
    return cv2.resize(picture.crop(area, 2 * CELLS), (CELLS, CELLS), interpolation=cv2.INTER_AREA).astype(
        float
    )
