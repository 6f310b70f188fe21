"""Follows faces from frame to frame, running the networks only on what has changed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from classtide.core.box import Box, is_same_shape
from classtide.core.cues import Cues
from classtide.core.parallel import spread
from classtide.faces.crops import Pyramid, Square
from classtide.faces.detection.frame_search import FrameSearch
from classtide.faces.detection.tile_search import TileSearch
from classtide.faces.landmarks.eyes import Eyes
from classtide.faces.options import SearchOptions, TrackingOptions
from classtide.faces.reader import FaceReader, Fit, distinct, in_reading_order, overlap
from classtide.faces.tracking.retries import is_blank
from classtide.faces.tracking.template import Template
from classtide.faces.tracking.track import Track, TrackState


class _Measurement(NamedTuple):
    face: Square
    cues: Cues
    eyes: Eyes | None
    template: Template


class Tracker:
    def __init__(
        self,
        reader: FaceReader,
        one_learner: bool = False,
        options: TrackingOptions = TrackingOptions(),
        search: SearchOptions = SearchOptions(),
    ) -> None:
        self._reader, self._one_learner, self._options, self._search = reader, one_learner, options, search
        self._tracks: list[Track] = []
        self._frame_search: FrameSearch | None = None
        self._tile_search = TileSearch(search)
        self._tiles: Sequence[Box] | None = None
        self._size, self._moved_s = (0, 0), -math.inf

    def update(self, picture: Pyramid, time_s: float, tiles: Sequence[Box] | None = None) -> list[Track]:
        """Return the tracks that are seen. Given `tiles`, faces are followed and looked for only in those."""

        def is_wanted(centre: complex) -> bool:
            return tiles is None or any(tile.holds(centre) for tile in tiles)

        self._fit_size(picture)
        if tiles != self._tiles:
            self._tiles = tiles
            self._tracks = [track for track in self._tracks if is_wanted(track.face.centre)]
        self._follow(picture, time_s)
        taken = [track.face for track in self._tracks if track.is_seen]
        if any(track.moved for track in self._tracks if track.is_seen):
            self._moved_s = time_s

        found = [fit for fit in self._find_lost(picture, taken) if is_wanted(fit.face.centre)]
        if not (self._one_learner and taken and time_s - self._moved_s < self._options.poster_s):
            taken += [fit.face for fit in found]
            fresh = self._reader.search(
                picture, self._due_windows(picture, time_s, taken, tiles), taken, is_wanted
            )
            if self._frame_search:
                self._frame_search.note_found(len(fresh))
            found += fresh
        clear = list(filter(self._reader.is_clear, found))
        for track in self._tracks if clear else ():
            # The mesh can cling to a cheek or a wall after a quick turn, so a clear new face beside it wins.
            if any(track.face.distance(fit.face) < self._options.same_position for fit in clear):
                track.state = TrackState.REMOVED
        measured = spread(lambda fit: self._measure(picture, fit), in_reading_order(found))
        self._tracks = [track for track in self._tracks if track.state is not TrackState.REMOVED]
        self._tracks += [Track(*one, time_s, time_s, self._options) for one in measured]
        return [track for track in self._tracks if track.is_seen]

    def reset(self) -> None:
        """Forget every face, as when the layout has changed."""
        self._tracks, self._frame_search, self._tile_search = [], None, TileSearch(self._search)

    def _fit_size(self, picture: Pyramid) -> None:
        """A call that adapts to its bandwidth changes the frame's size and keeps its content."""
        (width, height), self._size = self._size, (picture.width, picture.height)
        if (width, height) == self._size:
            return
        kept = [track for track in self._tracks if track.is_seen]
        self.reset()
        if kept and is_same_shape(self._size, (width, height)):
            for track in kept:
                track.face = track.face.zoomed(picture.width / width)
            self._tracks = kept

    def _follow(self, picture: Pyramid, time_s: float) -> None:
        grey, due, taken = picture.grey(), [], []
        seen = [track for track in self._tracks if track.is_seen]
        for track in seen:
            track.follow(grey)
            if not track.is_due(time_s):
                taken.append(track.face)
            elif is_blank(grey, track.face):
                track.lose()
            else:
                due.append(track)
        in_place = [track for track in seen if track.state is TrackState.TRACKED]

        def reread(track: Track) -> _Measurement | None:
            fit = self._refit(picture, track, [other.face for other in in_place if other is not track])
            return self._measure(picture, fit, track.eyes) if fit else None

        due.sort(key=lambda track: track.likeness)  # the slow ones first, so that the cores finish together
        for track, measured in reversed(list(zip(due, spread(reread, due), strict=True))):
            track.read_s, track.changed_s = time_s, time_s if track.changed else track.changed_s
            if measured and not any(overlap(measured.face, other) for other in taken):
                track.face, track.cues, track.eyes, track.template = measured
            elif measured or track.changed:
                track.lose()
                continue
            taken.append(track.face)

    def _refit(self, picture: Pyramid, track: Track, others: Sequence[Square]) -> Fit | None:
        """Fit the mesh where the face was, and ask the detector if that is not convincing.

        After a quick turn the mesh will draw a face on the side of the head, or on the wall.
        """
        [mesh] = self._reader.meshes.fit(picture, [track.face])
        needed = next(
            needed for likeness, needed in self._options.needed_confidence if track.likeness >= likeness
        )
        is_sure = mesh is not None and mesh.confidence >= needed
        is_doubted = track.likeness < self._options.slip_likeness
        if mesh and is_sure and not (is_doubted and mesh.face.distance(track.face) >= self._options.slip):
            return mesh
        fallback = mesh if is_sure or track.state is TrackState.TRACKED else None
        return self._fit_near(picture, track.face, others) or fallback

    def _find_lost(self, picture: Pyramid, taken: Sequence[Square]) -> list[Fit]:
        """Look closely where faces were lost. A turned head is the usual cause, and is hard to detect."""
        due = []
        for track in self._tracks:
            if track.state is TrackState.LOST and track.retries:
                is_found = any(track.face.distance(other) < self._options.same_position for other in taken)
                if not is_found and (scale := track.retries.due_scale(picture.grey(), track.face)):
                    due.append((track.face, scale))
                if is_found or track.retries.are_spent:
                    track.state = TrackState.REMOVED
        return distinct(
            filter(None, spread(lambda one: self._fit_near(picture, one[0], taken, one[1]), due)), taken
        )

    def _fit_near(
        self, picture: Pyramid, face: Square, taken: Sequence[Square], scale: float | None = None
    ) -> Fit | None:
        detection = self._reader.look_near(picture, face, self._options.reach, taken, scale)
        return self._reader.fit(picture, [detection])[0] if detection else None

    def _due_windows(
        self, picture: Pyramid, time_s: float, people: Sequence[Square], tiles: Sequence[Box] | None
    ) -> list[Square]:
        if tiles is not None:
            self._frame_search = None
            return self._tile_search.due_windows(picture.grey(), time_s, people, tiles)
        self._frame_search = self._frame_search or FrameSearch(picture.grey(), time_s, self._search)
        return self._frame_search.due_windows(picture.grey(), time_s, people)

    def _measure(self, picture: Pyramid, fit: Fit, before: Eyes | None = None) -> _Measurement:
        [(cues, eyes)] = self._reader.read_cues(picture, [fit], [before])
        return _Measurement(fit.face, cues, eyes, Template(picture.grey(), fit.face))
