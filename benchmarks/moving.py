"""A gallery of real, moving people. They change far more often than the scripted learners do."""

from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.data import DATA, scratch
from classtide.core.files import replacing
from classtide.media.video import Video

FPS = 25
# Each clip, and the part of it that looks like a webcam's picture: left, top, width and height, as fractions.
CLIPS = {
    "driver/video1.mp4": (0, 0.15, 1, 0.75),
    "driver/video2.mp4": (0, 0.15, 1, 0.75),
    "driver/yawning.gif": (0.1, 0.2, 0.8, 0.8),
    "intel/head-pose-face-detection-male.gif": (0.1, 0, 0.8, 0.8),
    "intel/head-pose-face-detection-female.gif": (0.1, 0, 0.8, 0.8),
    "intel/book.mkv": (0.2, 0.1, 0.55, 0.41),
    "intel/learn.mkv": (0.2, 0.1, 0.55, 0.41),
    "intel/student.mkv": (0.2, 0.08, 0.55, 0.41),
}


def moving_gallery(side: int, seconds: int = 120, height: int = 720) -> Path:
    """Each tile plays a clip forward and back, from a point of its own."""
    path = scratch() / f"moving-{side}-{seconds}s-{height}p.mp4"
    if path.exists():
        return path
    width = height * 16 // 9
    w, h = width // side, height // side
    loops = [looped(name, part, w, h) for name, part in CLIPS.items()]
    with replacing(path) as draft, av.open(str(draft), "w", "mp4") as container:
        stream = container.add_stream("libx264", FPS, options={"crf": "23", "preset": "veryfast"})
        stream.codec_context.width, stream.codec_context.height = width, height
        for index in range(seconds * FPS):
            frame = np.zeros((height, width, 3), np.uint8)
            for tile in range(side**2):
                loop, x, y = loops[tile % len(loops)], tile % side * w, tile // side * h
                frame[y : y + h, x : x + w] = loop[(index + 37 * tile) % len(loop)]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode())
    return path


def looped(name: str, part: tuple[float, float, float, float], w: int, h: int) -> list[np.ndarray]:
    tiles = []
    with Video(DATA / "videos" / name, FPS) as video:
        for frame in video.frames():
            left, top, width, height = (
                round(share * edge) for share, edge in zip(part, frame.size * 2, strict=True)
            )
            inner = min(w, round(width * h / height))
            tile = cv2.resize(
                frame.pixels[top : top + height, left : left + width],
                (inner, h),
                interpolation=cv2.INTER_AREA,
            )
            tile = cv2.copyMakeBorder(tile, 0, 0, (w - inner) // 2, (w - inner + 1) // 2, cv2.BORDER_CONSTANT)
            tiles += [tile] * (round(frame.time_s * FPS) + 1 - len(tiles))
    return tiles + tiles[::-1]
