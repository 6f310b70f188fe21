"""The results in plain words, for the page and the terminal alike."""

from collections import Counter
from collections.abc import Mapping

from classtide.core.prediction import Model
from classtide.core.reading import Reading
from classtide.core.states import STATES, State
from classtide.core.timeline import Dip, Timeline
from classtide.core.words import clock, counted, length, percent


def summarise(timeline: Timeline) -> list[str]:
    if not timeline.curve.seen.any():
        return [f"Nobody was seen in {length(timeline.duration_s)} of video."]
    alone = timeline.class_size == 1
    if timeline.engagement is None:
        return ["Everyone who was seen was looking down, which counts neither for nor against."]
    sentences = [
        f"The {'learner' if alone else 'class'} was engaged {percent(timeline.engagement)} of the time, "
        f"with {'their face' if alone else 'faces'} in view {percent(timeline.coverage)} of the time."
    ]
    if timeline.model.engaged:
        sentences[0] = f"By the model {timeline.model.name}, t{sentences[0][1:]}"
    if not timeline.dips:
        return [*sentences, "There was no sustained dip."]
    worst, count = timeline.dips[0], len(timeline.dips)
    opening = "once," if count == 1 else f"{count} times. The worst dip was"
    return [
        *sentences,
        f"Engagement dipped {opening} from {clock(worst.start_s)} to {clock(worst.end_s)}, "
        f"when it fell to {percent(worst.engagement)} from a usual {percent(timeline.usual_engagement)}, "
        f"{cause(worst, timeline.model)}.",
    ]


def summarise_with_notes(timeline: Timeline) -> list[str]:
    return [*summarise(timeline), *(f"Note: {note.text}" for note in timeline.notes)]


def cause(dip: Dip, model: Model) -> str:
    if model.engaged:
        return f"mainly from the label “{dip.cause}”"
    return "mainly from drowsiness" if dip.cause == State.DROWSY else f"mainly from {State(dip.cause).words}"


def summarise_photos(photos: Mapping[str, Reading]) -> list[str]:
    counts = sum((reading.counts for reading in photos.values()), Counter[State]())
    found = f"{counted(counts.total(), 'face')} in {counted(len(photos), 'photo')}"
    states = ", ".join(f"{counts[state]:,} {state.words}" for state in STATES if counts[state])
    sentences = [f"{found}: {states}." if states else f"{found}."]
    faces = (face for reading in photos.values() for face in reading.learners)
    if labels := Counter(face.prediction.label for face in faces if face.prediction):
        sentences.append(
            f"The model says: {', '.join(f'{n:,} {label}' for label, n in labels.most_common())}."
        )
    if states and (empty := sum(not reading.learners for reading in photos.values())):
        sentences.append(f"No face was found in {counted(empty, 'photo')}.")
    return sentences
