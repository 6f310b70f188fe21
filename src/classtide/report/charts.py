"""The geometry of the charts. Across is seconds, and down is 100 at a share of 0 to 0 at a share of 1."""

import math

import numpy as np

from classtide.core.frame import Floats
from classtide.core.states import JUDGED, STATES, State
from classtide.core.timeline import Curve, Learner

MAX_POINTS = 400
TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400)
MAX_TICKS = 8


def engagement_paths(curve: Curve, max_points: int = MAX_POINTS) -> tuple[str, str]:
    return _paths(curve.count(State.ENGAGED), curve.count(*JUDGED), max_points)


def coverage_paths(curve: Curve) -> tuple[str, str]:
    present = curve.count(*STATES)
    return _paths(present - curve.count(State.NOT_SEEN), np.maximum(present, 1), MAX_POINTS)


def seconds_a_point(duration_s: int, max_points: int = MAX_POINTS) -> int:
    return max(1, math.ceil(duration_s / max_points))


def ticks_s(duration_s: int) -> range:
    return range(0, duration_s + 1, next(step for step in TICK_STEPS_S if duration_s / step <= MAX_TICKS))


def strip_paths(learner: Learner) -> dict[State, str]:
    """One path of level strokes for each state, which stays light however many runs there are."""
    strokes: dict[State, list[str]] = {}
    pen_s = dict.fromkeys(STATES, 0)
    for start_s, end_s, state in learner.runs:
        strokes.setdefault(state, ["M0 0"]).append(f"m{start_s - pen_s[state]} 0h{end_s - start_s}")
        pen_s[state] = end_s
    return {state: "".join(parts) for state, parts in strokes.items()}


def _paths(part: Floats, whole: Floats, max_points: int) -> tuple[str, str]:
    """Return the line and the area of part over whole, broken wherever whole is zero."""
    if not len(whole):
        return "", ""
    edges = np.append(np.arange(0, len(whole), seconds_a_point(len(whole), max_points)), len(whole))
    part, whole = np.add.reduceat(part, edges[:-1]), np.add.reduceat(whole, edges[:-1])
    known = np.flatnonzero(whole)
    line, area = [], []
    for piece in filter(len, np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)):
        left, right = edges[piece[0]], edges[piece[-1] + 1]
        xs = [left, *(edges[piece] + edges[piece + 1]) / 2, right]
        ys = np.pad(100 - 100 * part[piece] / whole[piece], 1, "edge")
        points = " ".join(f"{x:g},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        line.append(f"M{points}")
        area.append(f"M{left},100 {points} {right},100Z")
    return "".join(line), "".join(area)
