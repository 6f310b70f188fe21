"""Draws each learner's number and state on a picture."""

from collections.abc import Iterable

import cv2

from classtide.core.frame import Pixels
from classtide.core.states import State
from classtide.core.timeline import Row

COLOURS = {
    State.ENGAGED: (120, 190, 250),
    State.LOOKING_AWAY: (255, 150, 10),
    State.LOOKING_DOWN: (200, 200, 200),
    State.DROWSY: (235, 130, 255),
}


def draw_states(pixels: Pixels, rows: Iterable[Row]) -> None:
    for row in rows:
        if row.state in COLOURS:
            x, y, w, h = (round(edge or 0) for edge in (row.x, row.y, row.w, row.h))
            label, scale = (
                f"{row.learner} {row.state.words}{f': {row.prediction.label}' if row.prediction else ''}",
                min(max(w / 160, 0.42), 1.0),
            )
            (width, height), below = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
            left = max(0, min(x + (w - width) // 2, pixels.shape[1] - width))
            base = min(y + h + height + 2, pixels.shape[0] - below)
            cv2.rectangle(pixels, (x, y, w, h), COLOURS[row.state], 2)
            cv2.rectangle(
                pixels,
                (left - 2, base - height - 2),
                (left + width + 2, base + below),
                COLOURS[row.state],
                -1,
            )
            cv2.putText(
                pixels, label, (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), 1, cv2.LINE_AA
            )
