"""Analyses a whole recording."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from classtide.analysis.analyzer import Analyzer
from classtide.analysis.discourse import with_discourse
from classtide.analysis.models import ModelChoice, open_model, settled
from classtide.analysis.roster import require_numbers
from classtide.context.gathering import Texts, gather
from classtide.core.errors import InputError
from classtide.core.settings import Settings
from classtide.core.timeline import Note, Part, Timeline
from classtide.media.inputs import fingerprint_of, is_photo
from classtide.media.video import Video

OnProgress = Callable[[float, float | None], None]  # seconds done, and in all if the file says


def analyze(
    path: str | Path,
    settings: Settings | None = None,
    *,
    model: ModelChoice = None,
    captions: str | Path | None = None,
    chat: str | Path | None = None,
    on_progress: OnProgress | None = None,
) -> Timeline:
    """Analyse a recording. A transcript or chat that is not given is sought beside it, and inside it."""
    texts = Texts(Path(captions) if captions else None, Path(chat) if chat else None)
    return analyze_with(Path(path), texts, settings, model, on_progress)


def analyze_with(
    path: Path, texts: Texts, settings: Settings | None, model: ModelChoice, on_progress: OnProgress | None
) -> Timeline:
    if is_photo(path):
        raise InputError(f"{path}: is a photo, which has no timeline; use analyze_photo")
    model = open_model(model)
    settings = settled(settings, model)
    gathered, notes = gather(path, texts), list[Note]()
    with Video(path, 1, stream=settings.stream) as video:
        streams, duration_s = video.streams, video.stated_duration_s
        part = Part(path.name, fingerprint_of(path), 0, duration_s, video.first_timestamp_s)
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
    timeline = with_discourse(timeline, gathered)
    source = replace(timeline.source, fingerprint=part.fingerprint, parts=[part])
    return replace(timeline, source=source, notes=notes + timeline.notes)


def _with_stream(
    path: Path, settings: Settings, streams: int, duration_s: float | None
) -> tuple[Settings, Note]:
    from classtide.analysis.streams import class_stream  # it brings Pillow, which is slow to import

    stream = settings.stream or class_stream(path, streams, duration_s)
    why = "as you asked" if settings.stream else "which shows the most people; --stream chooses another"
    text = f"The file has {streams} video streams. This is of stream {stream}, {why}."
    return replace(settings, stream=stream), Note("stream", text)
