"""Writes the files that make up one recording's results."""

import os
from functools import partial
from pathlib import Path

from classtide.batch.folder import ResultFolder
from classtide.core.timeline import Timeline
from classtide.core.timeline_json import write_timeline
from classtide.report.pages import as_url, write_report
from classtide.report.tables import write_timeline_csv

REPORT, TIMELINE_CSV, TIMELINE_JSON = TIMELINE_FILES = ("report.html", "timeline.csv", "timeline.json")


def save(timeline: Timeline, folder: str | Path, video: str | Path | None = None) -> Path:
    """Write report.html, timeline.csv and timeline.json, and return the report's path.

    Given `video`, a click in the report plays it.
    """
    recording = Path(video) if video else None
    return write_results(timeline, ResultFolder(Path(folder), [recording] if recording else []), recording)


def write_results(timeline: Timeline, folder: ResultFolder, video: Path | None, key: str = "") -> Path:
    folder.write(
        {
            REPORT: partial(write_report, timeline, video_url(video, folder.path) if video else None),
            TIMELINE_CSV: partial(write_timeline_csv, timeline),
            TIMELINE_JSON: partial(write_timeline, timeline),
        },
        key,
    )
    return folder.path / REPORT


def video_url(video: Path, folder: Path) -> str:
    video, folder = video.resolve(), folder.resolve()
    if video.anchor != folder.anchor:  # another drive
        return video.as_uri()
    return as_url(Path(os.path.relpath(video, folder)).as_posix())
