"""Galleries of real, moving people, encoded without B-frames as Zoom's recordings are."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from benchmarks.data import DATA, scratch
from benchmarks.real_files import read_list
from classtide import Box, State
from classtide.core.files import replacing
from classtide.media.video import Video

FPS, KEY_FRAMES_S = 25, 30
WHOLE = (0, 0, 1, 1)


class Clip(NamedTuple):
    path: Path
    part: tuple[float, float, float, float] = WHOLE  # like a webcam's picture: a box in fractions
    spans: Sequence[tuple[int, int, State]] = ()  # model-labelled


DRIVER_ASLEEP = Clip(
    DATA / "videos/driver/video2.mp4", (0, 0.15, 1, 0.75), [(0, 4, State.ENGAGED), (5, 8, State.DROWSY)]
)
RESTLESS = [
    Clip(DATA / "videos/driver/video1.mp4", (0, 0.15, 1, 0.75), [(0, 3, State.ENGAGED)]),
    DRIVER_ASLEEP,
    Clip(DATA / "videos/driver/yawning.gif", (0.1, 0.2, 0.8, 0.8)),
    Clip(DATA / "videos/intel/head-pose-face-detection-male.gif", (0.1, 0, 0.8, 0.8)),
    Clip(DATA / "videos/intel/head-pose-face-detection-female.gif", (0.1, 0, 0.8, 0.8)),
    Clip(DATA / "videos/intel/book.mkv", (0.2, 0.1, 0.55, 0.41), [(0, 3, State.ENGAGED)]),
    Clip(DATA / "videos/intel/learn.mkv", (0.2, 0.1, 0.55, 0.41), [(0, 2, State.ENGAGED)]),
    Clip(DATA / "videos/intel/student.mkv", (0.2, 0.08, 0.55, 0.41)),
]


def listed_clips(folder: Path, name: str = "clips") -> list[Clip]:
    spans: dict[str, list[tuple[int, int, State]]] = {}
    for row in read_list(name):
        spans.setdefault(row["file"], []).append(
            (int(row["start_s"]), int(row["end_s"]), State(row["state"]))
        )
    return [Clip(folder / file, spans=own) for file, own in spans.items()]


class Gallery(NamedTuple):
    """Each tile plays a clip forward and back, from a point of its own."""

    name: str
    clips: Sequence[Clip]
    side: int
    height: int = 720
    seconds: int = 120

    @property
    def tiles(self) -> list[Box]:
        w, h = self.height * 16 // 9 // self.side, self.height // self.side
        return [Box(tile % self.side * w, tile // self.side * h, w, h) for tile in range(self.side**2)]

    def video(self) -> Path:
        path = scratch() / f"{self.name}-{self.side}-{self.seconds}s-{self.height}p.mp4"
        if path.exists():
            return path
        tiles, size = self.tiles, (self.height, self.height * 16 // 9, 3)
        loops = [looped(clip, *map(int, tiles[0][2:])) for clip in self.clips[: len(tiles)]]
        options = {"crf": "23", "preset": "veryfast", "bf": "0", "g": str(KEY_FRAMES_S * FPS)}
        with replacing(path) as draft, av.open(str(draft), "w", "mp4") as container:
            stream = container.add_stream("libx264", FPS, options=options)
            stream.codec_context.height, stream.codec_context.width, _ = size
            for index in range(self.seconds * FPS):
                frame = np.zeros(size, np.uint8)
                for number, tile in enumerate(tiles):
                    loop = loops[number % len(loops)]
                    frame[tile.slices] = loop[_position(index, number, len(loop))]
                container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
            container.mux(stream.encode())
        return path

    def truth(self) -> dict[tuple[int, int], State]:
        """By second and tile, for the seconds that lie wholly within one labelled span."""
        lengths, known = [len(looped(clip, 16, 9)) for clip in self.clips], {}
        for number in range(self.side**2):
            clip, length = self.clips[number % len(self.clips)], lengths[number % len(self.clips)]
            for second in range(self.seconds):
                at = [_position(index, number, length) for index in range(second * FPS, (second + 1) * FPS)]
                times_s = [min(one, length - 1 - one) / FPS for one in at]
                for start_s, end_s, state in clip.spans:
                    if start_s <= min(times_s) and max(times_s) < end_s:
                        known[second, number] = state
        return known


def _position(frame: int, tile: int, length: int) -> int:
    return (frame + 37 * tile) % length


def looped(clip: Clip, w: int, h: int) -> list[np.ndarray]:
    tiles = []
    with Video(clip.path, FPS) as video:
        for frame in video.frames():
            left, top, width, height = (
                round(share * edge) for share, edge in zip(clip.part, frame.size * 2, strict=True)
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
