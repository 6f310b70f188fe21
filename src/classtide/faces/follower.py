"""Follows faces from frame to frame, running the networks only on what has changed."""

from dataclasses import dataclass
from itertools import chain

import cv2

from classtide.core.cues import Cues
from classtide.faces.crops import Pyramid, Square
from classtide.faces.detector import detect
from classtide.faces.mesh import fit_meshes
from classtide.faces.patch import Match, Patch
from classtide.faces.reader import (
    CLOSE_UP,
    Fit,
    confirm_new,
    distinct,
    fit_detections,
    look_near,
    overlap,
    pose,
    read_cues,
)
from classtide.faces.search import Search
from classtide.faces.still import in_reading_order

# Shut eyes change the patch by 1.1 or more and a yawn by 1.3; heavy compression by up to 0.45.
REREAD_CHANGE, REREAD_EYE_CHANGE = 0.5, 0.38
LIVELY_CHANGE = 0.8
REREAD_AFTER_S = 6.0
MOVED_PX, MOVED_SIZES = 0.35, 0.005
SAME_PICTURE_LIKENESS = 0.85
BLANK_CONTRAST = 3.0
# A lost face is sought in the frames with these numbers after its loss, in windows of these sizes.
RETRIES = {0: CLOSE_UP, 1: 2.8, 2: 5.5, 3: 3.4, 5: 2.3, 8: 4.6, 14: 3.0}


@dataclass(slots=True, eq=False)
class Track:
    """A face for as long as it is seen without a break."""

    face: Square
    cues: Cues
    patch: Patch
    read_s: float
    moved: bool = True  # since the last frame, by more than a still picture could
    jumped: bool = True  # it does not continue the last frame, so it might be someone else
    drift: tuple[complex, complex] = (0j, 0j)  # of the centre and the side, since it last counted as moved


class Follower:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._lost: list[tuple[Square, int]] = []
        self._search: Search | None = None

    def resize(self, factor: float | None) -> None:
        """Prepare for frames that are `factor` times as large, or of another shape if it is None."""
        self._search, self._lost = None, []
        if factor is None:
            self._tracks = []
        for track in self._tracks:
            track.face = track.face.zoomed(factor or 1)

    def update(self, picture: Pyramid, time_s: float) -> list[Track]:
        grey = Pyramid(cv2.cvtColor(picture.level(0), cv2.COLOR_RGB2GRAY))
        steady, stale, changed = [], [], []
        for track in self._tracks:
            match = track.patch.follow(grey, track.face)
            _move(track, match, picture)
            if match.change > REREAD_CHANGE or match.eye_change > REREAD_EYE_CHANGE or track.jumped:
                changed.append(track)
            elif track.moved and time_s - track.read_s >= REREAD_AFTER_S:
                stale.append(track)
            else:
                steady.append(track)

        rereads: list[tuple[Fit, Track]] = []
        taken = [track.face for track in steady]
        visible = stale + [track for track in changed if not _is_blank(grey, track.face)]
        for track, mesh in zip(visible, fit_meshes(picture, [t.face for t in visible]), strict=True):
            if mesh and distinct([mesh], taken):
                rereads.append((mesh, track))
                taken.append(mesh.face)
            elif not mesh and track in stale:
                track.read_s = time_s
                steady.append(track)
                taken.append(track.face)
            elif not mesh:
                self._lost.append((track.face, 0))

        found = self._find_lost(picture, grey, taken)
        found += self._find_new(picture, grey, time_s, taken + [fit.face for fit in found])
        found = in_reading_order(found)

        cues = read_cues(picture, [fit for fit, _ in rereads] + found)
        for (fit, track), reading in zip(rereads, cues, strict=False):
            track.face, track.cues, track.patch, track.read_s = (
                fit.face,
                reading,
                Patch(grey, fit.face),
                time_s,
            )
        fresh = zip(found, cues[len(rereads) :], strict=True)
        self._tracks = steady + [track for _, track in rereads]
        self._tracks += [Track(fit.face, reading, Patch(grey, fit.face), time_s) for fit, reading in fresh]
        return self._tracks

    def _find_lost(self, picture: Pyramid, grey: Pyramid, taken: list[Square]) -> list[Fit]:
        """Look closely where faces were lost. A turned head is the usual cause, and is hard to detect."""
        lost = [(face, age) for face, age in self._lost if not any(overlap(face, other) for other in taken)]
        detections = []
        for age in RETRIES.keys() & {age for _, age in lost}:
            faces = [face for face, its_age in lost if its_age == age and not _is_blank(grey, face)]
            detections += filter(None, look_near(picture, faces, 1.3, taken, RETRIES[age]))
        found = distinct(filter(None, fit_detections(picture, distinct(detections, taken))), taken)
        self._lost = [
            (face, age + 1)
            for face, age in lost
            if age < max(RETRIES) and not any(face.distance(fit.face) < 1.3 for fit in found)
        ]
        return found

    def _find_new(self, picture: Pyramid, grey: Pyramid, time_s: float, taken: list[Square]) -> list[Fit]:
        self._search = self._search or Search(picture.width, picture.height)
        windows = self._search.due_windows(grey, time_s, taken)
        return confirm_new(picture, chain.from_iterable(detect(picture, windows)), taken) if windows else []


def _move(track: Track, match: Match, picture: Pyramid) -> None:
    centre = track.drift[0] + match.face.centre - track.face.centre
    side = track.drift[1] + match.face.side - track.face.side
    shifted = abs(centre) + abs(side) / 2 >= max(MOVED_PX, MOVED_SIZES * track.face.size)
    track.jumped = match.likeness < SAME_PICTURE_LIKENESS
    track.moved = shifted or track.jumped or max(match.change, match.eye_change) > LIVELY_CHANGE
    track.drift = (0j, 0j) if track.moved else (centre, side)
    track.face = match.face
    track.cues = Cues(*pose(picture, match.face), *track.cues[5:])


def _is_blank(grey: Pyramid, face: Square) -> bool:
    return float(grey.crop(face, 16).std()) < BLANK_CONTRAST
