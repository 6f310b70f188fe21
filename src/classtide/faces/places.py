"""Gives each followed face its place, and keeps the places in step with the layout."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from classtide.faces.crops import Pyramid, Square
from classtide.faces.layout import Stir
from classtide.faces.patch import Patch
from classtide.faces.place import Place
from classtide.faces.surroundings import UNCHANGED, Difference, Surroundings
from classtide.faces.track import Track

JUST_NOW_S = 1.1
MOST_TRADERS = 8  # more than this are a new layout anyway
TRIAL_S = 3.0  # how long a new face gets to show that it is not a picture


class _Claim(NamedTuple):
    place: Place
    difference: Difference


class _Takeover(NamedTuple):
    time_s: float
    ousted: list[Place]
    newcomers: dict[Place, int]  # with the moves that each had made before


class Places:
    """A place outlasts a lost face or a camera that is off. It is retired when the layout changes."""

    def __init__(self) -> None:
        self.active: list[Place] = []
        self.retired: list[Place] = []
        self.layout_changes_s: list[float] = []
        self._held: dict[Track, Place] = {}
        self._patches: dict[Place, Patch] = {}  # of the faces in the last frame
        self._takeovers: list[_Takeover] = []
        self._last_picture: Pyramid | None = None

    def resize(self, size: tuple[int, int], factor: float | None, time_s: float) -> None:
        """Prepare for frames that are `factor` times as large, or of another shape if it is None."""
        self._remember(self._held.values())
        self._last_picture = None
        if factor is None:
            self._held, self._takeovers = {}, []
            self._retire(list(self.active), time_s)
            self.layout_changes_s.append(time_s)
            return
        for place in self.active:
            place.home, place.face = place.home.zoomed(factor), place.face.zoomed(factor)
            place.frame_size = size

    def assign(self, picture: Pyramid, tracks: Sequence[Track], time_s: float) -> dict[Track, Place]:
        shown = set(self._held.values())
        held = {track: self._held[track] for track in tracks if track in self._held and not track.jumped}
        if len(held) < max(len(tracks), len(shown)):
            self._remember(shown.difference(held.values()))
            held |= self._rearrange(picture, [t for t in tracks if t not in held], set(held.values()), time_s)
        for track, place in held.items():
            place.moves += track.moved and place in shown
            place.see(track.face, time_s)
        self._review_takeovers(time_s)
        picture.level(1)  # a copy, which is all that is read later: the caller may reuse its buffer
        self._held, self._last_picture = held, picture
        self._patches = {place: track.patch for track, place in held.items()}
        return held

    def _remember(self, places: Iterable[Place]) -> None:
        if self._last_picture:
            for place in places:
                place.surroundings = Surroundings(self._last_picture, place.home)

    def _rearrange(
        self, picture: Pyramid, tracks: Sequence[Track], steady: set[Place], time_s: float
    ) -> dict[Track, Place]:
        """Place the faces that are new or have jumped."""
        claims = self._claim(picture, tracks, [place for place in self.active if place not in steady])
        before = {*self._held.values(), *(p for p in self.active if time_s - p.seen_s <= JUST_NOW_S)}
        gone = before - steady - {claim.place for claim in claims.values()}
        differences = [claim.difference for claim in claims.values()]
        newcomers, traded = len(tracks) - len(claims), self._trades(picture, tracks, claims, gone)
        is_new_layout = Stir(len(before), len(gone), newcomers, traded, differences).is_new_layout

        placed = {
            track: place
            for track, (place, difference) in claims.items()
            if not difference.is_other_room and (difference.local < UNCHANGED or not is_new_layout)
        }
        if is_new_layout:
            ousted = [place for place in self.active if place not in steady and place not in placed.values()]
            self.layout_changes_s.append(time_s)
        else:
            ousted = [claim.place for track, claim in claims.items() if track not in placed]
        self._retire(ousted, time_s)

        # A face in a new place had its camera off until now, for as long as this layout has stood.
        layout_s = max(self.layout_changes_s, default=0.0)
        replacing = {track for track, claim in claims.items() if claim.place.moves}
        opened = {
            track: self._open(picture, track.face, time_s, since_s=time_s if track in replacing else layout_s)
            for track in tracks
            if track not in placed
        }
        if ousted and opened:
            self._takeovers.append(
                _Takeover(time_s, ousted, {place: place.moves for place in opened.values()})
            )
        return placed | opened

    def _claim(
        self, picture: Pyramid, tracks: Sequence[Track], vacant: Sequence[Place]
    ) -> dict[Track, _Claim]:
        """Pair faces with the vacant places around them: those in the same room first, then the nearest."""
        alone = len(self.active) == len(tracks) == 1  # before one webcam, one may sit down anywhere
        options = [
            (track, _Claim(place, place.difference(picture)), remoteness)
            for track in tracks
            for place in vacant
            if (remoteness := place.remoteness(track.face)) < 1 or alone
        ]
        options.sort(key=lambda option: (option[1].difference.is_other_room, option[2]))
        claims: dict[Track, _Claim] = {}
        for track, claim, _ in options:
            if track not in claims and all(claim.place is not other.place for other in claims.values()):
                claims[track] = claim
        return claims

    def _trades(
        self, picture: Pyramid, tracks: Sequence[Track], claims: dict[Track, _Claim], gone: set[Place]
    ) -> int:
        """Count the tiles that moved to another place, which nothing else gives away behind like walls."""
        altered = {
            track: claim.place for track, claim in claims.items() if claim.difference.local >= UNCHANGED
        }
        strangers = [track for track in tracks if track in altered or track not in claims]
        left = [place for place in {*gone, *altered.values()} if place in self._patches]
        if not left or not 0 < len(strangers) <= MOST_TRADERS:
            return 0
        return sum(
            place is not altered.get(track) and self._patches[place].is_at(picture.grey(), track.face)
            for track, place in product(strangers, left)
        )

    def _retire(self, places: Sequence[Place], time_s: float) -> None:
        for place in places:
            place.end_span(time_s)
            self.active.remove(place)
            self.retired.append(place)

    def _open(self, picture: Pyramid, face: Square, time_s: float, since_s: float) -> Place:
        """Bring back the place that looked just like this one before, or make a new one."""
        size = (picture.width, picture.height)
        alike = {
            place: place.difference(picture).local
            for place in self.retired
            if place.frame_size == size
            and place.home.distance(face) < 0.7
            and 0.75 < face.size / place.home.size < 1.33
        }
        place = min(alike, key=alike.__getitem__, default=None)
        if place and 0 < alike[place] < UNCHANGED:
            self.retired.remove(place)
            since_s = max(since_s, place.spans[-1][1])
        else:
            place = Place(len(self.active) + len(self.retired) + 1, face, face, size, time_s)
        place.spans.append((since_s, math.inf))
        self.active.append(place)
        return place

    def _review_takeovers(self, time_s: float) -> None:
        """Undo one by mere pictures: cameras went off, and profile photos show in their stead."""
        while self._takeovers and time_s - self._takeovers[0].time_s >= TRIAL_S:
            then_s, ousted, newcomers = self._takeovers.pop(0)
            is_latest = then_s >= max(self.layout_changes_s, default=0.0)
            if is_latest and all(place.moves - before < 2 for place, before in newcomers.items()):
                self.layout_changes_s = [change_s for change_s in self.layout_changes_s if change_s != then_s]
                for place in [place for place in ousted if place in self.retired]:
                    place.end_span(math.inf)
                    self.retired.remove(place)
                    self.active.append(place)
