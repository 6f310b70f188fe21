"""Follows faces from frame to frame, running the networks only on what has changed."""

import math
from functools import partial
from typing import NamedTuple

from classtide.core.cues import Cues
from classtide.core.parallel import spread
from classtide.faces.crops import Pyramid, Square
from classtide.faces.eyes import Eyes
from classtide.faces.lost import MOST_LOOKS, RETRIES, Lost, is_blank
from classtide.faces.mesh import POOR_MESH, fit_mesh
from classtide.faces.patch import Patch
from classtide.faces.reader import (
    SURE_MESH,
    Fit,
    distinct,
    fit_detection,
    look_near,
    overlap,
    read_cues,
    search,
)
from classtide.faces.search import Search
from classtide.faces.still import in_reading_order
from classtide.faces.track import Track

# The less a face is like its last reading, the surer the mesh must be.
NEEDED_CONFIDENCE = ((0.72, POOR_MESH), (0.4, SURE_MESH), (-math.inf, 24.0))
STILL_S = 3.0  # a face that is still for this long may be a poster
REACH, SAME_SEAT = 1.3, 0.9  # in face sizes


class _Look(NamedTuple):
    face: Square
    cues: Cues
    eyes: Eyes | None
    patch: Patch


class Follower:
    def __init__(self, one_learner: bool) -> None:
        self._one_learner, self._lively_s = one_learner, -math.inf
        self._tracks: list[Track] = []
        self._lost: list[Lost] = []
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
        steady, due, gone = [], [], []
        for track in self._tracks:
            track.follow(grey)
            if not track.is_due(time_s):
                steady.append(track)
            elif is_blank(grey, track.face):
                gone.append(track.face)
            else:
                due.append(track)

        taken = [track.face for track in steady]
        in_place = [track for track in self._tracks if not track.jumped]

        def reread(track: Track) -> _Look | None:
            fit = _refit(picture, track, [other.face for other in in_place if other is not track])
            return _look(picture, fit, track.eyes) if fit else None

        due.sort(key=lambda track: track.likeness)  # the slow ones first, so that the cores finish together
        refitted = []
        for track, look in reversed(list(zip(due, spread(reread, due), strict=True))):
            track.read_s, track.changed_s = time_s, time_s if track.changed else track.changed_s
            if look and not any(overlap(look.face, other) for other in taken):
                track.face, track.cues, track.eyes, track.patch = look
                refitted.append(track)
                taken.append(track.face)
            elif not look and not track.changed:
                steady.append(track)
                taken.append(track.face)
            else:
                gone.append(track.face)

        is_new_layout = len(gone) > max(3, len(self._tracks) / 2)
        self._lost += [Lost(face, len(RETRIES) if is_new_layout else MOST_LOOKS) for face in gone]
        found = self._find_lost(picture, grey, taken)
        if any(track.moved for track in (*steady, *refitted)):
            self._lively_s = time_s
        if not (self._one_learner and taken and time_s - self._lively_s < STILL_S):
            taken += [fit.face for fit in found]
            self._search = self._search or Search(grey, time_s)
            fresh = search(picture, self._search.due_windows(grey, time_s, taken), taken)
            self._search.heed(len(fresh))
            found += fresh
        looks = spread(partial(_look, picture), in_reading_order(found))
        self._tracks = [*steady, *refitted, *(Track(*look, time_s, time_s) for look in looks)]
        return self._tracks

    def _find_lost(self, picture: Pyramid, grey: Pyramid, taken: list[Square]) -> list[Fit]:
        """Look closely where faces were lost. A turned head is the usual cause, and is hard to detect."""

        def seek(one: tuple[Square, float]) -> Fit | None:
            detection = look_near(picture, one[0], REACH, taken, one[1])
            return fit_detection(picture, detection) if detection else None

        lost = [one for one in self._lost if not any(one.face.distance(other) < SAME_SEAT for other in taken)]
        due = [(one.face, scale) for one in lost if (scale := one.due_scale(grey))]
        self._lost = [one for one in lost if not one.is_given_up]
        return distinct(filter(None, spread(seek, due)), taken)


def _refit(picture: Pyramid, track: Track, others: list[Square]) -> Fit | None:
    """Fit the mesh where the face was, and ask the detector if that is not convincing.

    After a quick turn the mesh will draw a face on the side of the head or on the wall, with some confidence.
    """
    mesh = fit_mesh(picture, track.face)
    needed = next(confidence for likeness, confidence in NEEDED_CONFIDENCE if track.likeness >= likeness)
    if mesh and mesh.confidence >= needed:
        return mesh
    detection = look_near(picture, track.face, REACH, others)
    return (fit_detection(picture, detection) if detection else None) or (None if track.jumped else mesh)


def _look(picture: Pyramid, fit: Fit, before: Eyes | None = None) -> _Look:
    return _Look(fit.face, *read_cues(picture, fit, before), Patch(picture.grey(), fit.face))
