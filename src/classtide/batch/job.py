"""Analyses every input of a plan and writes the results. One bad file never stops the rest."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from classtide.analysis.recording import analyze
from classtide.batch.folder import ResultFolder
from classtide.batch.plan import ANNOTATED, Plan
from classtide.batch.results import REPORT, TIMELINE_FILES, write_results
from classtide.core.errors import InputError, ModelError, OutputError
from classtide.core.parallel import attempt_each
from classtide.core.reading import Reading
from classtide.core.settings import Settings
from classtide.core.timeline import Timeline
from classtide.report.annotated import write_annotated
from classtide.report.pages import write_index, write_photo_report
from classtide.report.tables import write_photos_csv

if TYPE_CHECKING:
    from classtide.models.trained import TrainedModel

INDEX, PHOTOS_CSV = "index.html", "photos.csv"


class Listener(Protocol):
    def progress(self, task: str, done: float, total: float | None) -> None: ...
    def failed(self, message: str) -> None: ...
    def finished_video(self, name: str, timeline: Timeline) -> None: ...


@dataclass
class Outcome:
    lessons: dict[str, Timeline] = field(default_factory=dict)
    photos: dict[str, Reading] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    page: Path | None = None  # the one to open


@dataclass
class Job:
    plan: Plan
    folder: ResultFolder
    settings: Settings
    listener: Listener
    captions: Path | None = None
    annotate: bool = False
    model: "TrainedModel | None" = None
    outcome: Outcome = field(default_factory=Outcome, init=False)

    def run(self) -> Outcome:
        plan, outcome = self.plan, self.outcome
        has_index = bool(plan.videos) and not plan.is_one_video
        self.folder.check([INDEX] * has_index + [REPORT, PHOTOS_CSV] * bool(plan.photos))
        for problem in plan.problems:
            self._fail(problem)
        for name, video in plan.videos.items():
            try:
                self._do_video(name, video)
            except (InputError, OutputError) as error:
                self._fail(str(error), video, name + video.suffix)
        try:
            if plan.photos:
                self._do_photos()
        except ModelError as error:
            self._fail(str(error))
        if has_index and outcome.lessons:
            self.folder.write(
                {INDEX: partial(write_index, outcome.lessons, len(outcome.photos), outcome.failures)}
            )
            outcome.page = self.folder.path / INDEX
        return outcome

    def _do_video(self, name: str, video: Path) -> None:
        folder = self.folder if self.plan.is_one_video else ResultFolder(self.folder.path / name, [video])
        folder.check([*TIMELINE_FILES, *[ANNOTATED] * self.annotate])
        on_progress = partial(self.listener.progress, video.name)
        timeline = analyze(
            video, self.settings, model=self.model, captions=self.captions, on_progress=on_progress
        )
        self.outcome.page = write_results(timeline, folder, video)
        self.outcome.lessons[name] = replace(timeline, measures={})  # so that a term's worth fits in memory
        if self.annotate:
            on_drawn = partial(self.listener.progress, ANNOTATED, total=timeline.duration_s)
            folder.write({ANNOTATED: partial(write_annotated, timeline, video, on_drawn)})
        self.listener.finished_video(name, timeline)

    def _do_photos(self) -> None:
        from classtide.analysis.photos import analyze_photo  # Pillow is slow to import, and videos do without

        photos, outcome, model = self.plan.photos, self.outcome, self.model
        results = attempt_each(partial(analyze_photo, settings=self.settings, model=model), photos.values())
        for done, (name, result) in enumerate(zip(photos, results, strict=True), start=1):
            if isinstance(result, InputError):
                self._fail(str(result), photos[name], name)
            else:
                outcome.photos[name] = result
            self.listener.progress("photos", done, len(photos))
        if outcome.photos:
            report = partial(
                write_photo_report, outcome.photos, model.caveats if model else [], outcome.failures
            )
            table = partial(write_photos_csv, outcome.photos, model.card.labels if model else [])
            self.folder.write({REPORT: report, PHOTOS_CSV: table})
            outcome.page = self.folder.path / REPORT

    def _fail(self, message: str, path: Path | None = None, name: str = "") -> None:
        self.listener.failed(message)
        # Pages get passed on, so they name the file and not the user's folders.
        self.outcome.failures.append(message.replace(str(path), name) if path else message)
