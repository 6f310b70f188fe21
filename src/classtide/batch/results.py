"""Writes one recording's results."""

from functools import partial
from pathlib import Path

from classtide.batch.filenames import REPORT, TIMELINE_CSV, TIMELINE_JSON, all_results
from classtide.batch.folder import ResultFolder
from classtide.batch.ledger import content_mark
from classtide.core.timeline import Timeline
from classtide.core.timeline_json import write_timeline
from classtide.report.pages import write_report
from classtide.report.playback import SIDECAR, link_to, write_sidecar
from classtide.report.tables import write_timeline_csv


def save(
    timeline: Timeline, folder: str | Path, video: str | Path | None = None, *, replace: bool = False
) -> Path:
    """Write report.html, timeline.csv and timeline.json, and return the report's path.

    Given `video`, a click in the report plays it. Another recording's results give way only to `replace`.
    """
    recording, source = Path(video) if video else None, timeline.source
    results = ResultFolder(Path(folder), [recording] if recording else [], replace=replace)
    results.marks |= {content_mark(source.name, source.fingerprint)}
    with results.claimed():
        return write_results(timeline, results, recording)


def write_results(timeline: Timeline, folder: ResultFolder, video: Path | None, key: str = "") -> Path:
    link = link_to(video, folder.path) if video else None
    writers = {
        REPORT: partial(write_report, timeline, link and link.url),
        TIMELINE_CSV: partial(write_timeline_csv, timeline),
        TIMELINE_JSON: partial(write_timeline, timeline),
    }
    if link and link.sealed:
        writers[SIDECAR] = partial(write_sidecar, link)
    folder.write(writers, key, beside=all_results(folder))
    return folder.path / REPORT
