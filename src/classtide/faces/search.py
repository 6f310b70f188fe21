"""Chooses the windows of a video frame that are worth searching for new faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from classtide.core.frame import Pixels
from classtide.faces.crops import Pyramid, Square
from classtide.faces.windows import Window, lay_windows

CELLS_ACROSS = 32  # of a window; the smallest face that it is meant for is three cells wide
DETAIL_LEVELS, STIRRED_LEVELS, CHANGED_LEVELS = 14, 5, 20
FACE_CELLS, URGENT_CELLS = 4, 45
SOONEST_S, LATEST_S, UNLIKELY_S = 1.0, 32.0, 90.0
SHARE_A_SECOND = 1 / 20  # of all windows, apart from the urgent ones
LEAST_EAGERNESS = 0.25  # of that share, once searches have long found nothing
# What moves with a person, in face sizes from the middle of the face: sideways, up and down.
HEAD, BODY = (0.9, 1.0, 0.8), (1.7, 1.1, 1.5)

# Shadows are stretched, or a dim tile would never seem to change.
_LIFTED = np.interp(range(256), (0, 50, 255), (0, 100, 255)).astype(np.uint8)
_BLOB = np.ones((2, 2), np.uint8)  # an edge that sways changes a thinner line than this
_AROUND = np.ones((3, 3), np.uint8)


@dataclass(slots=True)
class _Watch:
    square: Square
    core: tuple[slice, slice]
    last_look: Pixels  # this window's part of its scale's memory
    searched_s: float = -math.inf
    wait_s: float = SOONEST_S


class _Scale:
    """The windows of one size, and how each one's core looked when it was last searched."""

    def __init__(self, grey: Pyramid, windows: Sequence[Window]) -> None:
        self.halvings = max(0, round(math.log2(windows[0].square.size / CELLS_ACROSS)))
        self._memory = self.cells = np.zeros_like(grey.level(self.halvings))
        self.watches = []
        for square, edges in windows:
            left, top, right, bottom = (round(edge / 2**self.halvings) for edge in edges)
            core = np.s_[top:bottom, left:right]
            self.watches.append(_Watch(square, core, self._memory[core]))

    def news(self, grey: Pyramid, people: Sequence[Square]) -> list[tuple[int, bool]]:
        """Return for each window how many cells away from known people changed, and whether any stirred."""
        cells = self.cells = cv2.LUT(grey.level(self.halvings), _LIFTED)
        change = cv2.erode(cv2.absdiff(cells, self._memory), _BLOB)
        change[cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, _AROUND) < DETAIL_LEVELS] = 0
        stirred = self._erase(change, people, HEAD) > STIRRED_LEVELS
        changed = self._erase(change, people, BODY) > CHANGED_LEVELS
        return [(int(changed[watch.core].sum()), bool(stirred[watch.core].any())) for watch in self.watches]

    def _erase(self, cells: Pixels, faces: Sequence[Square], reach: tuple[float, float, float]) -> Pixels:
        for face in faces:
            centre, size = face.centre / 2**self.halvings, face.size / 2**self.halvings
            left, right = (max(0, round(centre.real + side * reach[0] * size)) for side in (-1, 1))
            top, bottom = (max(0, round(centre.imag + way * size)) for way in (-reach[1], reach[2]))
            cells[top:bottom, left:right] = 0
        return cells


class Search:
    """A window is searched at once when much in it changes, as when a camera comes on.

    Smaller changes share a budget. A window that only stirs is searched ever more rarely, in case a
    face there was missed.
    """

    def __init__(self, grey: Pyramid, time_s: float) -> None:
        by_size = groupby(lay_windows(grey.width, grey.height), key=lambda window: window.square.size)
        self._scales = [_Scale(grey, list(windows)) for _, windows in by_size]
        self._windows_a_second = max(1.5, SHARE_A_SECOND * sum(len(scale.watches) for scale in self._scales))
        self._budget, self._time_s, self._eagerness = 0.0, time_s, 1.0
        self._on_budget = False

    def heed(self, found: int) -> None:
        """Hear what the last windows held. Where one face had been missed, others may have been."""
        if found and self._on_budget:
            self._eagerness = 1.0

    def due_windows(self, grey: Pyramid, time_s: float, people: Sequence[Square]) -> list[Square]:
        self._budget = min(self._budget + (time_s - self._time_s) * self._eagerness, 2.0)  # in seconds
        self._time_s = time_s
        waiting = []
        for scale in self._scales:
            # Beside large faces only, small ones come with a new layout, which changes a great deal.
            is_likely = not people or min(face.size for face in people) < scale.watches[0].square.size * 0.6
            for watch, (changed, stirred) in zip(scale.watches, scale.news(grey, people), strict=True):
                waited_s = time_s - watch.searched_s
                if waited_s == math.inf or changed >= URGENT_CELLS * (
                    1 if is_likely and waited_s >= SOONEST_S else 3
                ):
                    waiting.append((math.inf, SOONEST_S, watch, scale))
                elif not is_likely and waited_s < UNLIKELY_S:
                    continue
                elif changed >= FACE_CELLS and waited_s >= SOONEST_S:
                    waiting.append((changed * min(waited_s, 4), min(watch.wait_s, 4), watch, scale))
                elif stirred and waited_s >= watch.wait_s:
                    waiting.append((waited_s / watch.wait_s, min(2 * watch.wait_s, LATEST_S), watch, scale))

        due, self._on_budget = [], False
        for priority, wait_s, watch, scale in sorted(waiting, key=lambda item: -item[0]):
            if priority < math.inf:
                if self._budget <= 0:
                    break
                self._budget -= 1 / self._windows_a_second
                self._eagerness, self._on_budget = max(0.9 * self._eagerness, LEAST_EAGERNESS), True
            watch.last_look[:] = scale.cells[watch.core]
            watch.searched_s, watch.wait_s = time_s, wait_s
            due.append(watch.square)
        return due
