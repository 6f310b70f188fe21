"""Notices, for a fraction of a millisecond a frame, that a layout may have changed."""

from enum import Enum, auto

import cv2
import numpy as np

from classtide.core.box import Box
from classtide.core.frame import Pixels
from classtide.core.layout import Layout, View
from classtide.layout.options import ChangeOptions
from classtide.layout.surface import PAGE_SHARE, page_colour

_NEAR = np.ones((3, 3), np.uint8)
MEMORY = 0.3  # the weight of each frame in what counts as ordinary change


class Sign(Enum):
    NONE = auto()
    SLIDE = auto()  # the shared screen has changed, which may hide a thumbnail that came or went
    DRIFT = auto()  # something has appeared or gone since the layout was read
    CUT = auto()  # far more changed in this frame than people's movements do


class ChangeDetector:
    """Works on grey thumbnails. `layout` is in their pixels, and was read from the frame of `reference`."""

    def __init__(self, layout: Layout, reference: Pixels, options: ChangeOptions) -> None:
        self._options, self._reference, self._last = options, reference, reference
        self._ordinary = np.zeros(2)
        self.surprise = 0.0  # how near the last frame came to a cut, which is at 1

        tiles, panel = layout.peers, layout.tiles[0] if layout.view is View.SPEAKER else layout.screen
        whole = Box(0, 0, *reference.shape[::-1])
        self._panel, self._background = np.zeros((2, *reference.shape), bool)
        self._panel[(panel or (Box(0, 0, 0, 0) if tiles else whole)).slices] = True
        self._background[:] = layout.is_tiled
        self._sides = np.zeros(reference.shape, np.intp)  # each tile's number, from 1
        for box in filter(None, (panel, *tiles)):
            self._background[Box(box.x - 1.5, box.y - 1.5, box.w + 3, box.h + 3).slices] = False
        for number, tile in enumerate(tiles, start=1):
            self._panel[tile.slices], self._sides[tile.slices] = False, number
            self._sides[Box(tile.x + tile.w / 4, tile.y, tile.w / 2, tile.h).slices] = 0
        self._side_sizes = np.maximum(np.bincount(self._sides.ravel(), minlength=len(tiles) + 1)[1:], 1)
        self._is_overlaid = layout.screen and all(layout.screen.holds(tile.centre) for tile in tiles)
        self._was_blank = not layout.is_tiled and _is_blank(reference)  # Zoom's recordings begin so
        self._is_tiled = layout.is_tiled
        self._has_thumbnails = bool(layout.screen and tiles)

    def sign(self, grey: Pixels) -> Sign:
        options = self._options
        # A pixel has changed only if none of its neighbours had its level, so that swaying does not count.
        darkest, lightest, self._last = cv2.erode(self._last, _NEAR), cv2.dilate(self._last, _NEAR), grey
        changed = cv2.max(cv2.subtract(darkest, grey), cv2.subtract(grey, lightest)) > options.cut_levels
        in_sides = np.bincount(self._sides[changed], minlength=len(self._side_sizes) + 1)[1:]
        touched = np.minimum(in_sides / self._side_sizes / options.touched_share, 1)
        now = np.array([touched.sum() / max(len(touched), 1), _share(changed, self._panel)])
        needed = np.clip(2 * self._ordinary, [options.touched_tiles, options.cut_share], 0.9)
        self._ordinary += MEMORY * (np.minimum(now, needed) - self._ordinary)
        now[1] = self._panel_change(grey, now[1], is_large=now[1] >= needed[1])
        self.surprise = float((now / needed).max())
        if self.surprise >= 1:
            return Sign.CUT
        if self.background_changed(grey):
            return Sign.DRIFT
        return Sign.SLIDE if self._is_overlaid and self._has_changed(grey, self._panel) else Sign.NONE

    def background_changed(self, grey: Pixels) -> bool:
        return self._has_changed(grey, self._background)

    def rebase(self, grey: Pixels) -> None:
        """The layout was found to stand in this frame too."""
        self._reference, self._was_blank = grey, self._was_blank and _is_blank(grey)

    def _panel_change(self, grey: Pixels, share: float, is_large: bool) -> float:
        """The share of the stage, screen or whole picture that counts as changed."""
        if self._was_blank and self._has_changed(grey, self._panel):
            share, is_large = 1, True
        if is_large and not self._is_tiled and _is_blank(grey):  # a lone camera went off
            self._reference, self._was_blank = grey, True
            return 0
        if is_large and self._has_thumbnails and page_colour(grey[self._panel][:, None])[1] > PAGE_SHARE:
            return 0  # one slide gave way to another
        return share

    def _has_changed(self, grey: Pixels, part: Pixels) -> bool:
        changed = cv2.absdiff(grey, self._reference) > self._options.background_levels
        return int(np.count_nonzero(changed & part)) > self._options.background_share * grey.size


def _is_blank(grey: Pixels) -> bool:
    return bool(np.ptp(np.percentile(grey[::2, ::2], [0.2, 99.8])) <= 4)


def _share(changed: Pixels, part: Pixels) -> float:
    return int(np.count_nonzero(changed & part)) / max(int(np.count_nonzero(part)), 1)
