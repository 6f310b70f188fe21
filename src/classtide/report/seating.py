"""The diagrams that show where each number was in the picture."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from classtide.core.box import Box
from classtide.core.layout import LayoutSpan, View
from classtide.core.timeline import Timeline

MAIN_DIAGRAMS = 6


class Badge(NamedTuple):
    number: int
    centre: complex  # in pixels
    kind: str  # seen, unseen or left-out


class Diagram(NamedTuple):
    span: LayoutSpan  # the longest of those with these numbers
    badges: list[Badge]
    radius: float
    is_brief: bool = False  # beyond the main ones, and so folded away


def diagrams(timeline: Timeline) -> list[Diagram]:
    """One for each of the main layouts, and as many more as it takes to show every learner's number."""
    spans = _seatings(timeline)
    found: dict[tuple[View, tuple[int, ...]], Diagram] = {}
    lengths_s: Counter[tuple[View, tuple[int, ...]]] = Counter()
    for span in sorted(spans, key=lambda span: span.start_s - span.end_s)[: 10 * MAIN_DIAGRAMS]:
        if (diagram := _diagram(timeline, span, (span.start_s + span.end_s) // 2)).badges:
            seating = span.view, tuple(badge.number for badge in diagram.badges)
            found.setdefault(seating, diagram)
            lengths_s[seating] += span.end_s - span.start_s
    chosen = [found[seating] for seating, _ in lengths_s.most_common(MAIN_DIAGRAMS)]

    shown = {badge.number for diagram in chosen for badge in diagram.badges}
    for learner in timeline.learners:
        if spans and learner.seat and learner.runs and learner.id not in shown:
            run = max(learner.runs, key=lambda run: run.end_s - run.start_s)
            at_s = (run.start_s + run.end_s) // 2
            span = spans[max(0, bisect_right(spans, at_s, key=lambda span: span.start_s) - 1)]
            chosen.append(_diagram(timeline, span, at_s)._replace(is_brief=len(chosen) >= MAIN_DIAGRAMS))
            shown |= {badge.number for badge in chosen[-1].badges}
    return sorted(chosen, key=lambda one: one.span.start_s)


def _seatings(timeline: Timeline) -> list[LayoutSpan]:
    """The layouts, cut wherever their tiles changed hands."""
    pieces = []
    for span in timeline.layouts or [LayoutSpan(0, timeline.duration_s, View.NONE, (), None)]:
        cuts_s = [at_s for at_s in timeline.layout_changes_s if span.start_s < at_s < span.end_s]
        pieces += [
            replace(span, start_s=a, end_s=b) for a, b in pairwise([span.start_s, *cuts_s, span.end_s])
        ]
    return pieces


def _diagram(timeline: Timeline, span: LayoutSpan, at_s: int) -> Diagram:
    widest = max(timeline.source.width, timeline.source.height) * 0.042
    return Diagram(
        span, _badges(timeline, span, at_s), min([widest, *(0.42 * tile.h for tile in span.tiles)])
    )


def _badges(timeline: Timeline, span: LayoutSpan, at_s: int) -> list[Badge]:
    source = timeline.source
    seats = [
        (one.id, one.seat, "seen" if len(one.counts) > 1 or "not_seen" not in one.counts else "unseen")
        for one in timeline.learners
        if one.seat and any(run.start_s <= at_s < run.end_s for run in one.runs)
    ]
    seats += [
        (one.learner, one.seat, "left-out")
        for one in timeline.left_out
        if any(a <= at_s < b for a, b in one.spans)
    ]
    centres = [
        complex(seat.centre.real * source.width, seat.centre.imag * source.height) for _, seat, _ in seats
    ]
    tiles = [_tile_at(span, centre) for centre in centres]
    in_tile = Counter(tiles)
    return [
        Badge(number, tile.centre if tile and in_tile[tile] == 1 else centre, kind)
        for (number, _, kind), centre, tile in zip(seats, centres, tiles, strict=True)
    ]


def _tile_at(span: LayoutSpan, point: complex) -> Box | None:
    index = span.layout.tile_at(point)
    return None if index is None else span.tiles[index]
