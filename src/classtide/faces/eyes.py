"""Measures how open the eyes are, where the picture allows it."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from classtide.core.frame import Floats
from classtide.faces.crops import Pyramid, Square, brightened
from classtide.faces.mesh import LEFT_EYE, POOR_MESH, RIGHT_EYE, Mesh
from classtide.faces.networks import networks

INPUT_PX = 64
CROP_SCALE = 2.3  # the margin that the network was trained with
MIN_FACE_PX = 36
MAX_YAW_DEG = 42
CLEARLY_OPEN = 0.26

MESH_LIDS = ((159, 145), (386, 374))
# Rows of the network's eye contour.
CORNERS, LOWER_LID, UPPER_LID = (0, 8), slice(3, 6), slice(11, 14)


class Eyes(NamedTuple):
    """A face's eyes as they were when the network last read them."""

    openness: float
    mesh_openness: float  # the mesh's own, much coarser, measure
    patches: Floats  # a row for each eye, of unit length

    def are_still_open(self, now: "Eyes") -> bool:
        """Lids that shut lower the mesh's measure by over a tenth, or the likeness to under 0.7."""
        likeness = (self.patches * now.patches).sum(axis=1).min()
        alike = likeness > 0.7 and now.mesh_openness > 0.9 * self.mesh_openness
        return bool(alike and self.openness >= CLEARLY_OPEN)


def measure_eyes(picture: Pyramid, mesh: Mesh, before: Eyes | None) -> Eyes | None:
    """Return None if the face is too small, turned or cut to tell.

    The eye nearer the camera is read first. Only if it is not clearly open is the other read too,
    and then the more open one counts.
    """
    if not _eyes_readable(picture, mesh):
        return None
    now = _glance(picture, mesh)
    if before and before.are_still_open(now):
        return before
    openness = _read(picture, mesh, on_right=mesh.yaw_deg < 0)
    if openness < CLEARLY_OPEN:
        openness = max(openness, _read(picture, mesh, on_right=mesh.yaw_deg >= 0))
    return now._replace(openness=openness)


def fit_eye_contour(picture: Pyramid, mesh: Mesh, on_right: bool) -> Floats:
    """Return 16 points of the picture: the lower lid with both corners, then the upper."""
    square = _eye_square(mesh, on_right).scaled(CROP_SCALE)
    crop = brightened(picture.crop(square, INPUT_PX))
    # The network knows only the eye on the picture's left, so the other is mirrored.
    [points] = networks().eye.run_one(cv2.flip(crop, 1) if on_right else crop, (0, 1))
    xy = points.reshape(-1, 3)[:16]
    if on_right:
        xy[:, 0] = INPUT_PX - xy[:, 0]
    return square.locate(xy, INPUT_PX)


def _eye_square(mesh: Mesh, on_right: bool) -> Square:
    left, right = (complex(mesh.points[index]) for index in (RIGHT_EYE if on_right else LEFT_EYE))
    return Square((left + right) / 2, right - left)


def _glance(picture: Pyramid, mesh: Mesh) -> Eyes:
    """All that can be known of the eyes without the network."""
    squares = [_eye_square(mesh, on_right) for on_right in (False, True)]
    gaps = [abs(mesh.points[upper] - mesh.points[lower]) for upper, lower in MESH_LIDS]
    greens = np.array([picture.crop(square.scaled(1.2), 16)[4:12, :, 1].ravel() for square in squares], float)
    greens -= greens.mean(axis=1, keepdims=True)
    patches = greens / (np.linalg.norm(greens, axis=1, keepdims=True) + 1e-3)
    return Eyes(math.nan, max(gap / square.size for gap, square in zip(gaps, squares, strict=True)), patches)


def _read(picture: Pyramid, mesh: Mesh, on_right: bool) -> float:
    contour = fit_eye_contour(picture, mesh, on_right)
    height = abs(contour[UPPER_LID] - contour[LOWER_LID]).mean()
    return float(height / abs(contour[CORNERS[0]] - contour[CORNERS[1]]))


def _eyes_readable(picture: Pyramid, mesh: Mesh) -> bool:
    in_picture = picture.holds(mesh.points[LEFT_EYE[0]]) and picture.holds(mesh.points[RIGHT_EYE[1]])
    is_sharp = mesh.face.size >= MIN_FACE_PX and mesh.confidence >= POOR_MESH
    return in_picture and is_sharp and abs(mesh.yaw_deg) <= MAX_YAW_DEG
