"""Turns detections into confirmed faces, and faces into cues."""

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from classtide.core.cues import Cues
from classtide.core.parallel import spread
from classtide.faces.crops import Pyramid, Square
from classtide.faces.detector import Detection, detect
from classtide.faces.eyes import Eyes, measure_eyes
from classtide.faces.mesh import POOR_MESH, Mesh, fit_mesh, true_yaw_deg

MIN_FACE_PX = 20
CLOSE_UP = 4.0  # the window, in face sizes, in which the detector sees a face best
SURE_SCORE = 0.6
PLAUSIBLE_SCORE = 0.5
PROFILE_SCORE = 0.3
OUTLINE_SCORE = 0.65
SURE_MESH = 16.0
PROFILE_TURN = 0.42  # of the detector's keypoints; about 40°
DEGREES_PER_TURN = 82  # puts a turn on the scale of the mesh's apparent yaw


class Outline(NamedTuple):
    """A face known from the detector alone: turned too far for the mesh, or too dim or blurred."""

    face: Square
    yaw_deg: float


Fit = Mesh | Outline
Found = TypeVar("Found", Detection, Fit)


def overlap(first: Square, second: Square) -> bool:
    """Whether two squares must be the same face, or a part of one."""
    return abs(first.centre - second.centre) < 0.55 * max(first.size, second.size)


def distinct(found: Iterable[Found], taken: Sequence[Square]) -> list[Found]:
    """Keep the first of each face that is not already taken."""
    kept: list[Found] = []
    taken = list(taken)
    for item in found:
        if not any(overlap(item.face, other) for other in taken):
            kept.append(item)
            taken.append(item.face)
    return kept


def search(picture: Pyramid, windows: Sequence[Square], taken: Sequence[Square]) -> list[Fit]:
    """Return the faces in these windows that are not taken."""
    detections = chain.from_iterable(spread(partial(detect, picture), windows))
    candidates = distinct(sorted(detections, key=lambda detection: -detection.score), taken)
    candidates = [candidate for candidate in candidates if candidate.face.size >= MIN_FACE_PX]
    likely = [candidate for candidate in candidates if candidate.score >= SURE_SCORE]
    fits = spread(partial(fit_detection, picture), likely)
    clear = {one.face: fit for one, fit in zip(likely, fits, strict=True) if fit and is_clear(fit)}
    faces = distinct(clear.values(), taken)

    # Ears, hands and hair pass for faces too, but seldom twice.
    taken = [*taken, *(fit.face for fit in faces)]
    doubtful = [one.face for one in distinct(candidates, taken) if one.face not in clear]
    looks = filter(None, spread(lambda face: look_near(picture, face, 0.5, taken), doubtful))
    again = sorted((look for look in looks if look.score >= PLAUSIBLE_SCORE), key=lambda look: -look.score)
    for look, fit in zip(again, spread(partial(fit_detection, picture), again), strict=True):
        believed = is_clear(fit) or (look.score >= SURE_SCORE and not _on_a_head(look.face, taken))
        if fit and believed and distinct([fit], taken):
            faces.append(fit)
            taken.append(fit.face)
    return faces


def is_clear(fit: Fit | None) -> bool:
    return isinstance(fit, Mesh) and fit.confidence >= SURE_MESH


def _on_a_head(face: Square, faces: Sequence[Square]) -> bool:
    return any(
        face.size < 0.8 * other.size and abs(face.centre - other.centre) < other.size for other in faces
    )


def look_near(
    picture: Pyramid, face: Square, reach: float, taken: Sequence[Square], scale: float = CLOSE_UP
) -> Detection | None:
    """Return the surest untaken face of a like size within `reach` face sizes."""
    found = detect(picture, face.upright(scale))
    near = [
        one for one in found if one.face.distance(face) < reach and 0.55 < one.face.size / face.size < 1.8
    ]
    return next(iter(distinct(near, taken)), None)


def fit_detection(picture: Pyramid, detection: Detection) -> Fit | None:
    mesh = fit_mesh(picture, detection.face)
    yaw_deg = true_yaw_deg(detection.turn * DEGREES_PER_TURN)
    is_profile = abs(detection.turn) >= PROFILE_TURN and detection.score >= PROFILE_SCORE
    # On a profile the mesh may draw a face that looks elsewhere, so the two must agree.
    tolerance_deg = 40 if is_clear(mesh) or not is_profile else 15
    if mesh and abs(mesh.yaw_deg - yaw_deg) < tolerance_deg and overlap(mesh.face, detection.face):
        is_poor = mesh.confidence < POOR_MESH and abs(yaw_deg) < abs(mesh.yaw_deg) and not is_profile
        return mesh._replace(yaw_deg=yaw_deg) if is_poor else mesh
    return Outline(detection.face, yaw_deg) if is_profile or detection.score >= OUTLINE_SCORE else None


def read_cues(picture: Pyramid, fit: Fit, before: Eyes | None = None) -> tuple[Cues, Eyes | None]:
    eyes, rest = None, (math.nan,) * 4
    if isinstance(fit, Mesh):
        eyes = measure_eyes(picture, fit, before)
        rest = (fit.pitch_deg, eyes.openness if eyes else math.nan, fit.mouth_opening, fit.mouth_width)
    return Cues(*pose(picture, fit.face), fit.yaw_deg, *rest), eyes


def pose(picture: Pyramid, face: Square) -> tuple[float, float, float, float, float]:
    """The face's box, cut to the picture, and its roll."""
    x, y, half = face.centre.real, face.centre.imag, face.size / 2
    left, top = max(0.0, x - half), max(0.0, y - half)
    right, bottom = min(picture.width, x + half), min(picture.height, y + half)
    return left, top, max(0.0, right - left), max(0.0, bottom - top), math.degrees(cmath.phase(face.side))
