"""Decides a learner's state from their cues.

A cue that is NaN fails every comparison, so it accuses nobody.
"""

from classtide.analysis.usual import Usual
from classtide.core.cues import Cues
from classtide.core.states import CODES, State

AWAY_YAW_DEG = 37.0
PROFILE_YAW_DEG = 58.0
UP_PITCH_DEG = 35.0
DOWN_PITCH_DEG = -20.0
AT_CAMERA_DEG = 15.0  # looking into the camera is never looking away, wherever the screen is
READING_PITCH_DEG = -15.0  # from here down, lowered lids may be on the desk

SHUT_SHARE = 0.55  # of the usual eye openness
TIGHTLY_SHUT = 0.11
SMILE_WIDENING = 1.1
GAPING, YAWNING = 0.5, 0.38

BLINK_S = 0.9
MIN_SHUT_SAMPLES = 3  # two may be two blinks
YAWN_S = 1.9
FROZEN_S = 6.0


def judge_photo(cues: Cues) -> State:
    """With no history there is no telling a blink from sleep, so shut eyes count."""
    usual = Usual()
    state = _direction(cues, usual)
    return State.DROWSY if state is State.ENGAGED and (_eyes_shut(cues, usual) or _gaping(cues)) else state


class Judge:
    """Judges one learner's samples in order, and corrects `codes` when hindsight tells more."""

    def __init__(self, usual: Usual) -> None:
        self.usual = usual
        self.codes = bytearray()
        self._shut, self._open_mouthed, self._still = _Spell(), _Spell(), _Spell()

    def interrupt(self) -> None:
        """The face was lost, so nothing has lasted."""
        for spell in (self._shut, self._open_mouthed, self._still):
            spell.samples = 0

    def add(self, time_s: float, cues: Cues, moved: bool) -> State:
        state = _direction(cues, self.usual)
        facing = state is State.ENGAGED
        if moved:
            self._still.samples = 0
        self._still.update(time_s, True)
        self._shut.update(time_s, facing and _eyes_shut(cues, self.usual))
        self._open_mouthed.update(
            time_s, facing and cues.mouth_opening >= YAWNING and not _smiling(cues, self.usual)
        )

        self.codes.append(CODES[state])
        if self._still.lasted(FROZEN_S, 2):
            return self._revise(self._still, State.NOT_SEEN)
        if self._shut.lasted(BLINK_S, MIN_SHUT_SAMPLES):
            return self._revise(self._shut, State.DROWSY)
        if self._open_mouthed.lasted(YAWN_S, MIN_SHUT_SAMPLES) or (
            self._open_mouthed.samples and _gaping(cues)
        ):
            return self._revise(self._open_mouthed, State.DROWSY)
        return state

    def _revise(self, spell: "_Spell", state: State) -> State:
        count = spell.samples - spell.revised
        self.codes[-count:] = bytes([CODES[state]]) * count
        spell.revised = spell.samples
        return state


class _Spell:
    """The latest samples for which something has held without a break."""

    def __init__(self) -> None:
        self.samples = self.revised = 0
        self._start_s = self._end_s = 0.0

    def update(self, time_s: float, holds: bool) -> None:
        if not self.samples:
            self._start_s, self.revised = time_s, 0
        self.samples = self.samples + 1 if holds else 0
        self._end_s = time_s

    def lasted(self, duration_s: float, samples: int) -> bool:
        return self.samples >= samples and self._end_s - self._start_s >= duration_s


def _direction(cues: Cues, usual: Usual) -> State:
    yaw_deg, pitch_deg = abs(cues.yaw_deg - usual.yaw_deg), cues.pitch_deg - usual.pitch_deg
    in_profile = abs(cues.yaw_deg) >= PROFILE_YAW_DEG and yaw_deg >= AWAY_YAW_DEG
    if pitch_deg <= DOWN_PITCH_DEG and not in_profile:
        return State.LOOKING_DOWN
    is_turned = yaw_deg >= AWAY_YAW_DEG and abs(cues.yaw_deg) > AT_CAMERA_DEG
    if is_turned or pitch_deg >= UP_PITCH_DEG:
        return State.LOOKING_AWAY
    if pitch_deg <= READING_PITCH_DEG and TIGHTLY_SHUT < cues.eye_openness < SHUT_SHARE * usual.eye_openness:
        return State.LOOKING_DOWN
    return State.ENGAGED


def _eyes_shut(cues: Cues, usual: Usual) -> bool:
    return cues.eye_openness < (TIGHTLY_SHUT if _smiling(cues, usual) else SHUT_SHARE * usual.eye_openness)


def _smiling(cues: Cues, usual: Usual) -> bool:
    return cues.mouth_width > SMILE_WIDENING * usual.mouth_width


def _gaping(cues: Cues) -> bool:
    """Wider open than speech gets."""
    return cues.mouth_opening >= GAPING
