"""What a reader should know before trusting a recording's figures."""

from collections.abc import Iterator, Sequence

import numpy as np

from classtide.analysis.options import VerdictOptions
from classtide.core.layout import View
from classtide.core.timeline import MEASURES, Note, Timeline
from classtide.core.verdict import Basis, Reason
from classtide.core.words import clock, counted, listed, percent
from classtide.faces.options import LandmarkOptions

LOW_COVERAGE = 0.5
TEAMS_TILES, PAGE_TILES = 4, (25, 49)
MOST_NAMED = 6
WHY = {
    Reason.STAGE: "on the stage",
    Reason.LONE_THUMBNAIL: "the only thumbnail beside the shared screen",
    Reason.SPEAKING: "marked as speaking most of the time",
    Reason.NUMBER: "by number",
    Reason.REGION: "by region",
}


def write_notes(timeline: Timeline, pictures: int, in_profile: int) -> list[Note]:
    """`pictures` is the number of faces that never moved, and `in_profile` of those left unjudged."""
    notes = [*_on_who_was_seen(timeline), *_on_class_size(timeline), *on_left_out(timeline)]
    widths = [measures[:, MEASURES.index("w")] for measures in timeline.measures.values()]
    typical = [np.nanmedian(own) for own in widths if not np.isnan(own).all()]
    if small := sum(width < LandmarkOptions.min_eye_face_px for width in typical):
        text = f"The eyes of {counted(int(small), 'learner')} are too small to judge"
        notes.append(Note("small_faces", f"{text}, so drowsiness may be missed. A larger recording helps."))
    if (changes := len(timeline.layout_changes_s)) and timeline.learners:
        text = f"The layout changed {('once', 'twice')[changes - 1] if changes < 3 else f'{changes} times'}."
        notes.append(Note("layout_changed", f"{text} A learner who was moved goes on under a new number."))
    if in_profile:
        text = f"Not counted as seen: {counted(in_profile, 'learner')} in profile for most of the time."
        notes.append(Note("side_screen", f"{text} Their screen may be on that side."))
    if pictures:
        text = f"Not counted as seen: {counted(pictures, 'face')} that did not move, such as a profile photo."
        notes.append(Note("still_pictures", text))
    return notes


def on_coverage(timeline: Timeline) -> Iterator[Note]:
    if timeline.describes_class and timeline.coverage < LOW_COVERAGE:
        text = f"Learners were seen only {percent(timeline.coverage)} of the time"
        yield Note("low_coverage", f"{text}, and those who were not may have differed.")


def _on_who_was_seen(timeline: Timeline) -> Iterator[Note]:
    seen, is_counted = timeline.curve.seen, ~timeline.seconds_on(Basis.SKIPPED)
    if timeline.describes_class:
        yield from on_coverage(timeline)
        return
    if timeline.seconds_in(View.SPEAKER).sum() > is_counted.sum() / 2:
        yield Note(
            "speaker_view", "This is speaker view, which follows whoever is talking and not the class."
        )
    if not timeline.learners:
        yield Note("no_faces", "No learner's face was found.")
    elif np.median(seen[is_counted]) < VerdictOptions.min_seen:
        yield Note("few_faces", "Too few learners were seen to conclude anything about a class.")


def _on_class_size(timeline: Timeline) -> Iterator[Note]:
    size, remedy = timeline.settings.class_size, "Give the class's size with --class-size."
    tiles = max((len(span.tiles) for span in timeline.layouts if span.view is View.GALLERY), default=0)
    if size and size < timeline.class_size:
        text = f"The picture shows up to {timeline.class_size} learners, more than the {size} given"
        yield Note("class_size", f"{text}, so the larger number is used.")
    if size:
        return
    if tiles == TEAMS_TILES:
        text = "There are four tiles, which is all that Teams records, so the class may be far larger."
        yield Note("class_size", f"{text} {remedy}")
    elif tiles in PAGE_TILES:
        text = f"There are {tiles} tiles, which is a full page in Zoom or Webex, so the class may be larger."
        yield Note("class_size", f"{text} {remedy}")
    elif timeline.seconds_in(View.ROOM).any() and not tiles:
        text = "No tiles could be told, so only faces were counted and the class's size is unknown."
        yield Note("class_size", f"{text} {remedy}")


def on_left_out(timeline: Timeline) -> Iterator[Note]:
    presenter, chosen = ([r for r in Reason if r.is_presenter is wanted] for wanted in (True, False))
    if who := _who(timeline, presenter):
        yield Note("presenter", f"Left out as the presenter: {who}. --include-presenter counts them.")
    if who := _who(timeline, chosen):
        yield Note("excluded", f"Left out as you asked: {who}.")
    spans = [
        (a, min(b, timeline.duration_s)) for a, b in timeline.settings.skipped if a < timeline.duration_s
    ]
    parts = [f"{clock(start_s)} to {clock(end_s)}" for start_s, end_s in spans]
    if timeline.settings.end_s == timeline.duration_s:
        parts.append(f"all after {clock(timeline.duration_s)}")
    if parts:
        yield Note("skipped", f"Not counted, as you asked: {listed(parts)}.")


def _who(timeline: Timeline, reasons: Sequence[Reason]) -> str:
    parts = []
    for reason in reasons:
        if numbers := [str(one.learner) for one in timeline.left_out if one.reason is reason]:
            named = numbers if len(numbers) <= MOST_NAMED else [*numbers[:3], f"{len(numbers) - 3} more"]
            parts.append(f"number{'s' * (len(numbers) > 1)} {listed(named)} ({WHY[reason]})")
    return "; ".join(parts)
