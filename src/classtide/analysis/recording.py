"""Analyses a whole recording."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from classtide.analysis.analyzer import Analyzer
from classtide.analysis.models import ModelChoice, open_model, settled
from classtide.analysis.roster import require_numbers
from classtide.analysis.verdict import with_captions
from classtide.core.errors import InputError
from classtide.core.settings import Settings
from classtide.core.timeline import Note, Timeline
from classtide.core.verdict import Caption
from classtide.media.captions import find_captions, read_captions
from classtide.media.inputs import fingerprint_of, is_photo
from classtide.media.video import Video

OnProgress = Callable[[float, float | None], None]  # seconds done, and in all if the file says


class Beside(NamedTuple):
    """What a search beside the recording has found already."""

    path: Path | None


def analyze(
    path: str | Path,
    settings: Settings | None = None,
    *,
    model: ModelChoice = None,
    captions: str | Path | Beside | None = None,
    on_progress: OnProgress | None = None,
) -> Timeline:
    """Analyse a recording. A transcript is taken from `captions`, or else from beside the recording."""
    path = Path(path)
    if is_photo(path):
        raise InputError(f"{path}: is a photo, which has no timeline; use analyze_photo")
    model = open_model(model)
    settings = settled(settings, model)
    captions = captions or Beside(find_captions(path))
    said, notes = (
        _if_readable(captions.path) if isinstance(captions, Beside) else (read_captions(Path(captions)), [])
    )
    with Video(path, 1, stream=settings.stream) as video:
        streams, duration_s = video.streams, video.stated_duration_s
    if streams > 1:
        settings, note = _with_stream(path, settings, streams, duration_s)
        notes.append(note)

    analyzer = Analyzer(settings, path.name, model=model)
    with Video(path, analyzer.rate_fps, stream=settings.stream, skipped=settings.skipped) as video:
        for frame in video.frames():
            analyzer.push(frame)
            if on_progress:
                on_progress(frame.time_s, video.stated_duration_s)
        if video.damage:
            notes.insert(0, Note("truncated", video.damage))
        # A last second that is less than a third filled, and was not sampled, is not worth a row.
        timeline = analyzer.finish(video.end_s - 0.33)
    numbers = [*(one.id for one in timeline.learners), *(one.learner for one in timeline.left_out)]
    require_numbers(settings, numbers, path)
    source = replace(timeline.source, fingerprint=fingerprint_of(path))
    return replace(with_captions(timeline, said), source=source, notes=notes + timeline.notes)


def _with_stream(
    path: Path, settings: Settings, streams: int, duration_s: float | None
) -> tuple[Settings, Note]:
    from classtide.analysis.streams import class_stream  # it brings Pillow, which is slow to import

    stream = settings.stream or class_stream(path, streams, duration_s)
    why = "as you asked" if settings.stream else "which shows the most people; --stream chooses another"
    text = f"The file has {streams} video streams. This is of stream {stream}, {why}."
    return replace(settings, stream=stream), Note("stream", text)


def _if_readable(path: Path | None) -> tuple[list[Caption], list[Note]]:
    """A transcript that nobody asked for must not stop the analysis."""
    if not path:
        return [], []
    try:
        return read_captions(path), []
    except InputError as error:
        return [], [
            Note(
                "captions_unread", f"The transcript was not used. {str(error).replace(str(path), path.name)}."
            )
        ]
