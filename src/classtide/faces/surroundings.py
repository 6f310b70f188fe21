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

_Y, _X = (np.indices((CELLS, CELLS)) + 0.5) / CELLS - 0.5
_BESIDE = (abs(_X) * SPAN > 0.8) & (abs(_Y) * SPAN < 0.9)
_BELOW = (abs(_X) * SPAN < 1.1) & (abs(_Y * SPAN - 0.875) < 0.3)


class Difference(NamedTuple):
    """In levels of 255, after evening out the exposure. Both are zero when too little is in view."""

    local: float  # clothes against a like wall are enough to raise this, and so is a large gesture
    widespread: float  # only another room raises this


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
        cells = np.abs(then / gain - now * gain).max(axis=2)
        local = max(1.5 * cells[beside].mean(), cells[below].mean() if below.any() else 0.0)
        return Difference(float(local), float(np.median(cells[beside | below])))


def _glimpse(picture: Pyramid, area: Square) -> Floats:
    return cv2.resize(picture.crop(area, 2 * CELLS), (CELLS, CELLS), interpolation=cv2.INTER_AREA).astype(
        float
    )
