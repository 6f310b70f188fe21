"""A recording that was stopped and restarted: its files follow one another, without the pauses."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from classtide.core.errors import InputError
from classtide.core.frame import MAX_DURATION_S
from classtide.core.settings import Settings
from classtide.core.timeline import Note, Part, Timeline
from classtide.core.words import clock, listed
from classtide.media.inputs import fingerprint_of
from classtide.media.video import Video

SLIVER_S = 0.33  # a last second that is filled less than this, and was not sampled, is not worth a row


def parts_of(paths: Sequence[Path], stream: int | None) -> list[Part]:
    parts, start_s = [], 0
    for path in paths:
        with Video(path, 1, stream=stream) as video:
            length_s = video.length_s() if len(paths) > 1 else video.stated_duration_s
            parts.append(Part(path.name, fingerprint_of(path), start_s, length_s, video.first_timestamp_s))
        start_s += max(1, math.ceil((length_s or 0) - SLIVER_S))
    if len(paths) > 1 and start_s > MAX_DURATION_S:
        raise InputError(f"{paths[0]}: with its other parts is longer than {MAX_DURATION_S // 3600} hours")
    return parts


def skipped_in(part: Part, settings: Settings) -> list[tuple[float, float]]:
    """The stretches that count for nothing, by the part's own clock."""
    by_s = part.start_s
    return [(max(0, start_s - by_s), end_s - by_s) for start_s, end_s in settings.skipped if end_s > by_s]


def is_left_out(part: Part, settings: Settings) -> bool:
    """Whether the start, the end and the breaks leave none of it."""
    covered_s = 0.0
    for start_s, end_s in skipped_in(part, settings):
        covered_s = max(covered_s, end_s) if start_s <= covered_s else covered_s
    return bool(covered_s) and covered_s >= (part.length_s or math.inf) - SLIVER_S


def part_of(timeline: Timeline, part: Part) -> Timeline | None:
    """The learners' rows by that part's own clock, for drawing on it. None if none of it was analysed."""
    if is_left_out(part, timeline.settings):
        return None
    if not (by_s := part.start_s):
        return timeline
    learners = [
        replace(
            one,
            runs=[run._replace(start_s=run.start_s - by_s, end_s=run.end_s - by_s) for run in one.runs],
            labels=[run._replace(start_s=run.start_s - by_s, end_s=run.end_s - by_s) for run in one.labels],
        )
        for one in timeline.learners
    ]
    breaks = tuple((int(a), int(min(b, MAX_DURATION_S + 1))) for a, b in skipped_in(part, timeline.settings))
    settings = replace(timeline.settings, start_s=0, end_s=None, breaks=breaks)
    return replace(timeline, learners=learners, settings=settings)


def on_parts(parts: Sequence[Part]) -> list[Note]:
    if len(parts) == 1:
        return []
    files = listed([f"{part.name} from {clock(part.start_s)}" for part in parts])
    text = f"{len(parts)} files are joined as one lesson, without the pauses between them: {files}."
    return [Note("parts", f"{text} --separate keeps them apart.")]
