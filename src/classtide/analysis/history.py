"""Everything that was seen in one place."""

from array import array

import numpy as np

from classtide.analysis.judge import Judge
from classtide.analysis.usual import MIN_SAMPLES, Usual, learn_usual
from classtide.core.cues import Cues
from classtide.core.frame import Floats
from classtide.core.states import State


class History:
    def __init__(self) -> None:
        self._frames = array("I")  # the number of each sample's frame
        self._moved = bytearray()
        self._cues = array("f")
        self._judge = Judge(Usual())
        self._relearn_at = MIN_SAMPLES

    def add(self, frame: int, time_s: float, cues: Cues, moved: bool) -> State:
        """Record a sample, and return its state as far as it can be known now."""
        if self._frames and self._frames[-1] != frame - 1:
            self._judge.interrupt()
        self._frames.append(frame)
        self._moved.append(moved)
        self._cues.extend(cues)
        if len(self._frames) >= self._relearn_at:
            self._judge.usual = learn_usual(self.cues)
            self._relearn_at = len(self._frames) * 5 // 4 + 3  # ever more rarely, to keep the cost linear
        return self._judge.add(time_s, cues, moved)

    @property
    def frames(self) -> Floats:
        return np.array(self._frames)

    @property
    def cues(self) -> Floats:
        return np.array(self._cues).reshape(-1, len(Cues._fields))

    def judge_with_hindsight(self, frame_times_s: Floats) -> Floats:
        """Return each sample's state code, judged against what the whole lesson shows to be usual."""
        cues, frames = self.cues, self.frames
        judge = Judge(learn_usual(cues))
        follows = np.diff(frames, prepend=frames[0]) == 1
        for time_s, row, moved, unbroken in zip(
            frame_times_s[frames].tolist(), cues, self._moved, follows, strict=True
        ):
            if not unbroken:
                judge.interrupt()
            judge.add(time_s, Cues(*row.tolist()), bool(moved))
        return np.array(judge.codes)
