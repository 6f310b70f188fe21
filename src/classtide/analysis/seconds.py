"""Turns one learner's judged samples into one state for each second."""

import math
from collections.abc import Sequence

import numpy as np

from classtide.analysis.judge import FROZEN_S
from classtide.core.cues import Cues
from classtide.core.frame import Floats
from classtide.core.learner import Run
from classtide.core.runs import state_runs
from classtide.core.states import CODES, STATES, State
from classtide.core.timeline import MEASURES

_NOT_SEEN = CODES[State.NOT_SEEN]
_COLUMNS = [Cues._fields.index(name) for name in MEASURES]
# The state with the most samples takes the second, and a tie gives the benefit of the doubt.
_TIE_BREAK = {State.ENGAGED: 0.3, State.LOOKING_DOWN: 0.2, State.LOOKING_AWAY: 0.1}


class Seconds:
    def __init__(self, frame_times_s: Floats, duration_s: int, rate_fps: float) -> None:
        self._duration_s = duration_s
        self._second_of_frame = frame_times_s.astype(int)
        # A second without a frame still shows the last one, until that counts as frozen.
        seconds = np.arange(duration_s)
        latest = self._second_of_frame[np.searchsorted(self._second_of_frame, seconds, "right") - 1]
        held = (latest <= seconds) & (seconds - latest < max(FROZEN_S, 1 / rate_fps + 1))
        self._shown = np.where(held, latest, seconds)

    def summarise(
        self, frames: Floats, codes: Floats, cues: Floats, spans: Sequence[tuple[float, float]]
    ) -> tuple[list[Run], Floats]:
        """Return the runs within `spans`, and the measures for each of their seconds."""
        sample_seconds = self._second_of_frame[frames]
        votes = np.zeros((self._duration_s, len(STATES)))
        np.add.at(votes, (sample_seconds, codes), 1)
        votes[:, CODES[State.DROWSY]] *= 1000  # it has already passed a test of length
        votes[:, _NOT_SEEN] = 0
        votes += (votes > 0) * [_TIE_BREAK.get(state, 0) for state in STATES]
        chosen = np.where(votes.any(axis=1), votes.argmax(axis=1), _NOT_SEEN)

        measures = np.full((self._duration_s, len(MEASURES)), np.nan, np.float32)
        agreeing = (codes == chosen[sample_seconds]) & (codes != _NOT_SEEN)
        measures[sample_seconds[agreeing]] = cues[agreeing][:, _COLUMNS]

        present = np.zeros(self._duration_s, bool)
        for start_s, end_s in spans:
            present[math.floor(start_s) : math.floor(min(end_s, self._duration_s))] = True
        return state_runs(np.flatnonzero(present), chosen[self._shown][present]), measures[self._shown][
            present
        ]
