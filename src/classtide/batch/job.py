"""Analyses every input of a plan that is not done already. One bad file never stops the rest."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

from classtide.batch.choices import Choices
from classtide.batch.dispatch import Dispatcher
from classtide.batch.executor import Executor
from classtide.batch.filenames import INDEX, PHOTO_FILES, RECORDING_FILES, REPORT
from classtide.batch.folder import ResultFolder
from classtide.batch.ledger import Marks
from classtide.batch.lesson import LessonWork
from classtide.batch.outcome import Outcome
from classtide.batch.plan import Plan
from classtide.batch.recordings import RecordingBatch
from classtide.batch.term import Term, write_term
from classtide.context.gathering import Texts
from classtide.report.term import Lesson


class Listener(Protocol):
    def progress(self, task: str, done: float, total: float | None) -> None: ...
    def finished_video(self, name: str, lesson: Lesson) -> None: ...
    def waiting(self, folder: Path) -> None: ...


@dataclass
class Job:
    plan: Plan
    folder: ResultFolder
    choices: Choices
    listener: Listener
    texts: Texts = field(default_factory=Texts)
    annotate: bool = False
    resume: bool = False
    cores: int = 1
    cluster: Executor | None = None
    outcome: Outcome = field(default_factory=Outcome, init=False)

    def run(self) -> Outcome:
        plan, folder, outcome = self.plan, self.folder, self.outcome
        outcome.failures += plan.problems
        has_one_file = len(plan.videos) + len(plan.photos) == 1
        dispatcher = Dispatcher(self.listener.progress, self.cores, self.cluster, has_one_file)
        has_index = bool(plan.videos) and not plan.is_one_video
        with folder.claimed(partial(self.listener.waiting, folder.path)):
            work = LessonWork(self.choices, self.annotate, folder.path.absolute())
            recordings = RecordingBatch(plan, folder, work, self.texts)
            folder.marks |= Marks().union(*recordings.marks.values())  # so that a term may be moved
            folder.check([INDEX] * has_index)
            if plan.photos:
                folder.check(PHOTO_FILES, beside=RECORDING_FILES)

            recordings.run(dispatcher, self.resume, outcome, self.listener.finished_video)
            if outcome.lessons and plan.is_one_video:
                outcome.page = recordings.folder / REPORT
            if plan.photos:
                from classtide.batch.photos import PhotoBatch  # Pillow is slow to import

                PhotoBatch(plan.photos, folder, self.choices, self.annotate).run(
                    dispatcher, self.resume, outcome
                )
            if has_index and outcome.lessons:
                write_term(folder, outcome.lessons, len(outcome.photos), outcome.failures_for_pages)
                outcome.page = folder.path / INDEX
        if outcome.lessons and plan.is_one_video and (around := Term.around(recordings.folder)):
            around[0].refresh()
        return outcome
