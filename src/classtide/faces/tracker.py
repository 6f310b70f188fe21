"""From the frames of one stream to the faces in them, each in its place."""

from typing import NamedTuple

from classtide.core.cues import Cues
from classtide.core.frame import Frame
from classtide.faces.crops import Pyramid
from classtide.faces.follower import Follower
from classtide.faces.places import Places


class Sighting(NamedTuple):
    cues: Cues
    moved: bool


class Tracker:
    def __init__(self, one_learner: bool = False) -> None:
        self.places = Places()
        self._follower = Follower(one_learner)
        self._size: tuple[int, int] | None = None

    def update(self, frame: Frame) -> dict[int, Sighting]:
        """Return what is seen in each place, by its number."""
        if self._size and frame.size != self._size:
            across, down = (new / old for new, old in zip(frame.size, self._size, strict=True))
            # A call that adapts to its bandwidth changes the size and keeps the layout.
            factor = across if abs(across / down - 1) < 0.02 else None
            self._follower.resize(factor)
            self.places.resize(frame.size, factor, frame.time_s)
        self._size = frame.size
        picture = Pyramid(frame.pixels)
        held = self.places.assign(picture, self._follower.update(picture, frame.time_s), frame.time_s)
        return {place.number: Sighting(track.cues, track.moved) for track, place in held.items()}
