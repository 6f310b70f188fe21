"""Renders a degraded gallery, and its known answers."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.data import scratch
from benchmarks.rooms import cast
from benchmarks.rooms.conditions import CONDITIONS, Condition
from classtide import State

FPS, SECONDS, SIZE = 6, 90, (1280, 720)
MIDDLE_S = range(SECONDS // 3, 2 * SECONDS // 3)
FILMSTRIP = 6
Tile = tuple[int, int, int, int]


def degraded_lesson(name: str, people: str, count: int, seed: int) -> tuple[Path, list[dict]]:
    """Return the video, and a row for each person and second in which they have a tile."""
    video = scratch() / f"room-{name}-{people}-{count}-{seed}.mp4"
    if not (answers := video.with_suffix(".json")).exists():
        answers.write_text(json.dumps(_render(video, CONDITIONS[name], people, count, seed)))
    return video, json.loads(answers.read_text())


def _render(video: Path, condition: Condition, people: str, count: int, seed: int) -> list[dict]:
    rng = np.random.default_rng([seed, count])
    persons = getattr(cast, people)(count, condition.camera_deg, rng)
    scripts = [cast.script(person, SECONDS, rng) for person in persons]
    layouts, scale = _layouts(count, condition.event, rng), condition.height / SIZE[1]
    rows = []
    with recording(video, condition, rng) as record:
        for index in range(SECONDS * FPS):
            second, frame = index // FPS, np.full((SIZE[1], SIZE[0], 3), 24, np.uint8)
            event = condition.event if second in MIDDLE_S else ""
            layout = layouts[3 * second // SECONDS]
            frozen = {number for number in layout if event == "freeze" and number % 3 == 0}
            if event == "share":
                _draw_slide(frame, second // 10)
            for number, (x, y, w, h) in layout.items():
                state, path = scripts[number][second]
                pixels, face_px = _tile(path, condition, w, h)
                if state is not State.NOT_SEEN:
                    frame[y : y + h, x : x + w] = swayed(pixels, index / FPS, number)
                if index % FPS == 0:
                    where = {"tile": [edge * scale for edge in (x, y, w, h)], "face_px": face_px * scale}
                    truth = "frozen" if number in frozen else state
                    rows.append(
                        {
                            "time_s": second,
                            "person": number,
                            "group": persons[number].group,
                            "state": truth,
                            **where,
                        }
                    )
            record(frame, [layout[number] for number in frozen])
    _tile.cache_clear()
    return rows


@contextmanager
def recording(video: Path, condition: Condition, rng: np.random.Generator) -> Iterator[Callable[..., None]]:
    """Yield a function that takes each frame, and the tiles of it that are frozen."""
    noise = cycle(
        [rng.normal(0, condition.noise, (*SIZE[::-1], 3)).round().astype(np.int8) for _ in range(5)]
    )
    last = np.empty(0)

    def record(frame: np.ndarray, frozen: Sequence[Tile] = ()) -> None:
        nonlocal last
        frame = cv2.add(frame, next(noise), dtype=cv2.CV_8U)
        for x, y, w, h in frozen:
            frame[y : y + h, x : x + w] = last[y : y + h, x : x + w]
        last, shown = (
            frame,
            cv2.resize(
                frame, (stream.codec_context.width, stream.codec_context.height), interpolation=cv2.INTER_AREA
            ),
        )
        container.mux(stream.encode(av.VideoFrame.from_ndarray(shown, format="rgb24")))

    with av.open(str(video), "w") as container:
        stream = container.add_stream(
            "libx264", FPS, options={"crf": str(condition.crf), "preset": "veryfast"}
        )
        stream.codec_context.width, stream.codec_context.height = condition.height * 16 // 9, condition.height
        yield record
        container.mux(stream.encode())


def _layouts(count: int, event: str, rng: np.random.Generator) -> list[dict[int, Tile]]:
    """One for each third of the lesson."""
    everyone = grid(range(count))
    if event == "reflow":  # enough leave for the tiles to grow, and then come back in another order
        staying = sorted(rng.choice(count, (math.isqrt(count) - 1) ** 2, replace=False).tolist())
        return [everyone, grid(staying), grid(rng.permutation(count).tolist())]
    if event == "share":
        return [
            everyone,
            {number: (1070, 120 * number + 2, 206, 116) for number in range(FILMSTRIP)},
            everyone,
        ]
    return [everyone] * 3


def grid(people: range | list[int]) -> dict[int, Tile]:
    side = math.isqrt(len(people))
    w, h = SIZE[0] // side, SIZE[1] // side
    return {number: (at % side * w + 2, at // side * h + 2, w - 4, h - 4) for at, number in enumerate(people)}


@cache
def _tile(path: Path, condition: Condition, w: int, h: int) -> tuple[np.ndarray, float]:
    pixels, face = cast.photo(path)
    return cv2.resize(
        condition.light(pixels, face), (w, h), interpolation=cv2.INTER_AREA
    ), face.size * h / len(pixels)


def swayed(pixels: np.ndarray, time_s: float, phase: float) -> np.ndarray:
    height, width = pixels.shape[:2]
    sway = cv2.getRotationMatrix2D((width / 2, height), 3 * math.sin(0.7 * time_s + phase), 1)
    sway[:, 2] += 0.04 * height * np.sin(np.array([0.45, 0.31]) * time_s + 2 * phase)
    return cv2.warpAffine(pixels, sway, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _draw_slide(frame: np.ndarray, number: int) -> None:
    """Each has a portrait on it, in profile, which must not be taken for a learner."""
    frame[40:680, 10:1060] = 245
    for line in range(7):
        cv2.putText(
            frame, f"{number}.{line} The tide has two bulges", (50, 130 + 75 * line), 0, 1.1, (20, 40, 90), 2
        )
    portrait = cast.photo(cast.london(9, 0, np.random.default_rng(0))[number].away[0])[0]
    frame[200:560, 690:1040] = portrait[:, 145:495]
