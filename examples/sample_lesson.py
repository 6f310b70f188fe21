"""Write a short, synthetic gallery recording in which most of the class nods off, and its transcript.

python examples/sample_lesson.py synthetic-lesson.mp4
"""

import argparse
from pathlib import Path

import av
import cv2
import numpy as np
from portraits import webcam

from classtide.core.frame import Pixels

WIDTH, HEIGHT, SIDE, FPS, DURATION_S = 1280, 720, 3, 10, 75
BANNER_PX = 30
# By learner, the seconds with the eyes shut and with the camera off.
ASLEEP = {0: (30, 50), 2: (29, 50), 4: (30, 51), 6: (31, 49), 8: (32, 50)}
CAMERA_OFF = {3: (12, 24), 7: (55, 67)}
TRANSCRIPT = [
    (0, "Welcome. This lesson is synthetic, and so is its transcript."),
    (8, "Today: why the sea rises and falls twice a day."),
    (18, "Before the pictures, let us derive the tidal potential in full."),
    (28, "We expand the inverse distance in Legendre polynomials,"),
    (36, "keep the term of second order, and collect the coefficients,"),
    (44, "which gives equation seventeen of the handout."),
    (50, "Now a question for you: what would the tides do without the Moon?"),
    (62, "Quite right. The Sun would still raise them, by about a third as much."),
]


def draw(time_s: float) -> Pixels:
    frame = np.full((HEIGHT, WIDTH, 3), 24, np.uint8)
    w, h = WIDTH // SIDE, (HEIGHT - BANNER_PX) // SIDE
    for learner in range(SIDE**2):
        x, y = learner % SIDE * w + 3, learner // SIDE * h + BANNER_PX
        if not _during(CAMERA_OFF, learner, time_s):
            tile = webcam(learner, (w - 4, h - 4), time_s, eyes_shut=_during(ASLEEP, learner, time_s))
            frame[y : y + h - 4, x : x + w - 4] = tile
    banner = "Synthetic sample, animated from two public-domain portraits"
    cv2.putText(frame, banner, (8, 21), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 1, cv2.LINE_AA)
    return frame


def write_lesson(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, options={"preset": "veryfast", "crf": "21"})
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        for index in range(DURATION_S * FPS):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(draw(index / FPS), format="rgb24")))
        container.mux(stream.encode())

    ends_s = [start_s for start_s, _ in TRANSCRIPT[1:]] + [DURATION_S]
    cues = [
        f"{_stamp(start)} --> {_stamp(end)}\n{text}\n"
        for (start, text), end in zip(TRANSCRIPT, ends_s, strict=True)
    ]
    path.with_suffix(".vtt").write_text("\n".join(["WEBVTT\n", *cues]), "utf-8")


def _during(spells: dict[int, tuple[int, int]], learner: int, time_s: float) -> bool:
    start_s, end_s = spells.get(learner, (0, 0))
    return start_s <= time_s < end_s


def _stamp(time_s: int) -> str:
    return f"00:{time_s // 60:02}:{time_s % 60:02}.000"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a synthetic gallery recording and its transcript.")
    parser.add_argument("video", type=Path)
    write_lesson(parser.parse_args().video)
    print("Wrote a synthetic sample lesson: its learners are two public-domain portraits, animated.")
