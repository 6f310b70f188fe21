"""From a value for each second to runs of one value. A code below zero stands for none."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from classtide.core.frame import Floats
from classtide.core.learner import Run
from classtide.core.prediction import LabelRun
from classtide.core.states import STATES


def state_runs(seconds: Floats, codes: Floats) -> list[Run]:
    return [Run(start_s, end_s, STATES[code]) for start_s, end_s, code, _ in _stretches(seconds, codes)]


def label_runs(
    seconds: Floats, codes: Floats, probabilities: Floats, labels: Sequence[str]
) -> list[LabelRun]:
    return [
        LabelRun(
            start_s, end_s, labels[code], probabilities[rows].mean(axis=0, dtype=float).round(3).tolist()
        )
        for start_s, end_s, code, rows in _stretches(seconds, codes)
    ]


def _stretches(seconds: Floats, codes: Floats) -> list[tuple[int, int, int, slice]]:
    breaks = np.flatnonzero((np.diff(codes) != 0) | (np.diff(seconds) != 1)) + 1
    return [
        (int(seconds[first]), int(seconds[end - 1]) + 1, int(codes[first]), slice(first, end))
        for first, end in pairwise([0, *breaks.tolist(), len(codes)])
        if end > first and codes[first] >= 0
    ]
