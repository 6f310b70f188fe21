"""Chooses the windows of a video frame that are worth searching for new faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from classtide.core.frame import Pixels
from classtide.faces.crops import Pyramid, Square
from classtide.faces.windows import lay_windows

HALVINGS = 3
CELL_PX = 2**HALVINGS
STIRRED_LEVELS, CHANGED_LEVELS = 6, 30
SOONEST_S, LATEST_S = 1.0, 12.0
# What moves with a person, in face sizes from the middle of the face: sideways, up and down.
HEAD, BODY = (0.7, 0.8, 0.7), (1.7, 1.1, 1.5)


@dataclass(slots=True)
class _Watch:
    square: Square
    cells: tuple[slice, slice]
    face_cells: float  # how many cells the smallest face that this window is meant for would change
    last_look: Pixels | None = None
    searched_s: float = -math.inf
    wait_s: float = SOONEST_S


class Search:
    """A window is searched at once when much in it changes away from the known people.

    If it merely stirs, it is searched ever more rarely, in case a face there was missed.
    """

    def __init__(self, width: int, height: int) -> None:
        self._watches = []
        for square, core in lay_windows(width, height):
            left, top, right, bottom = (round(edge / CELL_PX) for edge in core)
            cells = slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))
            self._watches.append(_Watch(square, cells, 0.4 * (square.size / 11 / CELL_PX) ** 2))

    def due_windows(self, grey: Pyramid, time_s: float, people: Sequence[Square]) -> list[Square]:
        cells = grey.level(HALVINGS)
        beside_heads, beside_bodies = _outside(cells, people, HEAD), _outside(cells, people, BODY)
        due = []
        for watch in self._watches:
            now, waited_s = cells[watch.cells], time_s - watch.searched_s
            if watch.last_look is not None:
                change = cv2.absdiff(now, watch.last_look)
                changed = np.count_nonzero((change & beside_bodies[watch.cells]) > CHANGED_LEVELS)
                if changed >= watch.face_cells * (1 if waited_s >= SOONEST_S else 4):
                    watch.wait_s = 2 * SOONEST_S
                elif waited_s >= watch.wait_s and (change & beside_heads[watch.cells]).max() > STIRRED_LEVELS:
                    watch.wait_s = min(2 * watch.wait_s, LATEST_S)
                else:
                    continue
            watch.last_look, watch.searched_s = now.copy(), time_s
            due.append(watch.square)
        return due


def _outside(cells: Pixels, faces: Sequence[Square], reach: tuple[float, float, float]) -> Pixels:
    mask = np.full_like(cells, 255)
    for face in faces:
        x, y, size = face.centre.real / CELL_PX, face.centre.imag / CELL_PX, face.size / CELL_PX
        corners = (x - reach[0] * size, y - reach[1] * size), (x + reach[0] * size, y + reach[2] * size)
        cv2.rectangle(mask, *((int(x), int(y)) for x, y in corners), 0, cv2.FILLED)  # type: ignore[call-overload]
    return mask
