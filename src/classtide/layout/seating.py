"""Gives each tile a seat and each face its seat, and keeps the seats in step with the layout."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from classtide.core.box import Box
from classtide.core.frame import Floats
from classtide.core.layout import Layout, View
from classtide.layout.feeds import difference, is_other_room
from classtide.layout.options import FeedOptions, SeatingOptions
from classtide.layout.seat import Seat
from classtide.layout.tracker import Stretch

MOST_RETIRED = 300  # regions remembered in case their layout returns


class Sighting(NamedTuple):
    track: int  # the same for as long as a face is followed
    box: Box  # in pixels
    moved: bool = True
    is_break: bool = False  # it is new, or so unlike the last frame that it may be someone else
    has_mesh: bool = True  # so it is hardly an ear or a hand


@dataclass(eq=False)
class _Region:
    """A tile, or the whole of a picture that has none."""

    box: Box  # in widths of the frame
    is_tile: bool
    seats: list[Seat] = field(default_factory=list)
    glimpse: Floats | None = None  # of its camera, when that was last on
    glimpsed_s: float = -math.inf


class Seating:
    def __init__(
        self, options: SeatingOptions = SeatingOptions(), feeds: FeedOptions = FeedOptions()
    ) -> None:
        self.seats: list[Seat] = []  # all that there have been
        self._options, self._feeds = options, feeds
        self._stretch = Stretch(0.0, Layout(View.NONE), (1, 1))
        self._regions: list[_Region] = []
        self._retired: list[_Region] = []
        self._held: dict[int, Seat] = {}  # by track

    @property
    def by_region(self) -> list[list[Seat]]:
        """The present layout's seats, in the order of its tiles."""
        return [region.seats for region in self._regions]

    def open(
        self, stretch: Stretch, glimpses: Sequence[Floats | None], handed_over: Collection[int] = ()
    ) -> None:
        """Seat a new stretch. A region that shows the camera that it showed before gets its seats back."""
        left = [region for index, region in enumerate(self._regions) if index in handed_over]
        seen = [seat for region in self._regions for seat in region.seats if seat.home]
        self.close(stretch.start_s)
        self._stretch, self._regions = stretch, _regions_of(stretch)
        if stretch.follows_on:
            self._regions[0].seats, self._retired = seen, []
        offered = [old for old in reversed(self._retired) if old not in left]
        earlier = [
            self._earlier(region, glimpse, offered)
            for region, glimpse in zip(self._regions, glimpses, strict=True)
        ]
        # Blank tiles all look alike, so they go by how the cameras round them did.
        cameras = [
            is_same for (_, is_same), glimpse in zip(earlier, glimpses, strict=True) if glimpse is not None
        ]
        is_same_layout = 2 * sum(cameras) >= len(cameras)
        for index, ((old, is_same), glimpse) in enumerate(zip(earlier, glimpses, strict=True)):
            is_blank = old and (glimpse is None or old.glimpse is None)
            if (
                old in self._retired
                and old
                and index not in handed_over
                and (is_same or (is_blank and is_same_layout))
            ):
                self._retired.remove(old)
                self._regions[index].seats, self._regions[index].glimpse = old.seats, old.glimpse
        self._furnish()

    def revise(self) -> None:
        """Move the seats to the tiles of a new reading. Those left without one were never there."""
        stretch, seats = self._stretch, [seat for region in self._regions for seat in region.seats]
        self._regions, layout = _regions_of(stretch), stretch.layout
        for seat in sorted(seats, key=lambda seat: -seat.seen_s):
            index = layout.region_at(seat.position.centre * stretch.size[0])
            region = None if index is None else self._regions[index]
            if region and (seat.home or (region.is_tile and not region.seats)):
                region.seats.append(seat)
            else:
                seat.leave(stretch.start_s)
        self._held = {track: seat for track, seat in self._held.items() if seat.is_present}
        self._furnish()

    def close(self, time_s: float) -> None:
        for region in self._regions:
            for seat in region.seats:
                seat.leave(time_s)
        self._retired = [*self._retired, *self._regions][-MOST_RETIRED:]
        self._regions, self._held = [], {}

    def handovers(self, sightings: Sequence[Sighting], glimpses: Sequence[Floats | None]) -> set[int]:
        """The regions that now show other cameras, as when tiles trade places or the speaker changes."""
        options, regions, layout = self._feeds, self._regions, self._stretch.layout
        latest_s = max((region.glimpsed_s for region in regions), default=0.0)
        came_from, replaced = {}, set()
        for index, face in {self._region_at(one.box): one.box for one in sightings if one.is_break}.items():
            if index is None or (now := glimpses[index]) is None:
                continue
            before = regions[index].glimpse
            if before is not None and difference(before, now).mean() < options.same_feed_levels:
                continue
            if before is not None and is_other_room(
                before, now, self._faces_in(regions[index], face), options
            ):
                replaced.add(index)
            for other, region in enumerate(regions):
                was_on = other != index and region.glimpse is not None and region.glimpsed_s == latest_s
                if was_on and abs(region.glimpse - now).mean() < options.moved_feed_levels:
                    came_from[index] = other
        # A camera has moved only if it has left the tile where it was.
        moves = [
            (to, source)
            for to, source in came_from.items()
            if glimpses[source] is None or source in {*came_from, *replaced}
        ]
        if moves:
            return replaced.union(*moves)
        # A few tiles change so when their learners pick other backgrounds, and most on another page.
        is_few = layout.is_tiled and len(replaced) < max(2, sum(one is not None for one in glimpses) / 2)
        return set() if is_few else replaced

    def remember(self, glimpses: Sequence[Floats | None], time_s: float) -> None:
        for region, glimpse in zip(self._regions, glimpses, strict=True):
            if glimpse is not None:
                region.glimpse, region.glimpsed_s = glimpse, time_s

    def pan(self, step: complex, time_s: float) -> None:
        """Move the seats of a picture without tiles along with it. One that is out of view is absent."""
        [region] = self._regions
        for seat in region.seats:
            seat.shift(step)
            if seat.home and not region.box.holds(seat.home.centre):
                seat.leave(time_s)
            else:
                seat.enter(time_s)

    def assign(self, sightings: Sequence[Sighting], time_s: float) -> dict[Seat, Sighting]:
        scale = 1 / self._stretch.size[0]
        was_seen, seated, newcomers = set(self._held.values()), {}, []
        homes = {seat: region for region in self._regions for seat in region.seats}
        for sighting in sightings:
            seat = self._held.get(sighting.track)
            if (
                seat
                and seat in homes
                and self._is_in(homes[seat], sighting.box)
                and not self._is_on_trial(seat)
            ):
                seated[seat] = sighting
            elif (index := self._region_at(sighting.box)) is not None:
                newcomers.append((self._regions[index], sighting))

        offers = [
            (
                self._is_on_trial(seat),
                seat.remoteness(sighting.box.scaled(scale), self._options),
                -sighting.box.h,
                number,
                seat,
            )
            for number, (region, sighting) in enumerate(newcomers)
            for seat in region.seats
            if sighting.has_mesh or not self._is_on_trial(seat)
        ]
        for _, remoteness, _, number, seat in sorted(offers, key=lambda offer: offer[:4]):
            region, sighting = newcomers[number]
            # In a tile, or before one webcam, a learner may sit down anywhere.
            is_own = region.is_tile or (len(region.seats) == len(sightings) == 1 and seat.is_present)
            if (remoteness < 1 or is_own) and seat not in seated and sighting not in seated.values():
                seated[seat] = sighting
        for region, sighting in newcomers:
            if sighting not in seated.values() and self._has_room(region, sighting, seated):
                seated[self._add_seat(region, time_s)] = sighting

        for seat, sighting in seated.items():
            # One jump between two still pictures is a slide that gave way to another.
            seat.moves += sighting.moved and seat in was_seen and (seat.was_moving or not sighting.is_break)
            seat.was_moving = sighting.moved
            seat.see(sighting.box.scaled(scale), time_s, self._options)
            seat.enter(time_s)
        self._held = {sighting.track: seat for seat, sighting in seated.items()}
        return seated

    def _faces_in(self, region: _Region, face: Box) -> list[Box]:
        """The faces that were last in a region, and a new one in pixels, as fractions of its width."""
        faces = [*(seat.face for seat in region.seats if seat.face), face.scaled(1 / self._stretch.size[0])]
        return [one._replace(x=one.x - region.box.x).scaled(1 / region.box.w) for one in faces]

    def _earlier(
        self, region: _Region, glimpse: Floats | None, offered: Sequence[_Region]
    ) -> tuple[_Region | None, bool]:
        """A retired region in the same position, and whether it showed the camera that this one shows."""
        alike = [old for old in offered if old.is_tile == region.is_tile and old.box.iou(region.box) > 0.8]
        if alike and glimpse is not None:
            # Behind like walls all cameras are near each other, so none of the others may be nearer.
            rivals = {
                old: old.glimpse
                for old in offered
                if old.glimpse is not None and abs(old.box.h / region.box.h - 1) < 0.1
            }
            differences = (
                difference(np.array([*rivals.values()]), glimpse).mean(axis=-1) if rivals else np.zeros(0)
            )
            limit = self._feeds.other_room_levels if len(rivals) > 2 else self._feeds.same_feed_levels
            most = min(limit, 1.2 * differences.min(initial=np.inf) + 0.5)
            if same := [old for old in compress(rivals, differences <= most) if old in alike]:
                return same[0], True
        return next(iter(alike), None), False

    def _furnish(self) -> None:
        layout = self._stretch.layout
        has_presenter = layout.view is View.SPEAKER or (layout.view is View.SHARE and len(layout.tiles) == 1)
        for index, region in enumerate(self._regions):
            if region.is_tile and not region.seats:
                self._add_seat(region, self._stretch.start_s)
            for seat in region.seats:
                seat.tile = region.box if region.is_tile else None
                seat.companion_of = (
                    region.seats[0] if region.is_tile and seat is not region.seats[0] else None
                )
                seat.is_presenter = has_presenter and index == 0
                seat.enter(self._stretch.start_s)

    def _add_seat(self, region: _Region, time_s: float) -> Seat:
        (width, height), first = self._stretch.size, next(iter(region.seats), None)
        seat = Seat(len(self.seats) + 1, region.box if region.is_tile else None, height / width)
        if region.is_tile and first:
            seat.companion_of, seat.is_presenter = first, first.is_presenter
        # Before a steady camera, a face that is new was there all along, and was not seen.
        seat.enter(time_s if self._stretch.panning_s else self._stretch.start_s)
        self.seats.append(seat)
        region.seats.append(seat)
        return seat

    def _is_on_trial(self, seat: Seat) -> bool:
        """An ear may pass for a second face, so a new second seat gets only a face that the first leaves."""
        return seat.companion_of is not None and seat.seen_s < self._options.companion_s

    def _has_room(self, region: _Region, sighting: Sighting, seated: dict[Seat, Sighting]) -> bool:
        largest = max((seated[seat].box.h for seat in region.seats if seat in seated), default=0.0)
        is_doubtful = not sighting.has_mesh or self._options.is_bystander(sighting.box.h, largest)
        return not region.is_tile or (len(region.seats) < self._options.most_in_tile and not is_doubtful)

    def _region_at(self, face: Box) -> int | None:
        return self._stretch.layout.region_at(face.centre)

    def _is_in(self, region: _Region, face: Box) -> bool:
        if region is self._regions[0] and region.is_tile:  # thumbnails may lie over a stage
            return self._region_at(face) == 0
        return region.box.holds(face.centre / self._stretch.size[0])


def _regions_of(stretch: Stretch) -> list[_Region]:
    layout, size = stretch.layout, stretch.size
    return [_Region(box.scaled(1 / size[0]), layout.is_tiled) for box in layout.regions(size)]
