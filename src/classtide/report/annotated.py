"""A copy of the recording with each learner's state drawn on it. It is the only output that shows faces."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av
import cv2

from classtide.core.frame import Pixels
from classtide.core.states import State
from classtide.core.timeline import Row, Timeline
from classtide.media.video import Video

RATE_FPS = 10
MILLISECOND = Fraction(1, 1000)
COLOURS = {
    State.ENGAGED: (120, 190, 250),
    State.LOOKING_AWAY: (255, 150, 10),
    State.LOOKING_DOWN: (200, 200, 200),
    State.DROWSY: (235, 130, 255),
}


def write_annotated(
    timeline: Timeline, recording: Path, on_progress: Callable[[float], None], path: Path
) -> None:
    seconds = groupby(timeline.rows(), key=lambda row: row.time_s)
    settings = timeline.settings
    second, rows = -1.0, list[Row]()
    with (
        Video(recording, RATE_FPS, stream=settings.stream, skipped=settings.skipped) as video,
        av.open(f"file:{path}", "w", "mp4") as output,
    ):
        stream = output.add_stream("libx264", RATE_FPS, options={"preset": "superfast", "crf": "26"})
        encoder, source = stream.codec_context, timeline.source
        encoder.width, encoder.height = (edge + edge % 2 for edge in (source.width, source.height))
        encoder.time_base, encoder.thread_type = MILLISECOND, "AUTO"  # it encodes while the next is drawn
        for frame in video.frames():
            while second < int(frame.time_s):
                second, group = next(seconds, (float("inf"), iter(())))
                rows = list(group)
            pixels = frame.pixels.copy()
            _draw(pixels, rows if second == int(frame.time_s) else [])
            picture = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            picture.pts, picture.time_base = round(frame.time_s / MILLISECOND), MILLISECOND
            output.mux(stream.encode(picture))
            on_progress(frame.time_s)
        output.mux(stream.encode())


def _draw(pixels: Pixels, rows: Iterable[Row]) -> None:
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
