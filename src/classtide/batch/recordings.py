"""One recording of a job, from its file to its folder of results."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from classtide.analysis.recording import analyze
from classtide.batch.choices import Choices
from classtide.batch.crew import OnShare
from classtide.batch.folder import LEDGER, ResultFolder
from classtide.batch.plan import ANNOTATED
from classtide.batch.results import TIMELINE_FILES, TIMELINE_JSON, write_results
from classtide.core.errors import InputError, OutputError
from classtide.core.timeline_json import load_timeline
from classtide.report.annotated import write_annotated
from classtide.report.term import Lesson


class Recording(NamedTuple):
    """Its paths are absolute, since a worker may start anywhere."""

    video: Path
    results: ResultFolder
    captions: Path | None
    key: str


@dataclass(frozen=True)
class RecordingWork:
    choices: Choices
    annotate: bool
    job_folder: Path

    def __call__(self, recording: Recording, on_share: OnShare) -> Lesson:
        video, folder, captions, key = recording
        if not (self.job_folder / LEDGER).exists():
            raise OutputError(f"{self.job_folder}: is not seen by a worker; it must be on shared storage")
        folder.reread()  # an earlier worker may have died halfway
        folder.check(self._files)
        passes = 1 + self.annotate
        timeline = analyze(
            video,
            self.choices.settings,
            model=self.choices.model,
            captions=captions,
            on_progress=lambda done_s, all_s: on_share(min(1, done_s / all_s) / passes if all_s else 0),
        )
        write_results(timeline, folder, video, key)
        if self.annotate:
            drawn = partial(
                write_annotated, timeline, video, lambda s: on_share((1 + s / timeline.duration_s) / 2)
            )
            folder.write({ANNOTATED: drawn}, key)
        return Lesson.of(timeline)

    def done_before(self, recording: Recording) -> Lesson | None:
        try:
            if recording.results.holds(self._files, recording.key):
                return Lesson.of(load_timeline(recording.results.path / TIMELINE_JSON))
        except (InputError, OSError):
            pass  # doing it again will name the fault
        return None

    @property
    def _files(self) -> list[str]:
        return [*TIMELINE_FILES, *[ANNOTATED] * self.annotate]
