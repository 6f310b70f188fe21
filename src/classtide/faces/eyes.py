"""Measures how open the eyes are, where the picture allows it."""

import math
from collections.abc import Sequence

import numpy as np

from classtide.core.frame import Floats
from classtide.faces.crops import Pyramid, Square, brightened
from classtide.faces.mesh import LEFT_EYE, RIGHT_EYE, Mesh
from classtide.faces.networks import networks

INPUT_PX = 64
CROP_SCALE = 2.3  # the margin that the network was trained with
MIN_FACE_PX = 36
MAX_YAW_DEG = 42
CLEARLY_OPEN = 0.26

# Rows of the network's eye contour.
CORNERS, LOWER_LID, UPPER_LID = (0, 8), slice(3, 6), slice(11, 14)

Eye = tuple[Mesh, bool]  # a face, and whether the eye meant is on the picture's right


def measure_eyes(picture: Pyramid, meshes: Sequence[Mesh]) -> list[float]:
    """Return each face's eye openness, or NaN where the face is too small, turned or cut to tell.

    The eye nearer the camera is read first. Only if it is not clearly open is the other read too,
    and then the more open one counts.
    """
    openness = np.full(len(meshes), math.nan)
    readable = [index for index, mesh in enumerate(meshes) if _eyes_readable(picture, mesh)]
    openness[readable] = _read(picture, [(meshes[i], meshes[i].yaw_deg < 0) for i in readable])
    doubtful = [index for index in readable if openness[index] < CLEARLY_OPEN]
    far_eyes = _read(picture, [(meshes[i], meshes[i].yaw_deg >= 0) for i in doubtful])
    openness[doubtful] = np.maximum(openness[doubtful], far_eyes)
    return [float(value) for value in openness]


def fit_eye_contours(picture: Pyramid, eyes: Sequence[Eye]) -> Floats:
    """Return 16 points of the picture for each eye: the lower lid with both corners, then the upper."""
    squares = []
    for mesh, on_right in eyes:
        left, right = (complex(mesh.points[index]) for index in (RIGHT_EYE if on_right else LEFT_EYE))
        squares.append(Square((left + right) / 2, (right - left) * CROP_SCALE))
    # The network knows only the eye on the picture's left, so the other is mirrored.
    crops = [brightened(picture.crop(square, INPUT_PX)) for square in squares]
    outputs = networks().eye.run([c[:, ::-1] if eye[1] else c for c, eye in zip(crops, eyes, strict=True)])
    contours = np.empty((len(eyes), 16), complex)
    for index, (square, (_, on_right)) in enumerate(zip(squares, eyes, strict=True)):
        xy = outputs[0][index].reshape(-1, 3)[:16]
        if on_right:
            xy[:, 0] = INPUT_PX - xy[:, 0]
        contours[index] = square.locate(xy, INPUT_PX)
    return contours


def _read(picture: Pyramid, eyes: Sequence[Eye]) -> Floats:
    contours = fit_eye_contours(picture, eyes)
    heights: Floats = abs(contours[:, UPPER_LID] - contours[:, LOWER_LID]).mean(axis=1)
    widths: Floats = abs(contours[:, CORNERS[0]] - contours[:, CORNERS[1]])
    return heights / widths


def _eyes_readable(picture: Pyramid, mesh: Mesh) -> bool:
    in_picture = picture.holds(mesh.points[LEFT_EYE[0]]) and picture.holds(mesh.points[RIGHT_EYE[1]])
    return in_picture and mesh.face.size >= MIN_FACE_PX and abs(mesh.yaw_deg) <= MAX_YAW_DEG
