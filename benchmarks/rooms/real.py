"""The conditions that need no script, on real shut eyes and on 80 real webcams."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.data import DATA
from benchmarks.driver import SHUT_S
from benchmarks.moving import DRIVER_ASLEEP, looped
from benchmarks.moving import FPS as CLIP_FPS
from benchmarks.photos import MOSAIC_COLUMNS, MOSAIC_ROWS
from benchmarks.rooms.conditions import CONDITIONS, Condition, dim, untouched
from benchmarks.rooms.render import FPS, SIZE, grid, recording, swayed
from classtide import State, analyze
from classtide.core.timeline import Row

SECONDS, SIDE = 10, 4


def real_pictures(name: str, seed: int) -> dict[str, float]:
    condition, rng = CONDITIONS[name], np.random.default_rng(seed)
    if condition.light not in (untouched, dim) or condition.event or condition.camera_deg:
        return {}
    tiles = grid(range(SIDE**2)).values()
    _, _, w, h = next(iter(tiles))
    driver, times_s = looped(DRIVER_ASLEEP, w, h), np.arange(SECONDS * FPS) / FPS
    asleep = _read(([driver[int(t * CLIP_FPS)]] * len(tiles) for t in times_s), condition, rng)
    shut = [row for row in asleep if row.time_s in SHUT_S and row.state is State.DROWSY]

    webcams = [cv2.resize(one, (w, h), interpolation=cv2.INTER_AREA) for one in _webcams()]
    awake = []
    for start in range(0, len(webcams), len(tiles)):
        some = webcams[start : start + len(tiles)]
        awake += _read(([swayed(one, t, n) for n, one in enumerate(some)] for t in times_s), condition, rng)
    states = [row.state for row in awake]
    return {
        "shut_eyes_found": round(len(shut) / len(SHUT_S) / len(tiles), 3),
        "webcams_seen": round((len(states) - states.count(State.NOT_SEEN)) / SECONDS / len(webcams), 3),
        "webcams_drowsy": round(states.count(State.DROWSY) / SECONDS / len(webcams), 4),
        "webcams_away": round(states.count(State.LOOKING_AWAY) / SECONDS / len(webcams), 4),
    }


def _webcams() -> Iterable[np.ndarray]:
    for path in sorted((DATA / "webcam-mosaics").glob("*.jpg")):
        for row in np.array_split(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), MOSAIC_ROWS):
            yield from np.array_split(row, MOSAIC_COLUMNS, axis=1)


def _read(moments: Iterable[list[np.ndarray]], condition: Condition, rng: np.random.Generator) -> list[Row]:
    with TemporaryDirectory() as folder:
        with recording(video := Path(folder, "gallery.mp4"), condition, rng) as record:
            for pictures in moments:
                frame = np.zeros((*SIZE[::-1], 3), np.uint8)
                for (x, y, w, h), pixels in zip(grid(range(SIDE**2)).values(), pictures, strict=True):
                    frame[y : y + h, x : x + w] = condition.light(pixels, None)
                record(frame)
        return list(analyze(video).rows())
