"""Measures how open the eyes are, where the picture allows it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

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

MESH_LIDS = ((159, 145), (386, 374))
# Rows of the network's eye contour.
CORNERS, LOWER_LID, UPPER_LID = (0, 8), slice(3, 6), slice(11, 14)

Eye = tuple[Mesh, bool]  # a face, and whether the eye meant is on the picture's right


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


def measure_eyes(
    picture: Pyramid, meshes: Sequence[Mesh], earlier: Sequence[Eyes | None]
) -> list[Eyes | None]:
    """Return each face's eyes, or None where the face is too small, turned or cut to tell.

    The eye nearer the camera is read first. Only if it is not clearly open is the other read too,
    and then the more open one counts.
    """
    results: list[Eyes | None] = [None] * len(meshes)
    unread = {}
    for index, (mesh, before) in enumerate(zip(meshes, earlier, strict=True)):
        if _eyes_readable(picture, mesh):
            now = _glance(picture, mesh)
            if before and before.are_still_open(now):
                results[index] = before
            else:
                unread[index] = now

    near = dict(
        zip(unread, _read(picture, [(meshes[i], meshes[i].yaw_deg < 0) for i in unread]), strict=True)
    )
    doubtful = [index for index in unread if near[index] < CLEARLY_OPEN]
    far = dict(
        zip(doubtful, _read(picture, [(meshes[i], meshes[i].yaw_deg >= 0) for i in doubtful]), strict=True)
    )
    for index, eyes in unread.items():
        results[index] = eyes._replace(openness=float(max(near[index], far.get(index, 0))))
    return results


def fit_eye_contours(picture: Pyramid, eyes: Sequence[Eye]) -> Floats:
    """Return 16 points of the picture for each eye: the lower lid with both corners, then the upper."""
    squares = [_eye_square(*eye).scaled(CROP_SCALE) for eye in eyes]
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


def _read(picture: Pyramid, eyes: Sequence[Eye]) -> Floats:
    if not eyes:
        return np.empty(0)
    contours = fit_eye_contours(picture, eyes)
    heights: Floats = abs(contours[:, UPPER_LID] - contours[:, LOWER_LID]).mean(axis=1)
    widths: Floats = abs(contours[:, CORNERS[0]] - contours[:, CORNERS[1]])
    return heights / widths


def _eyes_readable(picture: Pyramid, mesh: Mesh) -> bool:
    in_picture = picture.holds(mesh.points[LEFT_EYE[0]]) and picture.holds(mesh.points[RIGHT_EYE[1]])
    return in_picture and mesh.face.size >= MIN_FACE_PX and abs(mesh.yaw_deg) <= MAX_YAW_DEG
