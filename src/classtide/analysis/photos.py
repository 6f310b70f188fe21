"""Analyses a single photo."""

from pathlib import Path

from classtide.analysis.judge import judge_photo
from classtide.core.frame import Frame
from classtide.core.reading import LearnerReading, Reading
from classtide.core.settings import Settings
from classtide.faces.still import read_faces
from classtide.media.photo import read_photo


def analyze_photo(path: str | Path, settings: Settings | None = None) -> Reading:
    """Judge each face in a photo by fixed thresholds. The faces are numbered in reading order."""
    settings = settings or Settings()
    frame = Frame(read_photo(Path(path)))
    faces = enumerate(read_faces(frame.pixels), start=1)
    kept = [
        (n, cues)
        for n, cues in faces
        if n not in settings.exclude_learners and not settings.excludes(cues.box)
    ]
    return Reading(
        0.0, frame.size, [LearnerReading(number, judge_photo(cues), cues) for number, cues in kept]
    )
