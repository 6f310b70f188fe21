"""Finds and reads every face in a single picture."""

from collections.abc import Sequence

from classtide.core.box import Box
from classtide.core.cues import Cues
from classtide.core.frame import Pixels
from classtide.faces.crops import Pyramid
from classtide.faces.detection.tile_search import tile_windows
from classtide.faces.detection.tiling import lay_windows
from classtide.faces.networks import default_reader
from classtide.faces.reader import Fit, in_reading_order

TILE_ATTEMPTS = 3


def find_faces(picture: Pyramid) -> list[Fit]:
    windows = [window.square for window in lay_windows(picture.width, picture.height)]
    return in_reading_order(default_reader().search(picture, windows))


def with_missed_faces(picture: Pyramid, fits: Sequence[Fit], tiles: Sequence[Box]) -> list[Fit]:
    """Look at each tile that shows none of `fits` by itself, and again in other windows while it does."""
    for attempt in range(1, TILE_ATTEMPTS + 1):
        lacking = [tile for tile in tiles if not any(tile.holds(fit.face.centre) for fit in fits)]
        windows = [window for tile in lacking for window in tile_windows(tile, attempt)]
        fits = [*fits, *default_reader().search(picture, windows, [fit.face for fit in fits])]
    return in_reading_order(fits)


def read_faces(pixels: Pixels) -> list[Cues]:
    picture = Pyramid(pixels)
    return [cues for cues, _ in default_reader().read_cues(picture, find_faces(picture))]
