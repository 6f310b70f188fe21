"""The photos of a job, from their files to one report and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from classtide.analysis.photos import analyze_photo, require_photo_model
from classtide.batch.choices import Choices
from classtide.batch.dispatch import Dispatcher
from classtide.batch.executor import Crash, OnShare, in_batches
from classtide.batch.filenames import ANNOTATED_PHOTOS, INDEX, PHOTOS_CSV, REPORT, TILES_CSV, all_results
from classtide.batch.folder import ResultFolder
from classtide.batch.journal import Journal
from classtide.batch.outcome import Failure, Outcome
from classtide.core.cores import usable_cores
from classtide.core.errors import ClasstideError, InputError, ModelError
from classtide.core.parallel import attempt_each
from classtide.core.reading import Reading
from classtide.core.words import counted
from classtide.report.annotated_photo import write_annotated_photo
from classtide.report.pages import write_photo_report
from classtide.report.tables import write_photos_csv, write_tiles_csv

PHOTOS_A_TASK = 32
FEW_PHOTOS = 100  # below this, a second process costs more than it saves


@dataclass(frozen=True)
class PhotoWork:
    choices: Choices

    def __call__(self, photos: Sequence[Path], on_share: OnShare) -> list[Reading | InputError]:
        read = partial(analyze_photo, settings=self.choices.settings, model=self.choices.model)
        results = []
        for result in attempt_each(read, photos, threads=2 * usable_cores() - 1):
            results.append(result)
            on_share(len(results) / len(photos))
        return results


@dataclass(frozen=True)
class PhotoBatch:
    photos: Mapping[str, Path]  # by the name shown
    folder: ResultFolder
    choices: Choices
    annotate: bool = False

    def run(self, dispatcher: Dispatcher, resume: bool, outcome: Outcome) -> None:
        photos, journal = self.photos, Journal(self.folder.path)
        try:
            require_photo_model(self.choices.model)
        except ModelError as error:
            outcome.failures.append(Failure(str(error), "The model cannot judge photos."))
            return
        keys = {name: self.choices.key(path, name) for name, path in photos.items()}
        readings = journal.read() if resume else {}
        due = [name for name in photos if keys[name] not in readings]
        outcome.skipped += len(photos) - len(due)

        for results in self._read(due, dispatcher, PHOTOS_A_TASK):
            fresh = {}
            for name, result in results.items():
                if isinstance(result, ClasstideError):
                    outcome.failures.append(Failure.of(result, photos[name], name, self.folder.path))
                else:
                    fresh[keys[name]] = result
            readings |= fresh
            if fresh and len(photos) > 1:
                journal.add(fresh)

        outcome.photos = {name: readings[key] for name, key in keys.items() if key in readings}
        if outcome.photos:
            self._write(outcome)
            if len(photos) > 1:
                journal.keep_only({keys[name]: reading for name, reading in outcome.photos.items()})

    def _read(
        self, names: Sequence[str], dispatcher: Dispatcher, at_once: int
    ) -> Iterator[Mapping[str, Reading | ClasstideError]]:
        """A task that crashes is done again a photo at a time, so that only the photo at fault fails."""
        batches, suspects = in_batches(names, at_once), list[str]()
        tasks = [[self.photos[name].absolute() for name in batch] for batch in batches]
        work, title = PhotoWork(self.choices), counted(len(names), "photo")
        for number, results in dispatcher.run(
            work, tasks, [*map(len, tasks)], title, len(names) < FEW_PHOTOS
        ):
            batch = batches[number]
            if isinstance(results, Crash) and len(batch) > 1:
                suspects += batch
            elif isinstance(results, ClasstideError):
                yield dict.fromkeys(batch, results)
            else:
                yield dict(zip(batch, results, strict=True))
        if suspects:
            yield from self._read(suspects, dispatcher, 1)

    def _write(self, outcome: Outcome) -> None:
        photos, model = outcome.photos, self.choices.model
        caveats, labels = (model.caveats, model.card.labels) if model else ([], [])
        writers = {
            REPORT: partial(
                write_photo_report,
                photos,
                caveats,
                outcome.failures_for_pages,
                INDEX if outcome.lessons else None,
            ),
            PHOTOS_CSV: partial(write_photos_csv, photos, labels),
            TILES_CSV: partial(write_tiles_csv, photos),
        }
        if self.annotate:
            for name, reading in photos.items():
                writers[self._annotated_name(name)] = partial(
                    write_annotated_photo, reading, self.photos[name]
                )
        self.folder.write(writers, beside=all_results(self.folder))
        outcome.page = self.folder.path / REPORT

    def _annotated_name(self, name: str) -> str:
        """a.png becomes a.png.jpg, so that it cannot take the place of a.jpg."""
        stays = name.endswith(".jpg") and name.removesuffix(".jpg") not in self.photos
        return f"{ANNOTATED_PHOTOS}/{name}{'' if stays else '.jpg'}"
