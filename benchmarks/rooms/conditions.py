"""What real calls do to a picture, done synthetically."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from classtide.faces.crops import Square


def untouched(pixels: np.ndarray, face: Square) -> np.ndarray:
    return pixels


def dim(pixels: np.ndarray, face: Square) -> np.ndarray:
    return (pixels * [0.24, 0.21, 0.17]).astype(np.uint8)


def backlit(pixels: np.ndarray, face: Square) -> np.ndarray:
    """The person is dark and veiled by flare, before a window that is burnt out."""
    small = cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    mask = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    x, y, size = face.centre.real / 4, face.centre.imag / 4, face.size / 4
    cv2.ellipse(mask, ((x, y), (3.4 * size, 3 * size), 0), cv2.GC_PR_BGD, -1)
    cv2.ellipse(mask, ((x, y - 0.15 * size), (1.3 * size, 1.7 * size), 0), cv2.GC_PR_FGD, -1)
    cv2.ellipse(mask, ((x, y), (0.45 * size, 0.8 * size), 0), cv2.GC_FGD, -1)
    cv2.ellipse(mask, ((x, y + 1.9 * size), (2.4 * size, 2 * size), 0), cv2.GC_FGD, -1)
    cv2.setRNGSeed(0)
    cv2.grabCut(small, mask, None, None, None, 2, cv2.GC_INIT_WITH_MASK)
    person = cv2.dilate((mask & 1).astype(np.float32), None)
    person = cv2.GaussianBlur(cv2.resize(person, pixels.shape[1::-1]), (0, 0), face.size / 30)[..., None]
    return (person * (0.22 * pixels + 22) + (1 - person) * np.minimum(pixels * 0.6 + 170, 255)).astype(
        np.uint8
    )


def with_hand(pixels: np.ndarray, face: Square) -> np.ndarray:
    """A drawn hand, in the face's own colour, from the nose down to the chin."""
    pixels, size = pixels.copy(), face.size

    def at(x: float, y: float) -> tuple[int, int]:
        point = face.centre + face.side * complex(x, y)
        return round(point.real), round(point.imag)

    def stroke(start: tuple[int, int], end: tuple[int, int], width: float) -> None:
        for share, light in ((1, 0.55), (0.82, 0.9), (0.5, 1.08)):
            cv2.line(pixels, start, end, (skin * light).tolist(), round(width * share * size), cv2.LINE_AA)

    (left, top), (right, bottom) = at(-0.15, -0.05), at(0.15, 0.12)
    skin = np.median(pixels[top : max(bottom, top + 1), left:right].reshape(-1, 3), axis=0)
    stroke(at(0.42, 0.45), at(0.75, 1.5), 0.4)
    for row, reach in zip((0.19, 0.3, 0.41, 0.51), (-0.25, -0.33, -0.29, -0.15), strict=True):
        stroke(at(0.36, row + 0.06), at(reach, row), 0.125)
    return pixels


class Condition(NamedTuple):
    light: Callable[[np.ndarray, Square], np.ndarray] = untouched
    noise: float = 1.5  # the sensor's, in levels of 255
    crf: int = 23
    height: int = 720
    camera_deg: int = 0
    event: str = ""  # in the middle third of the lesson


CONDITIONS = {
    "clean": Condition(),
    "dim": Condition(dim, noise=4),
    "backlit": Condition(backlit, noise=3),
    "compressed": Condition(crf=42),
    "360p": Condition(height=360, crf=26),
    "frozen": Condition(event="freeze"),
    "hand": Condition(with_hand),
    "camera_aside": Condition(camera_deg=30),
    "camera_far_aside": Condition(camera_deg=45),
    "camera_in_profile": Condition(camera_deg=60),
    "reflow": Condition(event="reflow"),
    "screen_share": Condition(event="share"),
    "dim_360p_compressed": Condition(dim, noise=4, crf=34, height=360),
}
