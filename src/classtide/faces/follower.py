"""Follows faces from frame to frame, running the networks only on what has changed."""

import math
from itertools import chain

from classtide.faces.crops import Pyramid, Square
from classtide.faces.detector import Detection, detect
from classtide.faces.mesh import fit_meshes
from classtide.faces.patch import Patch
from classtide.faces.reader import (
    SURE_MESH,
    Fit,
    confirm_new,
    distinct,
    fit_detections,
    look_near,
    overlap,
    read_cues,
)
from classtide.faces.search import Search
from classtide.faces.still import in_reading_order
from classtide.faces.track import Track

SIMILAR_LIKENESS = 0.72
FAIR_MESH = 9.0
STILL_S = 3.0  # a face that is still for this long may be a poster
BLANK_CONTRAST = 3.0
REACH = 1.3  # in face sizes
# A lost face is sought this many frames after its loss, in a window of this many face sizes.
RETRIES = {1: 2.8, 2: 5.5, 3: 3.4, 5: 2.3, 8: 4.6, 14: 3.0}


class Follower:
    def __init__(self, one_learner: bool) -> None:
        self._one_learner, self._lively_s = one_learner, -math.inf
        self._tracks: list[Track] = []
        self._lost: list[tuple[Square, int]] = []
        self._search: Search | None = None

    def resize(self, factor: float | None) -> None:
        """Prepare for frames that are `factor` times as large, or of another shape if it is None."""
        self._search, self._lost = None, []
        if factor is None:
            self._tracks = []
            return
        for track in self._tracks:
            track.face = track.face.zoomed(factor)

    def update(self, picture: Pyramid, time_s: float) -> list[Track]:
        grey = picture.grey()
        steady, due = [], []
        for track in self._tracks:
            track.follow(grey)
            if not track.is_due(time_s):
                steady.append(track)
            elif not _is_blank(grey, track.face):
                due.append(track)

        taken = [track.face for track in steady]
        refits: dict[Track, Fit] = {}
        for track, fit in zip(due, _refit(picture, due, taken), strict=True):
            track.read_s, track.changed_s = time_s, time_s if track.changed else track.changed_s
            if fit and distinct([fit], taken):
                refits[track] = fit
                taken.append(fit.face)
            elif not fit and not track.changed:
                steady.append(track)
                taken.append(track.face)
            else:
                self._lost.append((track.face, 0))

        found = self._find_lost(picture, grey, taken)
        if any(track.moved for track in (*steady, *refits)):
            self._lively_s = time_s
        if not (self._one_learner and taken and time_s - self._lively_s < STILL_S):
            found += self._find_new(picture, grey, time_s, taken + [fit.face for fit in found])
        found = in_reading_order(found)

        readings = iter(read_cues(picture, [*refits.values(), *found], [track.eyes for track in refits]))
        for track, fit in refits.items():
            track.face, track.patch = fit.face, Patch(grey, fit.face)
            track.cues, track.eyes = next(readings)
        fresh = [Track(fit.face, *next(readings), Patch(grey, fit.face), time_s, time_s) for fit in found]
        self._tracks = [*steady, *refits, *fresh]
        return self._tracks

    def _find_lost(self, picture: Pyramid, grey: Pyramid, taken: list[Square]) -> list[Fit]:
        """Look closely where faces were lost. A turned head is the usual cause, and is hard to detect."""
        lost = [(face, age) for face, age in self._lost if not any(overlap(face, other) for other in taken)]
        detections: list[Detection] = []
        for age in RETRIES.keys() & {age for _, age in lost}:
            faces = [face for face, its_age in lost if its_age == age and not _is_blank(grey, face)]
            detections += filter(None, look_near(picture, faces, REACH, taken, RETRIES[age]))
        found = distinct(filter(None, fit_detections(picture, distinct(detections, taken))), taken)
        self._lost = [
            (face, age + 1)
            for face, age in lost
            if age < max(RETRIES) and not any(face.distance(fit.face) < REACH for fit in found)
        ]
        return found

    def _find_new(self, picture: Pyramid, grey: Pyramid, time_s: float, taken: list[Square]) -> list[Fit]:
        self._search = self._search or Search(grey, time_s)
        windows = self._search.due_windows(grey, time_s, taken)
        return confirm_new(picture, chain.from_iterable(detect(picture, windows)), taken) if windows else []


def _refit(picture: Pyramid, tracks: list[Track], taken: list[Square]) -> list[Fit | None]:
    """Fit the mesh where each face was, and ask the detector wherever that is not convincing.

    After a quick turn the mesh will draw a face on the side of the head, with some confidence.
    """
    fits: list[Fit | None] = []
    doubtful = []
    meshes = fit_meshes(picture, [track.face for track in tracks])
    for index, (track, mesh) in enumerate(zip(tracks, meshes, strict=True)):
        sure = mesh and mesh.confidence >= (FAIR_MESH if track.likeness >= SIMILAR_LIKENESS else SURE_MESH)
        fits.append(mesh if sure or not track.jumped else None)
        if not sure:
            doubtful.append(index)
    others = taken + [fit.face for index, fit in enumerate(fits) if fit and index not in doubtful]
    looks = look_near(picture, [tracks[index].face for index in doubtful], REACH, others)
    detections = {index: look for index, look in zip(doubtful, looks, strict=True) if look}
    for index, fit in zip(detections, fit_detections(picture, list(detections.values())), strict=True):
        fits[index] = fit or fits[index]
    return fits


def _is_blank(grey: Pyramid, face: Square) -> bool:
    return float(grey.crop(face, 16).std()) < BLANK_CONTRAST
