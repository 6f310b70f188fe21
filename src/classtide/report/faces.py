"""The geometry of a photo's diagram, in which each face of a group has a number that can be read."""

import numpy as np

from classtide.core.box import Box
from classtide.core.reading import Reading

SMALLEST_BADGE, LARGEST_BADGE = 0.014, 0.07  # radii, as shares of the diagram's longer side
MARGIN_FACES = 2.5


def view_box(photo: Reading) -> str:
    return " ".join(f"{edge:.0f}" for edge in _shown(photo))


def badge_radius(photo: Reading) -> float:
    """As large as the faces' spacing lets it be."""
    centres = np.array([face.cues.box.centre for face in photo.learners if face.cues])
    spacing = np.sort(np.abs(centres[:, None] - centres))[:, 1]
    side = max(_shown(photo)[2:])
    return float(np.clip(np.quantile(spacing, 0.1) / 2, SMALLEST_BADGE * side, LARGEST_BADGE * side))


def _shown(photo: Reading) -> Box:
    """A group's diagram leaves out the floor and the sky. Any other shows the whole picture."""
    boxes = [face.cues.box for face in photo.learners if face.cues]
    if photo.layout or len(boxes) < 2:
        return Box(0, 0, *photo.size)
    corners = np.array([(box.x, box.y, box.x + box.w, box.y + box.h) for box in boxes])
    start, end = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
    margin = max(MARGIN_FACES * max(box.w for box in boxes), LARGEST_BADGE * max(end - start))
    start, end = np.maximum(start - margin, 0), np.minimum(end + margin, photo.size)
    return Box(*start.tolist(), *(end - start).tolist())
