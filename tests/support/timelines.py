"""Made-up timelines, for pages that need no video."""

from classtide import Settings, State, Timeline
from classtide.analysis.verdict import conclude
from classtide.core.box import Box
from classtide.core.layout import LayoutSpan, View
from classtide.core.learner import Learner, Run
from classtide.core.prediction import Model
from classtide.core.timeline import Source


def made_up(name="talk.mp4", engaged=8, size=10, duration_s=600, view=View.GALLERY, **fields):
    """A lesson in which the first `engaged` learners are engaged throughout, and the rest look away."""
    tiles = tuple(Box(n % 5 * 128, n // 5 * 90, 128, 90) for n in range(size))
    learners = [
        Learner(
            n + 1,
            Box((tile.x + 44) / 640, (tile.y + 25) / 360, 40 / 640, 40 / 360),
            [Run(0, duration_s, State.ENGAGED if n < engaged else State.LOOKING_AWAY)],
        )
        for n, tile in enumerate(tiles)
    ]
    fields = {"learners": learners, "layouts": [LayoutSpan(0, duration_s, view, tiles, None)], **fields}
    return conclude(Timeline(Source(name, 640, 360), duration_s, Settings(), Model(), **fields))
