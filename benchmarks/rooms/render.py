"""Renders a degraded gallery, and its known answers."""

import json
import math
from functools import cache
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
    noise = [rng.normal(0, condition.noise, (SIZE[1], SIZE[0], 3)).round().astype(np.int8) for _ in range(5)]
    rows, frame = [], np.empty(0)
    with av.open(str(video), "w") as container:
        stream = container.add_stream(
            "libx264", FPS, options={"crf": str(condition.crf), "preset": "veryfast"}
        )
        stream.width, stream.height = (round(edge * scale) for edge in SIZE)
        for index in range(SECONDS * FPS):
            second, last, frame = index // FPS, frame, np.full((SIZE[1], SIZE[0], 3), 24, np.uint8)
            event = condition.event if second in MIDDLE_S else ""
            layout = layouts[3 * second // SECONDS]
            frozen = {number for number in layout if event == "freeze" and number % 3 == 0}
            if event == "share":
                _draw_slide(frame, second // 10)
            for number, (x, y, w, h) in layout.items():
                state, path = scripts[number][second]
                pixels, face_px = _tile(path, condition, w, h)
                if state is not State.NOT_SEEN:
                    frame[y : y + h, x : x + w] = _swayed(pixels, index / FPS, number)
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
            frame = cv2.add(frame, noise[index % len(noise)], dtype=cv2.CV_8U)
            for x, y, w, h in map(layout.get, frozen):
                frame[y : y + h, x : x + w] = last[y : y + h, x : x + w]
            shown = cv2.resize(frame, (stream.width, stream.height), interpolation=cv2.INTER_AREA)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(shown, format="rgb24")))
        container.mux(stream.encode())
    _tile.cache_clear()
    return rows


def _layouts(count: int, event: str, rng: np.random.Generator) -> list[dict[int, Tile]]:
    """One for each third of the lesson."""
    everyone = _grid(range(count))
    if event == "reflow":  # enough leave for the tiles to grow, and then come back in another order
        staying = sorted(rng.choice(count, (math.isqrt(count) - 1) ** 2, replace=False).tolist())
        return [everyone, _grid(staying), _grid(rng.permutation(count).tolist())]
    if event == "share":
        return [
            everyone,
            {number: (1070, 120 * number + 2, 206, 116) for number in range(FILMSTRIP)},
            everyone,
        ]
    return [everyone] * 3


def _grid(people: range | list[int]) -> dict[int, Tile]:
    side = math.isqrt(len(people))
    w, h = SIZE[0] // side, SIZE[1] // side
    return {number: (at % side * w + 2, at // side * h + 2, w - 4, h - 4) for at, number in enumerate(people)}


@cache
def _tile(path: Path, condition: Condition, w: int, h: int) -> tuple[np.ndarray, float]:
    pixels, face = cast.photo(path)
    return cv2.resize(
        condition.light(pixels, face), (w, h), interpolation=cv2.INTER_AREA
    ), face.size * h / len(pixels)


def _swayed(pixels: np.ndarray, time_s: float, phase: float) -> np.ndarray:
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
