"""Draws from a timeline's seconds only the conclusions that they support, live or recorded."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from classtide.analysis.dips import find_falls
from classtide.analysis.events import find_events
from classtide.analysis.options import DipOptions, VerdictOptions
from classtide.core.frame import Floats
from classtide.core.layout import View
from classtide.core.runs import mask_of, smoothed, stretches_of
from classtide.core.timeline import Timeline
from classtide.core.verdict import Basis, BasisSpan

BASES = tuple(Basis)


def conclude(
    timeline: Timeline, known: Mapping[Basis, Floats] = {}, options: VerdictOptions = VerdictOptions()
) -> Timeline:
    """Fill in the basis, the events, the dips and the trend. `known` has the bases that are settled."""
    curve = timeline.curve
    codes = _bases(timeline, options)
    for basis, seconds in known.items():
        codes[seconds] = BASES.index(basis)
    is_class, is_sample, is_few, *_, is_skipped = (codes == code for code in range(len(BASES)))

    events = find_events(curve, options)
    is_scored = ~mask_of(events, timeline.duration_s)
    class_s = (is_class & is_scored & (curve.judged > 0)).sum()
    # An event takes time from the class, and is still something that the recording shows of it.
    shown_s = (is_class | ~is_scored).sum()
    needed_s = max(options.min_class_s, min(options.class_share * (~is_skipped).sum(), options.ample_class_s))
    describes_class = bool(shown_s >= needed_s and class_s >= DipOptions.min_s)

    falls = find_falls(curve, is_scored & (is_class | is_sample | (is_few & (not describes_class))))
    spans = [
        BasisSpan(start, end, BASES[code])
        for start, end, code, _ in stretches_of(np.arange(len(codes)), codes)
    ]
    return replace(
        timeline,
        basis=spans,
        describes_class=describes_class,
        events=events,
        dips=falls.dips,
        usual_engagement=falls.usual,
        trend=falls.trend if describes_class or timeline.totals else None,
    )


def _bases(timeline: Timeline, options: VerdictOptions) -> Floats:
    curve, duration_s = timeline.curve, timeline.duration_s
    seen, tiles = smoothed(curve.seen, 7), curve.in_picture
    is_enough = (seen >= options.min_seen) & (
        seen >= options.min_coverage * smoothed(curve.present, 7) - 1e-9
    )

    in_gallery = timeline.seconds_in(View.GALLERY)
    size = timeline.settings.class_size or (tiles[in_gallery].max() if in_gallery.any() else np.inf)
    is_sample = timeline.seconds_in(View.SHARE, View.SPEAKER) & (tiles < options.whole_class_share * size)
    codes = np.full(duration_s, BASES.index(Basis.TOO_FEW))
    codes[is_enough & ~is_sample] = BASES.index(Basis.CLASS)
    codes[is_sample & (seen >= 2)] = BASES.index(Basis.SAMPLE)
    return codes
