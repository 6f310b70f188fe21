"""A part of the picture that shows one camera over time."""

import math
from dataclasses import dataclass, field

from classtide.core.cues import Box
from classtide.faces.crops import Pyramid, Square
from classtide.faces.surroundings import Difference, Surroundings

REACH_ACROSS, REACH_DOWN = 1.7, 1.1  # in face sizes; the next tile of a gallery is further than this
HOME_MEMORY_S = 20.0


@dataclass(slots=True, eq=False)
class Place:
    number: int
    home: Square  # where the face usually is
    face: Square  # where it was last
    frame_size: tuple[int, int]
    seen_s: float
    settled_s: float = 0.0  # how long it has been seen in all
    moves: int = 0  # from one frame to the next; a picture makes none
    spans: list[tuple[float, float]] = field(default_factory=list)  # when it was part of the layout
    surroundings: Surroundings | None = None  # as they were when the face was last lost, or jumped

    @property
    def box(self) -> Box:
        """The face's usual box."""
        corner = self.home.centre - self.home.size * (0.5 + 0.5j)
        return Box(corner.real, corner.imag, self.home.size, self.home.size)

    @property
    def seat(self) -> Box:
        """The same, in fractions of the frame."""
        return Box(*(edge / length for edge, length in zip(self.box, self.frame_size * 2, strict=True)))

    def see(self, face: Square, time_s: float) -> None:
        step_s = min(time_s - self.seen_s, 1.0)
        self.settled_s += step_s
        pull = step_s / min(self.settled_s + 0.5, HOME_MEMORY_S)
        centre = self.home.centre + pull * (face.centre - self.home.centre)
        self.home = Square(centre, complex(self.home.size + pull * (face.size - self.home.size)))
        self.face, self.seen_s = face, time_s

    def remoteness(self, face: Square) -> float:
        """Below 1 if `face` is near enough, and alike enough in size, to belong here."""
        if not 0.45 < face.size / self.face.size < 2.2:
            return math.inf
        offsets = [(face.centre - near.centre) / max(near.size, face.size) for near in (self.home, self.face)]
        return min(math.hypot(offset.real / REACH_ACROSS, offset.imag / REACH_DOWN) for offset in offsets)

    def difference(self, picture: Pyramid) -> Difference:
        return self.surroundings.difference(picture) if self.surroundings else Difference(0.0, 0.0)

    def end_span(self, time_s: float) -> None:
        self.spans[-1] = (self.spans[-1][0], time_s)
