"""What is usual for one learner, within bounds that a lapse cannot cross."""

from typing import NamedTuple

import numpy as np

from classtide.core.cues import Cues
from classtide.core.frame import Floats

MIN_SAMPLES = 5
MIN_YAW_SAMPLES = 16  # a turn of a few seconds is a glance, not the way to the screen
# Samples outside these ranges are lapses and teach nothing.
YAW_RANGE_DEG, PITCH_RANGE_DEG = (-42.0, 42.0), (-24.0, 32.0)
FRONTAL_DEG, SWEEP_DEG = 10.0, 25.0
LEAST_OPEN = 0.17
YAW_BOUNDS_DEG, PITCH_BOUNDS_DEG = (-30.0, 30.0), (-12.0, 12.0)
EYE_BOUNDS, MOUTH_WIDTH_BOUNDS = (0.22, 0.36), (0.48, 0.72)


class Usual(NamedTuple):
    """The defaults judge a photo, and a learner who has only just appeared."""

    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    eye_openness: float = 0.29
    mouth_width: float = 0.56


def learn_usual(samples: Floats) -> Usual:
    """Learn from rows of cues."""
    cues = dict(zip(Cues._fields, samples.T, strict=True))
    default, eyes = Usual(), cues["eye_openness"]
    return Usual(
        _way_to_screen(cues["yaw_deg"]) if len(samples) >= MIN_YAW_SAMPLES else 0.0,
        _most_frontal(cues["pitch_deg"], PITCH_RANGE_DEG, PITCH_BOUNDS_DEG),
        _typical(eyes[eyes >= LEAST_OPEN], 80, EYE_BOUNDS, default.eye_openness),
        _typical(cues["mouth_width"], 30, MOUTH_WIDTH_BOUNDS, default.mouth_width),
    )


def _way_to_screen(yaws_deg: Floats) -> float:
    """Whoever seldom faces the camera has it to one side, and the screen is where they mostly look."""
    kept = yaws_deg[abs(yaws_deg) <= YAW_RANGE_DEG[1]]
    sweep = max((yaws_deg[abs(yaws_deg - side_deg) <= SWEEP_DEG] for side_deg in YAW_BOUNDS_DEG), key=len)
    is_aside = (abs(kept) <= FRONTAL_DEG).sum() < len(kept) / 6 and len(sweep) >= len(yaws_deg) / 4
    if is_aside and abs(middle_deg := np.median(sweep)) <= YAW_RANGE_DEG[1]:
        return float(np.clip(middle_deg, *YAW_BOUNDS_DEG))
    return _most_frontal(yaws_deg, YAW_RANGE_DEG, YAW_BOUNDS_DEG)


def _most_frontal(angles: Floats, plausible: tuple[float, float], bounds: tuple[float, float]) -> float:
    """The angle nearest to straight ahead in the middle half of the samples.

    Whoever faces the camera a quarter of the time has the screen there, however long they look elsewhere.
    """
    kept = angles[(angles >= plausible[0]) & (angles <= plausible[1])]
    if len(kept) < max(MIN_SAMPLES, len(angles) / 4):
        return 0.0
    return float(np.clip(np.clip(0, *np.percentile(kept, [25, 75])), *bounds))


def _typical(values: Floats, percentile: int, bounds: tuple[float, float], default: float) -> float:
    kept = values[~np.isnan(values)]
    return float(np.clip(np.percentile(kept, percentile), *bounds)) if len(kept) >= MIN_SAMPLES else default
