"""Transcripts and chats, as text and as they are found beside a made-up lesson."""

import json
from fractions import Fraction

import av
import numpy as np

from classtide import Settings, Timeline
from classtide.analysis.discourse import with_discourse
from classtide.context.forms.recognition import parse
from classtide.context.gathering import Texts, gather
from classtide.core.layout import LayoutSpan, View
from classtide.core.prediction import Model
from classtide.core.timeline import Source
from classtide.core.verdict import Dip
from tests.support.paths import FIXTURES

SAMPLES = {folder.name: folder for folder in sorted((FIXTURES / "texts").iterdir()) if folder.is_dir()}


def sample(name):
    return next(path for path in SAMPLES[name].iterdir() if path.name != "expected.json")


def expected(name):
    return json.loads((SAMPLES[name] / "expected.json").read_text("utf-8"))


def lines_in(text):
    return [(line.start_s, line.speaker, line.text) for line in parse(text).lines]


def stamp(time_s):
    return f"{int(time_s) // 3600:02}:{int(time_s) // 60 % 60:02}:{time_s % 60:06.3f}"


def vtt(*cues):
    """Each cue is a start, an end, a speaker and words."""
    return "WEBVTT\n" + "".join(
        f"\n{stamp(start_s)} --> {stamp(end_s)}\n{f'<v {speaker}>' if speaker else ''}{words}\n"
        for start_s, end_s, speaker, words in cues
    )


def zoom_chat(*messages):
    """Each message is a time, a sender and words."""
    return "".join(f"{time} From {sender} to Everyone:\n\t{words}\n" for time, sender, words in messages)


def write_frame(path, **metadata):
    """A video of one frame, which is all that the search for its texts needs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        container.metadata.update(metadata)
        stream = container.add_stream("mpeg4", Fraction(1), width=16, height=16)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
        container.mux(stream.encode())
    return path


def lesson(video, texts=Texts(), duration_s=1800, dips=((70, 100),), **settings):
    """A timeline with these dips, and whatever is said in the texts that go with `video`."""
    timeline = Timeline(
        Source(video.name, 640, 360),
        duration_s,
        Settings(**settings),
        Model(),
        dips=[Dip(start_s, end_s, 0.4, 0.9, "drowsy", 100, level=0.9) for start_s, end_s in dips],
        layouts=[LayoutSpan(0, duration_s, View.SHARE, (), None)],
    )
    return with_discourse(timeline, gather(video, texts))
