"""Finds the sustained falls below a lesson's own usual level."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classtide.core.curve import Curve
from classtide.core.frame import Floats
from classtide.core.timeline import Caption, Dip

USUAL_PERCENTILE = 67  # not the median, so that a lesson that is half lost still shows it
MIN_DIP_S = 8
MAX_RESPITE_S, MAX_APART_S = 3, 15
LEAST_FALL, MOST_FALL = 0.15, 0.5
EDGE_DEPTH = 0.6
LEAD_IN_S = 15  # what loses a class is said before it shows


def usual_engagement(curve: Curve) -> float | None:
    engagement = _trusted_engagement(curve)
    return (
        None
        if np.isnan(engagement).all()
        else round(float(np.nanpercentile(engagement, USUAL_PERCENTILE)), 4)
    )


def find_dips(curve: Curve) -> list[Dip]:
    """Return the dips, the worst first."""
    if (usual := usual_engagement(curve)) is None:
        return []
    judged = curve.judged
    fall = np.nan_to_num(usual - _trusted_engagement(curve))
    # A small class swings more by chance, so it must fall further.
    needed = np.clip(0.8 / np.sqrt(np.maximum(judged, 1)), LEAST_FALL, MOST_FALL)
    low = fall >= needed - 1e-9

    # In a long lesson, falls that come within seconds of each other are one event to its reader.
    apart_s = min(len(fall) / 300, MAX_APART_S)
    spans: list[tuple[int, int]] = []
    for start, end in _stretches(low):
        # A dip lasts while it is near its depth, so that a few stray learners do not stretch it.
        depth = np.median(fall[start:end][low[start:end]])
        deep = start + np.flatnonzero(fall[start:end] >= EDGE_DEPTH * depth)
        start, end = int(deep[0]), int(deep[-1]) + 1
        if end - start >= MIN_DIP_S and low[start:end].sum() >= MIN_DIP_S * 0.75:
            joins = spans and start - spans[-1][1] <= apart_s
            spans.append((spans.pop()[0] if joins else start, end))
    dips = [_describe(curve, start, end, float(fall[start:end] @ judged[start:end])) for start, end in spans]
    return sorted(dips, key=lambda dip: -dip.lost_learner_s)


def with_captions(dips: Sequence[Dip], captions: Sequence[Caption]) -> list[Dip]:
    return [
        replace(
            dip, said=[c for c in captions if c.end_s > dip.start_s - LEAD_IN_S and c.start_s < dip.end_s]
        )
        for dip in dips
    ]


def _trusted_engagement(curve: Curve) -> Floats:
    """Engagement, but NaN while only a few of those who usually count do."""
    judged = curve.judged
    typical = np.median(judged[judged > 0]) if judged.any() else 0
    return np.where(judged >= typical / 5, curve.engagement, np.nan)


def _stretches(low: Floats) -> list[tuple[int, int]]:
    seconds = np.flatnonzero(low)
    groups = np.split(seconds, np.flatnonzero(np.diff(seconds) > MAX_RESPITE_S + 1) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups if len(group)]


def _describe(curve: Curve, start_s: int, end_s: int, lost_learner_s: float) -> Dip:
    during = slice(start_s, end_s)
    # The cause is what rose most, not what there is most of.
    rises = {
        cause: (count[during].any(), count[during].mean() - np.median(count))
        for cause, count in curve.lapses.items()
    }
    return Dip(
        start_s,
        end_s,
        engagement=round(curve.engagement_over(during) or 0.0, 4),
        coverage=round(curve.coverage_over(during), 4),
        cause=max(rises, key=rises.__getitem__),
        lost_learner_s=round(lost_learner_s, 1),
    )
