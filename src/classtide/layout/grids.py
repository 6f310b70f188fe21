"""Grows a grid of equal tiles from each rectangle that could be one of them.

Seams between blank tiles can be invisible, and a camera may not fill its tile, so no tile is looked for by
itself. A lattice is laid through a seed, each of its cells is scored, and the best block of cells is kept.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from classtide.core.frame import Floats
from classtide.layout.seams import Lines, Seams
from classtide.layout.seeds import WIDE
from classtide.layout.surface import Fill, Marks, Surface

REFITS, SNAP_PX = 2, 9
MAX_GAP = 0.1  # of a tile's width
MIN_SHOWN = (0.6, 0.8)  # of a tile's width and height, where the picture's edge cuts it
SUPPORTED = 0.6  # the cover of a side that counts as an edge
CHANCE = 0.4  # a side with less cover than this counts against its cell


class Grid(NamedTuple):
    tiles: Floats  # rectangles, in reading order
    score: float


def grow_grids(seams: Seams, surface: Surface, seeds: Sequence[Floats]) -> list[Grid]:
    """Return the candidates, the best first. They overlap."""
    grids = [_grow(seams, surface, seed, content) for content in seeds for seed in _tiles_round(content)]
    for grid in sorted(grids, key=lambda grid: -grid.score)[:REFITS]:
        if len(grid.tiles) > 1:
            seed = snapped(seams, grid.tiles)[(len(grid.tiles) - 1) // 2]
            grids.append(_grow(seams, surface, seed, seed))
    return sorted((grid for grid in grids if grid.score > 0), key=lambda grid: -grid.score)


def _grow(seams: Seams, surface: Surface, seed: Floats, content: Floats) -> Grid:
    return _best_block(seams, surface, seed, *_pitches(seams, seed, content))


def snapped(seams: Seams, tiles: Floats) -> Floats:
    """The tiles, with each side moved to where that side of all of them is met.

    A seed may have taken in a gap, or the inside of a speaking border.
    """
    shifts = np.arange(-SNAP_PX, SNAP_PX + 1)
    moved = tiles + shifts[:, None, None]
    left, top, right, bottom = np.moveaxis(moved, -1, 0)
    sides = ((seams.down, left), (seams.across, top), (seams.down, right), (seams.across, bottom))
    met = [
        lines.cover(at, *tiles.T[1 - n % 2 :: 2]) * ~lines.is_border(at)
        for n, (lines, at) in enumerate(sides)
    ]
    shares = cv2.blur(np.mean(met, axis=-1), (5, 1))
    # A neighbour's side is met too, so of two edges the inner one is the tile's own.
    is_peak = (shares >= cv2.dilate(shares, np.ones((1, 5)))) & (
        shares > 0.65 * shares.max(axis=1, keepdims=True)
    )
    is_peak &= shares > 0.3
    best = np.where(is_peak, np.array([1, 1, -1, -1])[:, None] * shifts, -np.inf).argmax(axis=1)
    return np.where(seams.on_border(tiles) | ~is_peak.any(axis=1), tiles, tiles + shifts[best])


def _tiles_round(content: Floats) -> Iterator[Floats]:
    """The rectangle itself, and the wide tile that it would be in the middle of if it is pillar-boxed."""
    left, top, right, bottom = content
    yield content.astype(float)
    if (spare := (bottom - top) * WIDE - (right - left)) > 0.1 * (bottom - top):
        yield np.array([left - spare / 2, top, right + spare / 2, bottom])


def _pitches(seams: Seams, seed: Floats, content: Floats) -> tuple[float, float]:
    """The distances from one tile to the next, across and down."""
    left, top, right, bottom = seed
    w, h = right - left, bottom - top
    gaps = np.arange(max(-2, 1 - min(w, h)), MAX_GAP * w + 2, 0.25)
    sides = np.unique([left, right, content[0], content[2]])
    across = _recurrence(seams.down, seams.down.profile(top, bottom), sides, w + gaps)
    down = _recurrence(seams.across, seams.across.profile(*content[::2]), seed[1::2], h + gaps)
    # The gaps are usually alike both ways, which settles one that cannot be seen.
    both = across + down - 0.002 * abs(gaps)
    return w + gaps[(across + 0.2 * both).argmax()], h + gaps[(down + 0.2 * both).argmax()]


def _recurrence(lines: Lines, profile: Floats, edges: Floats, pitches: Floats) -> Floats:
    """For each pitch, how much edge is met by stepping from `edges`."""
    most = int(lines.size / pitches[0]) + 1
    steps = np.delete(np.arange(-most, most + 1), most)
    slips = np.arange(-2, 3)  # a seed's side may be a little off, which must not bend the pitch
    positions = edges[:, None] + slips + (pitches[:, None] * steps)[..., None, None]
    met = np.interp(positions, np.arange(len(profile)), profile, 0, 0)
    # Without a gap, a neighbour's near side is the seed's own, which would vote for that by itself.
    is_own = (positions > edges[0] - 3) & (positions < edges[-1] + 3)
    return (np.where(is_own, 0.5 * met, met).sum(axis=1) - 0.25 * abs(slips)).max(axis=-1).sum(axis=-1)


def _best_block(seams: Seams, surface: Surface, seed: Floats, pitch_x: float, pitch_y: float) -> Grid:
    """Full rows that hold the seed, and perhaps a shorter row below or above, centred or at the left."""
    xs, column = _steps(seed[0], seed[2], pitch_x / 2, seams.width, MIN_SHOWN[0])  # half steps, for centring
    ys, row = _steps(seed[1], seed[3], pitch_y, seams.height, MIN_SHOWN[1])
    if column is None or row is None:
        return Grid(np.zeros((0, 4)), 0.0)
    uncut = np.stack(np.broadcast_arrays(xs[:, 0], ys[:, :1], xs[:, 1], ys[:, 1:]), axis=-1)
    cells = np.clip(uncut, 0, [seams.width, seams.height] * 2)
    scores = score_cells(seams, surface.fill(cells), surface.marks(uncut), cells)

    # The seed may be in the short row, so the block is also grown from a tile above it.
    above = [at for at in (column - 1, column, column + 1) if row and 0 <= at < len(xs)]
    anchors = [(row, column), *((row - 1, at) for at in above if scores[row - 1, at] > 0)][:3]
    is_shown = (scores.max(axis=0) > 0).tolist()
    blocks = (
        _best_rows(scores.tolist(), anchor_row, range(first, last + 1, 2))
        for anchor_row, anchor in anchors
        for first in range(anchor, -1, -2)
        for last in range(anchor, len(xs), 2)
        if is_shown[first] and is_shown[last]
    )
    best_score, best = max(blocks, key=lambda block: block[0], default=(0.0, []))
    tiles = np.concatenate([cells[row, columns] for row, columns in best] or [np.zeros((0, 4))])
    return Grid(tiles, best_score / np.sqrt(pitch_x + pitch_y))  # or two tiles as one would score as well


def _best_rows(
    scores: list[list[float]], seed_row: int, columns: range
) -> tuple[float, list[tuple[int, range]]]:
    full = [sum(line[columns.start : columns.stop : 2]) for line in scores]
    shorter = [range(columns[0] + cut, columns[-1] - cut + 1, 2) for cut in range(1, len(columns))]
    at_left = [columns[:count] for count in range(1, len(columns))]
    total, rows = full[seed_row], [(seed_row, columns)]
    for way, ends in ((1, shorter + at_left), (-1, shorter)):
        gain, best_gain, taken, best = 0.0, 0.0, list[tuple[int, range]](), []
        for row in range(seed_row + way, len(full) if way > 0 else -1, way):
            line = scores[row]
            for end in [columns, *ends]:
                if (reached := gain + sum(line[end.start : end.stop : 2])) > best_gain:
                    best_gain, best = reached, [*taken, (row, end)]
            gain += full[row]
            taken.append((row, columns))
        total, rows = total + best_gain, rows + best
    return total, sorted(rows, key=lambda pair: pair[0])


def _steps(start: float, end: float, pitch: float, size: int, shown: float) -> tuple[Floats, int | None]:
    """The lattice's intervals along one axis that the picture shows, and which of them is the seed's."""
    steps = np.arange(-int(size / pitch) - 1, int(size / pitch) + 2)
    intervals = np.array([start, end]) + pitch * steps[:, None]
    fits = np.diff(np.clip(intervals, 0, size)).ravel() >= shown * (end - start)
    own = np.flatnonzero(steps[fits] == 0)
    return intervals[fits], int(own[0]) if len(own) else None


def score_cells(seams: Seams, fill: Fill, marks: Marks, cells: Floats) -> Floats:
    """Above zero for a cell that shows itself to be a tile, and near zero for one that is merely empty."""
    left, top, right, bottom = np.moveaxis(cells, -1, 0)
    w, h = right - left, bottom - top
    cover, on_border = seams.cover(cells), seams.on_border(cells)
    for side, y in ((1, top), (3, bottom)):  # between pillars, only the middle need show an edge
        middle = seams.across.cover(y, left + 0.35 * w, right - 0.35 * w)
        cover[..., side] = np.where(
            fill.has_pillars, np.maximum(cover[..., side], 0.8 * middle), cover[..., side]
        )

    is_edge = cover >= SUPPORTED
    may_hide = np.stack([fill.has_pillars, fill.is_plain] * 2, axis=-1)
    lengths = np.stack([h, w, h, w], axis=-1)
    credit = np.where(on_border, 0.2, cover - CHANCE)
    explained = (lengths * np.where(may_hide, np.maximum(credit, 0), credit)).sum(axis=-1)

    is_split = seams.are_split(cells)
    explained -= 0.5 * w * is_split

    is_marked = fill.is_plain & marks.is_centred
    is_camera = (
        ~fill.is_plain & ((is_edge | may_hide).sum(axis=-1) >= 3) & (is_edge & ~on_border).any(axis=-1)
    )
    is_camera &= (is_edge.sum(axis=-1) >= 3) | is_edge[..., 1::2].all(axis=-1)
    is_camera |= (
        fill.has_pillars
        & marks.is_captioned
        & (is_edge[..., 1::2].any(axis=-1) | is_edge[..., ::2].all(axis=-1))
    )
    is_camera &= ~fill.is_hollow & ~(is_split & ~is_edge[..., ::2].all(axis=-1))
    is_outlined = is_edge.all(axis=-1) & ~on_border.any(axis=-1) & ~marks.is_empty
    is_tile = is_marked | is_camera | is_outlined
    # A label alone is faint evidence, and none where it is the end of some other edge.
    is_labelled = fill.is_plain & marks.is_labelled & (abs(cover[..., 3] - 0.5) > 0.4)
    faint = np.select([is_labelled, marks.is_empty], [0.05, -0.3], -0.5)
    return np.where(is_tile, explained + 0.3 * (w + h), faint * (w + h))
