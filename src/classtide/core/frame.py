"""A picture and the time at which it is shown."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classtide.core.errors import InputError

# OpenCV's annotations lose the element type, so these aliases document it and do not enforce it.
Pixels = NDArray[Any]
Floats = NDArray[Any]

MAX_DURATION_S = 24 * 3600


@dataclass(frozen=True, slots=True)
class Frame:
    """Upright RGB pixels, shaped (height, width, 3), and seconds since the start."""

    pixels: Pixels
    time_s: float = 0.0

    def __post_init__(self) -> None:
        pixels = self.pixels
        if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
            raise InputError(
                f"a frame needs RGB bytes shaped (height, width, 3), not {pixels.dtype} {pixels.shape}"
            )

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]
