"""The recordings of a job, each from its file to its folder of results."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from classtide.analysis.recording import analyze_with
from classtide.batch.choices import Choices
from classtide.batch.dispatch import Dispatcher
from classtide.batch.executor import OnShare
from classtide.batch.filenames import ANNOTATED, RECORDING_FILES, TIMELINE_FILES, TIMELINE_JSON
from classtide.batch.folder import ResultFolder
from classtide.batch.ledger import LEDGER, Marks, content_mark, path_mark
from classtide.batch.naming import folder_names
from classtide.batch.outcome import Failure, Outcome
from classtide.batch.plan import Plan
from classtide.batch.results import write_results
from classtide.context.gathering import Texts
from classtide.context.pairing import Folder
from classtide.context.starts import start_in
from classtide.core.errors import ClasstideError, InputError, OutputError
from classtide.core.files import discard_drafts
from classtide.core.timeline_json import load_timeline
from classtide.core.words import counted
from classtide.media.inputs import fingerprint_of, size_of
from classtide.report.annotated import write_annotated
from classtide.report.playback import link_to
from classtide.report.term import Lesson

FEW_BYTES = 4 * 2**20  # below this, a second process costs more than it saves


class RecordingTask(NamedTuple):
    """Its paths are absolute, since a worker may start anywhere."""

    video: Path
    results: ResultFolder
    texts: Texts
    key: str


@dataclass(frozen=True)
class RecordingWork:
    choices: Choices
    annotate: bool
    job_folder: Path

    def __call__(self, task: RecordingTask, on_share: OnShare) -> Lesson:
        video, folder, texts, key = task
        if not (self.job_folder / LEDGER).exists():
            raise OutputError(f"{self.job_folder}: is not seen by a worker; it must be on shared storage")
        folder.reread()  # an earlier worker may have died halfway
        folder.check(self._files, beside=RECORDING_FILES)
        passes = 1 + self.annotate
        timeline = analyze_with(
            video,
            texts,
            self.choices.settings,
            self.choices.model,
            lambda done_s, all_s: on_share(min(1, done_s / all_s) / passes if all_s else 0),
        )
        write_results(timeline, folder, video, key)
        if self.annotate:
            drawn = partial(
                write_annotated, timeline, video, lambda s: on_share((1 + s / timeline.duration_s) / 2)
            )
            folder.write({ANNOTATED: drawn}, key)
        return Lesson.of(timeline)

    def done_before(self, task: RecordingTask) -> Lesson | None:
        try:
            if task.results.owns(TIMELINE_JSON) and task.results.holds(self._files, task.key):
                return Lesson.of(load_timeline(task.results.path / TIMELINE_JSON))
        except (InputError, OSError):
            pass  # doing it again will name the fault
        return None

    @property
    def _files(self) -> list[str]:
        return [*TIMELINE_FILES, *[ANNOTATED] * self.annotate]


class RecordingBatch:
    def __init__(self, plan: Plan, top: ResultFolder, work: RecordingWork, texts: Texts) -> None:
        self._plan, self._top, self._work = plan, top, work
        self._captions, self._chat = (path and path.absolute() for path in (texts.captions, texts.chat))
        self._listing = cache(partial(Folder, results=frozenset([ANNOTATED])))
        self.marks = {
            video: Marks({path_mark(video), content_mark(video.name, fingerprint_of(video))})
            for video in plan.videos
        }

    def run(
        self, dispatcher: Dispatcher, resume: bool, outcome: Outcome, on_lesson: Callable[[str, Lesson], None]
    ) -> None:
        names = folder_names(self._plan.videos, self.marks, self._top)
        tasks = {video: self._task(video, name) for video, name in names.items()}
        lessons = {
            video: lesson
            for video, task in tasks.items()
            if resume and (lesson := self._work.done_before(task))
        }
        outcome.skipped += len(lessons)
        # The largest go first, or one core would be left with a long one at the end.
        due = sorted((video for video in tasks if video not in lessons), key=size_of, reverse=True)
        sizes, title = [*map(size_of, due)], due[0].name if len(due) == 1 else counted(len(due), "recording")
        results = dispatcher.run(
            self._work, [tasks[one] for one in due], sizes, title, sum(sizes) < FEW_BYTES
        )
        try:
            with closing(results):
                for number, result in results:
                    video = due[number]
                    if isinstance(result, ClasstideError):
                        name = self._plan.videos[video].as_posix()
                        outcome.failures.append(Failure.of(result, video, name, self._top.path))
                    else:
                        lessons[video] = result
                        on_lesson(names[video], result)
        finally:
            for task in tasks.values():  # a worker that was stopped leaves its drafts, and one shows faces
                with suppress(OSError):
                    discard_drafts(task.results.path / ANNOTATED)
        outcome.lessons = {name: lessons[video] for video, name in names.items() if video in lessons}

    def _task(self, video: Path, name: str) -> RecordingTask:
        top, is_alone = self._top, self._plan.is_one_video
        path = top.path.absolute() / ("" if is_alone else name)
        results = ResultFolder(path, top.inputs if is_alone else [video], self.marks[video], top.replace)
        beside = self._listing(video.absolute().parent).candidates(video)
        files = [self._captions, self._chat, *beside.paths]
        # Names decide how the texts are paired and aligned, and the report gives them.
        names = [[file and file.name for file in group] for group in (files, *beside)]
        start = start_in(video.absolute().parent.name)
        key = self._work.choices.key(video, *files, repr((link_to(video, path), names, start)))
        return RecordingTask(video.absolute(), results, Texts(self._captions, self._chat, beside), key)
