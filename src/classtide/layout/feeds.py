"""What each tile shows: a camera or not, a speaking border, and whether it is still the same camera.

A feed is known by a 16×9 glimpse of its tile. It is held in memory only, and is too coarse to show a face.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from classtide.core.box import Box
from classtide.core.frame import Floats, Pixels
from classtide.layout.evidence import as_rectangles
from classtide.layout.options import ChangeOptions, FeedOptions
from classtide.layout.surface import SAME_LEVELS, Surface

COLUMNS, ROWS = 16, 9
SAMPLES = 3  # along each side of a cell
_BESIDE_HEAD = np.ones((ROWS, COLUMNS), bool)
_BESIDE_HEAD[:7, 5:11] = False

_MARGIN_PX = 4  # of a tile, which may hold its border
_ALONG = np.linspace(0.3, 0.9, 8)  # of each side, clear of the label and of rounded corners
_INWARD_PX = np.array([-2, -1, 0, 1, 2, 3, 4, 10])  # where a border may be, and last a point inside it


class Feeds:
    """Watches the tiles of one layout. Each attribute has an entry for each tile."""

    def __init__(self, tiles: Sequence[Box], options: FeedOptions = FeedOptions()) -> None:
        self._options, self._edges = options, as_rectangles(tiles)
        count = len(tiles)
        self.glimpses = np.zeros((count, ROWS, COLUMNS, 3), np.float32)
        self.is_blank = np.ones(count, bool)  # it shows a name or an avatar
        self.seems_off = np.ones(count, bool)  # unless a face is found: it is plain, or still between bars
        self._was_plain = np.ones(count, bool)
        self._changed_s = np.full(count, -np.inf)
        self._changes_in_a_row = np.zeros(count, int)
        self._compared: Floats | None = None
        self._compared_s = -np.inf
        self._maps: tuple[Floats, Floats] | None = None

    def update(self, pixels: Pixels, scale: float, time_s: float) -> None:
        """`pixels` is the frame resized by a `scale` that never changes, with tiles some 40 pixels high."""
        options, edges = self._options, self._edges * scale
        self._maps = self._maps or _sampling_maps(edges)
        sampled = cv2.remap(pixels, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        cells = cv2.resize(sampled, (COLUMNS, ROWS * len(edges)), interpolation=cv2.INTER_AREA)
        self.glimpses = cells.reshape(-1, ROWS, COLUMNS, 3).astype(np.float32)
        if time_s - self._compared_s < ChangeOptions.interval_s:
            return
        before = self.glimpses if self._compared is None else self._compared
        self._compared, self._compared_s = self.glimpses, time_s
        change = abs(self.glimpses - before).reshape(len(edges), -1)
        changed = change.max(axis=1) > options.changed_levels
        self._changed_s[changed] = time_s
        is_still = time_s - self._changed_s >= options.still_s

        fill = Surface(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)).fill(edges)
        # A dim camera can look as plain as an avatar's tile, but it goes on changing.
        self._changes_in_a_row = np.where(
            fill.is_plain & self._was_plain & changed, self._changes_in_a_row + 1, 0
        )
        switched_off = ~self._was_plain & (change.mean(axis=1) > options.switched_levels)
        self.is_blank = (
            fill.is_plain & (self.is_blank | switched_off | is_still) & (self._changes_in_a_row < 2)
        )
        self.seems_off, self._was_plain = fill.is_plain | (fill.has_pillars & is_still), fill.is_plain

    def are_speaking(self, frame: Pixels) -> Floats:
        """Whether each has the coloured border that marks who speaks."""
        left, top, right, bottom = self._edges.T[..., None, None]
        along_x, along_y = left + (right - left) * _ALONG[:, None], top + (bottom - top) * _ALONG[:, None]
        sides = [
            (left + _INWARD_PX, along_y),
            (along_x, top + _INWARD_PX),
            (right - 1 - _INWARD_PX, along_y),
            (along_x, bottom - 1 - _INWARD_PX),
        ]
        xs, ys = np.stack([np.broadcast_arrays(*side) for side in sides], axis=2).astype(np.intp)
        colours = frame[ys.clip(0, frame.shape[0] - 1), xs.clip(0, frame.shape[1] - 1)].astype(np.int16)
        red, green, blue = np.moveaxis(colours[..., :-1, :], -1, 0)
        inside = abs(colours[..., :-1, :] - colours[..., -1:, :]).sum(axis=-1) > 45
        least = self._options.border_saturation
        # Zoom's is yellow to green, and Meet's, Teams' and Webex's are blue.
        hues = ((green - blue >= least) & (green >= red - 15), (blue - red >= least) & (blue > 140))
        return np.any([(hue & inside).any(axis=-1).mean(axis=-1).min(axis=-1) >= 0.7 for hue in hues], axis=0)


def hidden_share(grey: Pixels, tile: Box, face: Box, on_right: bool) -> float:
    """How much of a face's width is past one side of its camera's picture, which may end at a bar."""
    rows = grey[Box(tile.x, tile.y + 0.1 * tile.h, tile.w, 0.65 * tile.h).slices]
    inward = (rows[:, ::-1] if on_right else rows)[:, _MARGIN_PX:].astype(np.int16)
    differing = (abs(inward - inward[:1, :1]) > SAME_LEVELS).mean(axis=0)
    bar_px = int(np.argmax(differing > 0.1))
    # A bar ends in a straight edge, and a plain wall at the outline of a head.
    edge_px = _MARGIN_PX + bar_px if bar_px and differing[bar_px : bar_px + 4].max() > 0.8 else 0
    beyond_px = face.x + face.w - (tile.x + tile.w - edge_px) if on_right else tile.x + edge_px - face.x
    return max(0.0, beyond_px / face.w)


def difference(first: Floats, second: Floats, cells: Floats = _BESIDE_HEAD) -> Floats:
    """Between glimpses, for each of the `cells`, less the jump in exposure that a turning head causes."""
    first, second = first[..., cells, :], second[..., cells, :]
    gain = np.sqrt(
        (first.mean(axis=(-1, -2), keepdims=True) + 1) / (second.mean(axis=(-1, -2), keepdims=True) + 1)
    )
    gain = np.where((gain > 0.75) & (gain < 1.33), gain, 1)
    return np.minimum(abs(first - second), abs(first / gain - second * gain)).max(axis=-1)


def is_other_room(first: Floats, second: Floats, faces: Sequence[Box], options: FeedOptions) -> bool:
    """Whether two glimpses differ all round the `faces`, which are in fractions of the tile."""
    xs = (np.arange(COLUMNS) + 0.5) / COLUMNS
    is_clear = np.all([abs(xs - face.centre.real) > 0.9 * face.w for face in faces], axis=0)
    if is_clear.sum() < COLUMNS / 4:  # a face that fills the picture leaves too little to tell
        return False
    return bool(
        np.median(difference(first, second, np.tile(is_clear, (ROWS, 1)))) >= options.other_room_levels
    )


def _sampling_maps(edges: Floats) -> tuple[Floats, Floats]:
    """Where each point of the glimpses is, with the tiles one below another."""
    left, top, right, bottom = edges.T[..., None, None]
    across, down = (
        (np.arange(cells * SAMPLES) + 0.5) / (cells * SAMPLES) * 0.94 + 0.03 for cells in (COLUMNS, ROWS)
    )
    xs, ys = np.broadcast_arrays(left + (right - left) * across, top + (bottom - top) * down[:, None])
    maps = [(points - 0.5).reshape(-1, COLUMNS * SAMPLES).astype(np.float32) for points in (xs, ys)]
    return maps[0], maps[1]
