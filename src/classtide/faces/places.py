"""Gives each followed face a place: a part of the picture that shows one camera over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from classtide.core.cues import Box
from classtide.faces.crops import Pyramid, Square
from classtide.faces.follower import Track
from classtide.faces.surroundings import Difference, Surroundings

REACH_ACROSS, REACH_DOWN = 1.7, 1.1  # in face sizes; the next tile of a gallery is further than this
HOME_MEMORY_S = 20.0
JUST_NOW_S = 1.1
# Bounds on a Difference: the first two on its local part, the last on its widespread part.
UNCHANGED, SUSPECT, OTHER_ROOM = 13.0, 25.0, 24.0


@dataclass(slots=True, eq=False)
class Place:
    number: int
    home: Square  # where the face usually is
    face: Square  # where it was last
    frame_size: tuple[int, int]
    seen_s: float
    spans: list[tuple[float, float]] = field(default_factory=list)  # when it was part of the layout
    surroundings: Surroundings | None = None  # as they were when the face was lost or jumped

    @property
    def seat(self) -> Box:
        """The face's usual box, in fractions of the frame."""
        (width, height), size = self.frame_size, self.home.size
        corner = self.home.centre - size * (0.5 + 0.5j)
        return Box(corner.real / width, corner.imag / height, size / width, size / height)

    def remoteness(self, face: Square) -> float:
        """Below 1 if `face` is near enough to belong here."""
        offsets = [(face.centre - near.centre) / max(near.size, face.size) for near in (self.home, self.face)]
        return min(math.hypot(offset.real / REACH_ACROSS, offset.imag / REACH_DOWN) for offset in offsets)

    def difference(self, picture: Pyramid) -> Difference:
        return self.surroundings.difference(picture) if self.surroundings else Difference(0.0, 0.0)


class Places:
    """A place outlasts a lost face or a camera that is off. It is retired when the layout changes."""

    def __init__(self) -> None:
        self.active: list[Place] = []
        self.retired: list[Place] = []
        self.layout_changes_s: list[float] = []
        self._held: dict[Track, Place] = {}
        self._last_picture: Pyramid | None = None

    def resize(self, size: tuple[int, int], factor: float | None, time_s: float) -> None:
        """Prepare for frames that are `factor` times as large, or of another shape if it is None."""
        self._remember(list(self._held.values()))
        self._last_picture = None
        if factor is None:
            self._held = {}
            self._change_layout([], time_s)
        for place in self.active:
            place.home, place.face = place.home.zoomed(factor or 1), place.face.zoomed(factor or 1)
            place.frame_size = size

    def assign(self, picture: Pyramid, tracks: Sequence[Track], time_s: float) -> dict[Track, Place]:
        held = {track: self._held[track] for track in tracks if track in self._held and not track.jumped}
        self._remember([place for place in self._held.values() if place not in held.values()])
        unsure = [track for track in tracks if track not in held]
        claims = self._claim(unsure, [place for place in self.active if place not in held.values()])
        differences = {track: place.difference(picture) for track, place in claims.items()}

        limit = self._layout_change(held, claims, differences, len(unsure) - len(claims), time_s)
        kept = {
            track: place
            for track, place in claims.items()
            if differences[track].widespread < OTHER_ROOM and differences[track].local < (limit or math.inf)
        }
        held |= kept
        if limit:
            self._change_layout(list(held.values()), time_s)
        for track in unsure:
            if track not in held:
                replaced = claims.get(track) if not limit else None
                if replaced:
                    self._retire(replaced, time_s)
                held[track] = self._open(picture, track.face, time_s, is_replacement=bool(replaced))

        for track, place in held.items():
            _settle(place, track.face, time_s)
        picture.level(1)  # a copy, which is all that is read later: the caller may reuse its buffer
        self._held, self._last_picture = held, picture
        return held

    def _remember(self, places: Sequence[Place]) -> None:
        if self._last_picture:
            for place in places:
                place.surroundings = Surroundings(self._last_picture, place.face)

    def _claim(self, tracks: Sequence[Track], vacant: Sequence[Place]) -> dict[Track, Place]:
        """Pair faces with the vacant places that they are in, the nearest first."""
        if len(self.active) == len(vacant) == len(tracks) == 1:
            return {tracks[0]: vacant[0]}  # alone before a webcam, one may sit down anywhere
        pairs = [(place.remoteness(track.face), track, place) for track in tracks for place in vacant]
        claims: dict[Track, Place] = {}
        for _, track, place in sorted((pair for pair in pairs if pair[0] < 1), key=lambda pair: pair[0]):
            like_size = 0.45 < track.face.size / place.face.size < 2.2
            if like_size and track not in claims and place not in claims.values():
                claims[track] = place
        return claims

    def _layout_change(
        self,
        held: dict[Track, Place],
        claims: dict[Track, Place],
        differences: dict[Track, Difference],
        newcomers: int,
        time_s: float,
    ) -> float | None:
        """If the layout has just changed, return how little a place must differ to be kept."""
        before = [
            place
            for place in self.active
            if time_s - place.seen_s <= JUST_NOW_S or place in self._held.values()
        ]
        gone = len(set(before) - set(held.values()) - set(claims.values()))
        suspect = sum(difference.local > SUSPECT for difference in differences.values())
        other_rooms = sum(difference.widespread >= OTHER_ROOM for difference in differences.values())
        mostly = 2 * (gone + suspect) >= len(before)

        swapped = other_rooms >= 2 or suspect >= max(3, len(claims) / 2) or suspect == len(before) == 2
        moved = gone >= 1 and newcomers + other_rooms >= 1 and (mostly or min(gone, newcomers + suspect) >= 2)
        covered = gone == len(before) >= 3  # cameras do not all go off at once
        if swapped or moved or covered:
            return UNCHANGED if mostly else SUSPECT
        return None

    def _change_layout(self, kept: Sequence[Place], time_s: float) -> None:
        for place in [place for place in self.active if place not in kept]:
            self._retire(place, time_s)
        self.layout_changes_s.append(time_s)

    def _retire(self, place: Place, time_s: float) -> None:
        place.spans[-1] = (place.spans[-1][0], time_s)
        self.active.remove(place)
        self.retired.append(place)

    def _open(self, picture: Pyramid, face: Square, time_s: float, is_replacement: bool) -> Place:
        """Bring back the place that looked just like this one before, or make a new one."""
        size = (picture.width, picture.height)
        alike = [
            (place.difference(picture).local, place)
            for place in self.retired
            if place.frame_size == size
            and place.face.distance(face) < 0.6
            and 0.75 < face.size / place.face.size < 1.33
        ]
        difference, place = min(alike, key=lambda pair: pair[0], default=(math.inf, None))
        if place and 0 < difference < UNCHANGED:
            self.retired.remove(place)
        else:
            place = Place(len(self.active) + len(self.retired) + 1, face, face, size, time_s)
        # Until now its camera was off, which counts against coverage for as long as this layout has stood.
        earliest = [0.0, *self.layout_changes_s[-1:], *(end for _, end in place.spans[-1:])]
        place.spans.append((time_s if is_replacement else max(earliest), math.inf))
        self.active.append(place)
        return place


def _settle(place: Place, face: Square, time_s: float) -> None:
    pull = min(time_s - place.seen_s, 1.0) / HOME_MEMORY_S
    centre = place.home.centre + pull * (face.centre - place.home.centre)
    place.home = Square(centre, complex(place.home.size + pull * (face.size - place.home.size)))
    place.face, place.seen_s = face, time_s
