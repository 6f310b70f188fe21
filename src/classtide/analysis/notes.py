"""Says when a recording cannot carry the conclusions that its figures suggest."""

import numpy as np

from classtide.core.states import State
from classtide.core.timeline import MEASURES, Note, Timeline
from classtide.core.words import counted, percent
from classtide.faces.eyes import MIN_FACE_PX

FEW_FACES = 3
LOW_COVERAGE = 0.5
DOMINANT_SIZE = 1.9  # times the next largest face


def write_notes(timeline: Timeline, pictures: int) -> list[Note]:
    """`pictures` is the number of faces that never moved."""
    notes = []
    seen = timeline.curve.seen
    if not timeline.learners:
        notes.append(Note("no_faces", "No learner's face was found: too few faces to conclude anything."))
    elif _looks_like_speaker_view(timeline):
        text = "This looks like speaker view, so the figures follow whoever was talking and not the class."
        notes.append(Note("speaker_view", f"{text} Record in gallery view if you can."))
    if timeline.learners and np.median(seen) < FEW_FACES:
        shown = (
            "one face at a time, as a single webcam or speaker view does"
            if seen.max() == 1
            else "few learners"
        )
        text = f"This recording shows {shown}. That is too few faces to conclude anything about a class"
        notes.append(Note("few_faces", f"{text}: the figures describe only those who were seen."))
    elif timeline.learners and timeline.coverage < LOW_COVERAGE:
        text = f"Learners were seen only {percent(timeline.coverage)} of the time"
        notes.append(Note("low_coverage", f"{text}, and those who were not may have differed."))

    widths = [np.nanmedian(measures[:, MEASURES.index("w")]) for measures in timeline.measures.values()]
    if small := sum(width < MIN_FACE_PX for width in widths):
        text = f"The eyes of {counted(int(small), 'learner')} are too small to judge"
        notes.append(Note("small_faces", f"{text}, so drowsiness may be missed. A larger recording helps."))
    if changes := len(timeline.layout_changes_s):
        text = f"The layout changed {'once' if changes == 1 else f'{changes} times'}."
        notes.append(Note("layout_changed", f"{text} A learner who was moved goes on under a new number."))
    if pictures:
        text = f"Left out: {counted(pictures, 'face')} that did not move, such as a profile photo or a slide."
        notes.append(Note("still_pictures", text))
    return notes


def _looks_like_speaker_view(timeline: Timeline) -> bool:
    """One face dwarfs the others most of the time, or a lone face keeps being replaced."""
    largest, second = np.zeros((2, timeline.duration_s))
    owner = np.zeros(timeline.duration_s, int)
    for learner in timeline.learners:
        for start_s, end_s, state in learner.runs:
            if learner.seat and state is not State.NOT_SEEN:
                during, size = slice(start_s, end_s), learner.seat.h
                second[during] = np.maximum(second[during], np.minimum(largest[during], size))
                owner[during][largest[during] < size] = learner.id
                largest[during] = np.maximum(largest[during], size)
    dominant = (largest > 0.14) & (largest >= DOMINANT_SIZE * second)
    if dominant.sum() < 0.6 * np.count_nonzero(largest):
        return False
    handovers = np.count_nonzero(np.diff(owner[dominant]))
    return bool(handovers >= 2 or (second[dominant] > 0).mean() > 0.5)
