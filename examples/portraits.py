"""Synthetic webcams, made from the two public-domain portraits that scikit-image and Matplotlib ship.

They show Eileen Collins (NASA) and Grace Hopper (United States Navy).
"""

import math
from functools import cache

import cv2
import numpy as np
from matplotlib.cbook import get_sample_data
from skimage.data import astronaut

from classtide.core.frame import Pixels
from classtide.faces.crops import Pyramid
from classtide.faces.landmarks.mesh import Mesh
from classtide.faces.networks import default_reader
from classtide.faces.still import find_faces

FACE_SHARE = 0.46  # of a tile's height
TINTS = [(1.0, 1.0, 1.0), (1.0, 0.95, 0.85), (0.85, 0.92, 1.0)]


@cache
def portrait(number: int, eyes_shut: bool = False) -> tuple[Pixels, Mesh]:
    if number % 2:
        pixels = cv2.imread(str(get_sample_data("grace_hopper.jpg", asfileobj=False)), cv2.IMREAD_COLOR_RGB)
    else:
        pixels = cv2.resize(astronaut(), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    mesh = max(find_faces(Pyramid(pixels)), key=lambda fit: fit.face.size)
    assert isinstance(mesh, Mesh)
    return (_shut_eyes(pixels, mesh) if eyes_shut else pixels), mesh


def webcam(learner: int, size: tuple[int, int], time_s: float, eyes_shut: bool = False) -> Pixels:
    """One learner's picture at a time, swaying as a seated person does."""
    pixels = _framed(learner, size[1], eyes_shut)
    phase = 1.7 * learner
    sway = cv2.getRotationMatrix2D(
        (pixels.shape[1] / 2, pixels.shape[0]), 2 * math.sin(0.8 * time_s + phase), 1
    )
    sway[:, 2] += 0.025 * size[1] * np.sin(np.array([0.6, 0.37]) * time_s + 2 * phase)
    sway[:, 2] += (np.array(size) - pixels.shape[1::-1]) / 2
    return cv2.warpAffine(pixels, sway, size, borderMode=cv2.BORDER_REPLICATE)


@cache
def _framed(learner: int, height: int, eyes_shut: bool) -> Pixels:
    """The portrait at a tile's scale, around its face. Mirroring and tints tell learners apart."""
    pixels, mesh = portrait(learner % 2, eyes_shut)
    scale = FACE_SHARE * height / mesh.face.size
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    centre = mesh.face.centre * scale
    shift = np.array([[1, 0, height - centre.real], [0, 1, 0.6 * height - centre.imag]])
    size = (2 * height, round(1.2 * height))
    # A portrait is narrower than a webcam's picture, so its edges are drawn out and blurred.
    framed = cv2.blur(cv2.warpAffine(small, shift, size, borderMode=cv2.BORDER_REPLICATE), (1, height // 3))
    cv2.warpAffine(small, shift, size, framed, borderMode=cv2.BORDER_TRANSPARENT)
    framed = framed[:, ::-1] if learner // 2 % 2 else framed
    return (framed * TINTS[learner // 4 % len(TINTS)]).astype(np.uint8)


def _shut_eyes(pixels: Pixels, mesh: Mesh) -> Pixels:
    """Stretch each upper eyelid down to the lower one."""
    rows, columns = np.indices(pixels.shape[:2], np.float32)
    for on_right in (False, True):
        contour = default_reader().eyes.landmarks(Pyramid(pixels), mesh, on_right)[0][:16]
        lower, upper = np.sort(contour[:9]), np.sort(np.append(contour[9:], contour[[0, 8]]))
        width = lower[-1].real - lower[0].real
        for x in range(round(lower[0].real), round(lower[-1].real) + 1):
            lid, bottom = np.interp(x, upper.real, upper.imag), np.interp(x, lower.real, lower.imag)
            top, lashes = lid - 0.4 * width, lid - 0.16 * width
            ys = np.arange(round(top), round(bottom) + 2)
            # The skin is stretched, and the lashes keep their thickness.
            rows[ys, x] = np.interp(
                ys, [top, bottom - 0.1 * width, bottom + 1], [top, lashes, lid - 0.04 * width]
            )
    return cv2.remap(pixels, columns, rows, cv2.INTER_LINEAR)
