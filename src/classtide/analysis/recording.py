"""Analyses a whole recording."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from classtide.analysis.analyzer import Analyzer
from classtide.analysis.dips import with_captions
from classtide.analysis.models import ModelChoice
from classtide.core.errors import InputError
from classtide.core.settings import Settings
from classtide.core.timeline import Caption, Note, Timeline
from classtide.media.captions import find_captions, read_captions
from classtide.media.inputs import is_photo
from classtide.media.video import Video

OnProgress = Callable[[float, float | None], None]  # seconds done, and in all if the file says


def analyze(
    path: str | Path,
    settings: Settings | None = None,
    *,
    model: ModelChoice = None,
    captions: str | Path | None = None,
    on_progress: OnProgress | None = None,
) -> Timeline:
    """Analyse a recording. A transcript is taken from `captions`, or else from beside the recording."""
    path = Path(path)
    if is_photo(path):
        raise InputError(f"{path}: is a photo, which has no timeline; use analyze_photo")
    analyzer = Analyzer(settings, path.name, model=model)
    with Video(path, analyzer.rate_fps) as video:
        said, notes = (read_captions(Path(captions)), []) if captions else _captions_beside(path)
        for frame in video.frames():
            analyzer.push(frame)
            if on_progress:
                on_progress(frame.time_s, video.stated_duration_s)
        if video.damage:
            notes.insert(0, Note("truncated", video.damage))
        # A last second that is less than a third filled, and was not sampled, is not worth a row.
        timeline = analyzer.finish(video.end_s - 0.33)
    return replace(timeline, dips=with_captions(timeline.dips, said), notes=notes + timeline.notes)


def _captions_beside(video: Path) -> tuple[list[Caption], list[Note]]:
    """A transcript that nobody asked for must not stop the analysis."""
    if not (path := find_captions(video)):
        return [], []
    try:
        return read_captions(path), []
    except InputError as error:
        return [], [
            Note(
                "captions_unread", f"The transcript was not used. {str(error).replace(str(path), path.name)}."
            )
        ]
