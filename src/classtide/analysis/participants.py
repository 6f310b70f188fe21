"""Makes one class, with one anonymous curve, of a recording of each learner."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classtide.analysis.discourse import with_discourse
from classtide.analysis.models import ModelChoice, open_model, settled
from classtide.analysis.notes import on_coverage, on_left_out
from classtide.analysis.recording import OnProgress, analyze_with
from classtide.analysis.seconds import NOT_SEEN
from classtide.analysis.verdict import conclude
from classtide.context.gathering import Texts, gather
from classtide.context.pairing import Candidates
from classtide.context.reading import read_file
from classtide.context.starts import start_in
from classtide.core.curve import Curve
from classtide.core.errors import InputError
from classtide.core.frame import MAX_DURATION_S, Floats
from classtide.core.settings import Settings
from classtide.core.states import STATES
from classtide.core.timeline import Note, Source, Timeline
from classtide.core.verdict import Basis
from classtide.core.words import clock, counted

FEWEST = 3  # of two, each could read the other's states off the curve
NO_SEARCH = Candidates()  # a text that is named after a file would name a learner


class Combined(NamedTuple):
    timeline: Timeline
    unread: list[str]  # why each file could not be used; these name the files, so no page may show them


def analyze_participants(
    files: Sequence[Path],
    name: str,
    texts: Texts,
    settings: Settings,
    model: ModelChoice,
    on_progress: OnProgress,
) -> Combined:
    """Nothing in the timeline says which file, or whose, any state came from."""
    _require_enough(len(files), files)
    model = open_model(model)
    settings = settled(settings, model)
    for path, is_chat in ((texts.captions, False), (texts.chat, True)):
        if path:
            read_file(path, is_chat)  # to fail before the long work
    alone = Settings(settings.rate_fps, one_learner=True, include_presenter=True, stream=settings.stream)

    def report(number: int, done_s: float, all_s: float | None) -> None:
        on_progress(number + (done_s / all_s if all_s else 0), len(files))

    read, unread = {}, []
    for number, file in enumerate(files):
        try:
            own = analyze_with([file], Texts(beside=NO_SEARCH), alone, model, partial(report, number))
            read[file] = replace(own, measures={})
        except InputError as error:
            unread.append(str(error))
    _require_enough(len(read), files, unread)

    starts_s, alignment = _starts_s(read)
    earliest = min(read, key=starts_s.__getitem__)
    first, gathered = read[earliest], gather(earliest, replace(texts, beside=NO_SEARCH), inside=False)
    duration_s = min(
        max(starts_s[file] + own.duration_s for file, own in read.items()), settings.end_s or MAX_DURATION_S
    )
    is_skipped = np.zeros(duration_s, bool)
    for start_s, end_s in settings.skipped:
        is_skipped[int(start_s) : int(min(end_s, duration_s))] = True
    if is_skipped.all():
        raise InputError(f"{files[0].parent}: the start, end and breaks leave none of its recordings")
    size = max(len(files), settings.class_size or 0)
    curve = _summed([(starts_s[file], own.curve) for file, own in read.items()], ~is_skipped, size)

    text = f"This is {counted(len(files), 'recording')} as one class, with one learner in each. {alignment}"
    notes = [Note("participants", text), *(note for note in first.notes if note.code == "model")]
    if faulty := len(unread) + sum(
        any(note.code == "truncated" for note in own.notes) for own in read.values()
    ):
        text = f"{faulty} of the recordings could not be read in full. What is missing counts as not seen."
        notes.insert(0, Note("truncated", text))
    timeline = Timeline(
        Source(name, 0, 0, "participants"),
        duration_s,
        settings,
        first.model,
        notes=notes,
        totals=curve.totals,
    )
    timeline = conclude(timeline, {Basis.SKIPPED: is_skipped})
    timeline = replace(timeline, notes=[*timeline.notes, *on_coverage(timeline), *on_left_out(timeline)])
    return Combined(with_discourse(timeline, gathered), unread)


def _require_enough(count: int, files: Sequence[Path], unread: Sequence[str] = ()) -> None:
    if count < FEWEST:
        raise InputError(
            f"{files[0].parent}: has {counted(count, 'readable recording' if unread else 'recording')}, "
            f"and an anonymous class needs {FEWEST}"
        )


def _starts_s(read: dict[Path, Timeline]) -> tuple[dict[Path, int], str]:
    """When each began in the lesson, and a sentence on how that is known."""
    starts = {file: start.at for file in read if (start := start_in(file.stem))}
    if len(starts) < len(read) or len({at.tzinfo for at in starts.values()}) > 1:
        lengths_s = [own.duration_s for own in read.values()]
        text = "They are taken to start together, as not every name has the time."
        if (spread_s := max(lengths_s) - min(lengths_s)) > 10:
            text += f" Their lengths differ by up to {clock(spread_s)}; a late start shifts the times."
        return dict.fromkeys(read, 0), text
    starts_s = {file: round((at - min(starts.values())).total_seconds()) for file, at in starts.items()}
    end_s = 0
    for file in sorted(read, key=starts_s.__getitem__):
        if starts_s[file] > end_s:
            raise InputError(
                f"{file.parent}: by their names, its files are of several lessons; give each a folder"
            )
        end_s = max(end_s, starts_s[file] + read[file].duration_s)
    return starts_s, "They are lined up by the times in their names."


def _summed(curves: Sequence[tuple[int, Curve]], is_counted: Floats, size: int) -> Curve:
    """Each file has one vote a second, even if somebody else came into its picture."""
    duration_s, names = len(is_counted), list(curves[0][1].labels)
    counts, labels = (np.zeros((duration_s, kinds), np.int32) for kinds in (len(STATES), len(names)))
    for start_s, curve in curves:
        states = curve.counts * (np.arange(len(STATES)) != NOT_SEEN)
        for total, votes in ((counts, states), (labels, np.array([*curve.labels.values()]).T)):
            if total.size:
                seconds = np.flatnonzero(votes[: max(0, duration_s - start_s)].any(axis=1))
                total[start_s + seconds, votes[seconds].argmax(axis=1)] += is_counted[start_s + seconds]
    return Curve(counts, dict(zip(names, labels.T, strict=True))).filled_to(size * is_counted)
