"""Compares items by their thumbnails."""

from collections.abc import Iterator

import numpy as np

from classtide.core.frame import Floats, Pixels

THUMBNAIL_PX = 16
NEAR_DUPLICATE_LEVELS = 12.0  # root mean square, of 255
BLOCK_CELLS = 8_000_000

_BORDER = np.pad(np.zeros((12, 12), bool), 2, constant_values=True)  # the outer eighths


def near_duplicate_groups(thumbnails: Pixels) -> Floats:
    """Number the groups that are joined by chains of near-duplicates, as the frames of one video are."""
    groups = np.arange(len(thumbnails))
    for distances in _distances(thumbnails, thumbnails):
        for near in distances < NEAR_DUPLICATE_LEVELS**2:
            joined = groups[near]
            if joined.min() != joined.max():
                groups[np.isin(groups, joined)] = joined.min()
    return np.unique(groups, return_inverse=True)[1]


def nearest_by_background(thumbnails: Pixels, known: Pixels) -> Floats:
    """Return for each thumbnail the index of the known one whose border, where no face is, is most alike."""
    return np.concatenate(
        [block.argmin(axis=1) for block in _distances(thumbnails[:, _BORDER], known[:, _BORDER])]
    )


def _distances(first: Pixels, second: Pixels) -> Iterator[Floats]:
    """Yield mean squared differences, a block of rows at a time."""
    columns = second.reshape(len(second), -1).astype(np.float32) - 128
    lengths = np.einsum("ij,ij->i", columns, columns)
    step = max(1, BLOCK_CELLS // len(second))
    for start in range(0, len(first), step):
        rows = first[start : start + step].reshape(-1, columns.shape[1]).astype(np.float32) - 128
        yield ((rows**2).sum(axis=1)[:, None] + lengths - 2 * rows @ columns.T) / columns.shape[1]
