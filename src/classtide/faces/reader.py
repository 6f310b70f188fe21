"""Turns detections into confirmed faces, and faces into cues."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from classtide.core.cues import Cues
from classtide.faces.crops import Pyramid, Square
from classtide.faces.detector import Detection, detect
from classtide.faces.eyes import Eyes, measure_eyes
from classtide.faces.mesh import Mesh, fit_meshes, true_yaw_deg

MIN_FACE_PX = 20
CLOSE_UP = 4.0  # the window, in face sizes, in which the detector sees a face best
SURE_SCORE = 0.6
PLAUSIBLE_SCORE = 0.5
PROFILE_SCORE = 0.3
SURE_MESH = 16.0
PROFILE_TURN = 0.42  # of the detector's keypoints; about 40°
DEGREES_PER_TURN = 82  # puts a turn on the scale of the mesh's apparent yaw


class Profile(NamedTuple):
    """A face turned too far for the mesh, known from the detector alone."""

    face: Square
    yaw_deg: float


Fit = Mesh | Profile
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


def confirm_new(picture: Pyramid, detections: Iterable[Detection], taken: Sequence[Square]) -> list[Fit]:
    """Return the real faces among detections made where none was expected."""
    candidates = distinct(sorted(detections, key=lambda detection: -detection.score), taken)
    candidates = [candidate for candidate in candidates if candidate.face.size >= MIN_FACE_PX]
    likely = [candidate for candidate in candidates if candidate.score >= SURE_SCORE]
    clear = {
        one.face: fit
        for one, fit in zip(likely, fit_detections(picture, likely), strict=True)
        if is_clear(fit)
    }
    faces = distinct(filter(None, clear.values()), taken)

    # Ears, hands and hair pass for faces too, but seldom twice.
    taken = [*taken, *(fit.face for fit in faces)]
    doubtful = [one.face for one in distinct(candidates, taken) if one.face not in clear]
    looks = [
        look for look in look_near(picture, doubtful, 0.5, taken) if look and look.score >= PLAUSIBLE_SCORE
    ]
    looks.sort(key=lambda look: -look.score)
    for look, fit in zip(looks, fit_detections(picture, looks), strict=True):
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
    picture: Pyramid, faces: Sequence[Square], reach: float, taken: Sequence[Square], scale: float = CLOSE_UP
) -> list[Detection | None]:
    """Return the surest untaken face of a like size within `reach` face sizes of each square."""

    def is_near(found: Square, face: Square) -> bool:
        return found.distance(face) < reach and 0.55 < found.size / face.size < 1.8

    windows = detect(picture, [face.upright(scale) for face in faces])
    return [
        next(iter(distinct([one for one in found if is_near(one.face, face)], taken)), None)
        for face, found in zip(faces, windows, strict=True)
    ]


def fit_detections(picture: Pyramid, detections: Sequence[Detection]) -> list[Fit | None]:
    meshes = fit_meshes(picture, [detection.face for detection in detections])
    return [_reconcile(detection, mesh) for detection, mesh in zip(detections, meshes, strict=True)]


def _reconcile(detection: Detection, mesh: Mesh | None) -> Fit | None:
    yaw_deg = true_yaw_deg(detection.turn * DEGREES_PER_TURN)
    is_profile = abs(detection.turn) >= PROFILE_TURN and detection.score >= PROFILE_SCORE
    # On a profile the mesh may draw a face that looks elsewhere, so the two must agree.
    tolerance_deg = 40 if is_clear(mesh) or not is_profile else 15
    if mesh and abs(mesh.yaw_deg - yaw_deg) < tolerance_deg and overlap(mesh.face, detection.face):
        return mesh
    return Profile(detection.face, yaw_deg) if is_profile else None


def read_cues(
    picture: Pyramid, fits: Sequence[Fit], earlier: Sequence[Eyes | None] = ()
) -> list[tuple[Cues, Eyes | None]]:
    """`earlier` holds what is already known of the eyes of the first few."""
    known = [(fit, eyes) for fit, eyes in zip_longest(fits, earlier) if isinstance(fit, Mesh)]
    measured = iter(measure_eyes(picture, [mesh for mesh, _ in known], [eyes for _, eyes in known]))
    results = []
    for fit in fits:
        eyes, rest = None, (math.nan,) * 4
        if isinstance(fit, Mesh):
            eyes = next(measured)
            rest = (fit.pitch_deg, eyes.openness if eyes else math.nan, fit.mouth_opening, fit.mouth_width)
        results.append((Cues(*pose(picture, fit.face), fit.yaw_deg, *rest), eyes))
    return results


def pose(picture: Pyramid, face: Square) -> tuple[float, float, float, float, float]:
    """The face's box, cut to the picture, and its roll."""
    x, y, half = face.centre.real, face.centre.imag, face.size / 2
    left, top = max(0.0, x - half), max(0.0, y - half)
    right, bottom = min(picture.width, x + half), min(picture.height, y + half)
    return left, top, max(0.0, right - left), max(0.0, bottom - top), math.degrees(cmath.phase(face.side))
