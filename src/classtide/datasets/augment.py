"""Seeded rotation, shift, shear, zoom and flip."""

import cv2
import numpy as np

from classtide.core.frame import Pixels

ROTATION_DEG, SHIFT, SHEAR, ZOOM = 15, 0.1, 0.1, 0.15


def augmented(pixels: Pixels, seed: int) -> Pixels:
    """One seed always makes the same change, so the frames of a clip stay in step."""
    turn, shear, zoom, shift_x, shift_y, flip = np.random.default_rng(seed).uniform(-1, 1, 6)
    size = np.array(pixels.shape[1::-1])
    linear = cv2.getRotationMatrix2D((0, 0), ROTATION_DEG * turn, 1 + ZOOM * zoom)[:, :2]
    linear = linear @ np.array([[np.copysign(1, flip), SHEAR * shear], [0, 1]])
    offset = size / 2 - linear @ (size / 2) + SHIFT * size * [shift_x, shift_y]
    return cv2.warpAffine(
        pixels, np.column_stack([linear, offset]), size.tolist(), borderMode=cv2.BORDER_REPLICATE
    )
