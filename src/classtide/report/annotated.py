"""A copy of the recording with each learner's state drawn on it. It shows the faces."""

from collections.abc import Callable
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av

from classtide.core.timeline import Row, Timeline
from classtide.media.video import Video
from classtide.report.overlay import draw_states

RATE_FPS = 10
MILLISECOND = Fraction(1, 1000)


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
            draw_states(pixels, rows if second == int(frame.time_s) else [])
            picture = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            picture.pts, picture.time_base = round(frame.time_s / MILLISECOND), MILLISECOND
            output.mux(stream.encode(picture))
            on_progress(frame.time_s)
        output.mux(stream.encode())
