"""Turns a decoded frame into the pixels that a player would show."""

import struct
from typing import Any

import av
import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from classtide.core.frame import Pixels

# macOS 13 gets PyAV 15, which has no such option.
ONE_THREAD: dict[str, Any] = {"threads": 1} if av.__version__ >= "18" else {}


class Upright:
    def __init__(self, pixel_aspect: float) -> None:
        self._pixel_aspect = pixel_aspect if 0.25 <= pixel_aspect <= 4 else 1
        self._reformatter = VideoReformatter()  # kept, because setting one up costs more than using it

    def pixels(self, frame: VideoFrame) -> Pixels:
        width = max(1, round(frame.width * self._pixel_aspect))
        pixels: Pixels = self._reformatter.reformat(
            frame, width, frame.height, "rgb24", **ONE_THREAD
        ).to_ndarray()
        if matrix := frame.side_data.get("DISPLAYMATRIX"):
            # The matrix sends (x, y) to (ax + cy, bx + dy), which covers mirroring as well as turning.
            a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
            if abs(b) > abs(a):
                pixels, a, d = cv2.transpose(pixels), c, b
            if a < 0 or d < 0:
                pixels = cv2.flip(pixels, -1 if a < 0 and d < 0 else int(a < 0))
        return np.ascontiguousarray(pixels)
