"""Chooses the tiles of a meeting that are worth searching for new faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from classtide.core.box import Box
from classtide.core.frame import Pixels
from classtide.faces.crops import Pyramid, Square
from classtide.faces.detection.tiling import lay_windows
from classtide.faces.options import SearchOptions

CELLS = (16, 9)
ABOVE_SHOULDERS = 6  # rows of cells
COMPANION_WAIT_S = 4.0


@dataclass(slots=True)
class _Tile:
    cells: Pixels | None = None  # as it looked when it was last searched
    checked_s: float = -math.inf
    wait_s: float = 0.0
    companion_wait_s: float = COMPANION_WAIT_S
    misses: int = 0  # searches in a row that left it without a face


class TileSearch:
    """A tile without a face is searched at once, then ever more rarely and in other windows.

    One that has a face is searched only when much changes beside it, as when a second person sits down.
    """

    def __init__(self, options: SearchOptions) -> None:
        self._options = options
        self._tiles: dict[Box, _Tile] = {}

    def due_windows(
        self, grey: Pyramid, time_s: float, people: Sequence[Square], tiles: Sequence[Box]
    ) -> list[Square]:
        self._tiles = {box: self._tiles.get(box) or _Tile() for box in tiles}
        centres = np.array([face.centre for face in people], complex)
        left, top, right, bottom = np.array([box.edges for box in tiles]).reshape(-1, 4).T[..., None]
        holds = (
            (left <= centres.real) & (centres.real < right) & (top <= centres.imag) & (centres.imag < bottom)
        )
        due = []
        for (box, tile), own, has_face in zip(
            self._tiles.items(), holds, holds.any(axis=1).tolist(), strict=True
        ):
            if not has_face:
                due += self._without_face(grey, time_s, box, tile)
            elif time_s - tile.checked_s >= tile.companion_wait_s or tile.misses:
                faces = list(compress(people, own))
                due += self._with_face(grey, time_s, box, tile, faces)
        return due

    def _without_face(self, grey: Pyramid, time_s: float, box: Box, tile: _Tile) -> list[Square]:
        options, cells, waited_s = self._options, _cells(grey, box), time_s - tile.checked_s
        change = (
            255
            if tile.cells is None or not tile.misses
            else np.partition(cv2.absdiff(cells, tile.cells), -options.face_cells, None)[-options.face_cells]
        )
        wait_s = min(tile.wait_s, options.soonest_s) if change > options.changed_levels else tile.wait_s
        if tile.misses and (waited_s < wait_s or (change <= 2 and tile.misses > 4)):
            return []
        tile.wait_s = min(options.soonest_s * 2 ** (tile.misses / 2 - 1), options.latest_s / 4)
        tile.cells, tile.checked_s, tile.misses = cells, time_s, min(tile.misses + 1, 1000)
        return tile_windows(box, tile.misses)

    def _with_face(
        self, grey: Pyramid, time_s: float, box: Box, tile: _Tile, faces: Sequence[Square]
    ) -> list[Square]:
        cells = _cells(grey, box)
        before, tile.checked_s, tile.misses = cells if tile.cells is None else tile.cells, time_s, 0
        xs = box.x + (np.arange(CELLS[0]) + 0.5) / CELLS[0] * box.w
        is_beside = np.all([abs(xs - face.centre.real) > 1.2 * face.size for face in faces], axis=0)
        change = (cells.astype(int) - before)[:ABOVE_SHOULDERS, is_beside]
        # A change of exposure moves every cell alike.
        arrived = change.size and (abs(change - np.median(change)) > self._options.changed_levels).sum() >= 6
        tile.cells = cells if arrived else before
        if arrived:  # a restless picture must not be searched at every turn
            tile.companion_wait_s = min(3 * tile.companion_wait_s, self._options.latest_s)
        return [Square.round_box(box)] if arrived else []


def _cells(grey: Pyramid, box: Box) -> Pixels:
    halvings = max(0, int(math.log2(box.h / 18)))
    return cv2.resize(
        grey.level(halvings)[box.scaled(2**-halvings).slices], CELLS, interpolation=cv2.INTER_AREA
    )


def tile_windows(box: Box, attempt: int) -> list[Square]:
    """The detector is unsure of a small or dim face, and each window gives it another chance."""
    whole = Square.round_box(box)
    if attempt % 4 == 2:
        return [Square(box.centre, complex(1.15 * min(box.w, box.h)))]
    if attempt % 4 == 3:
        return [whole.scaled(1.35)]
    if attempt in (4, 16):
        corner = complex(box.x, box.y)
        windows = [window.square for window in lay_windows(round(box.w), round(box.h))]
        return [Square(square.centre + corner, square.side) for square in windows]
    return [whole]
