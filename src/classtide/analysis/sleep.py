"""A spell of shut eyes, which goes on while the head sinks and stays down.

Whoever writes lowers eyes and head together, and goes on moving. A sleeper's eyes shut first.
"""

import math

from classtide.analysis.signs import Signs
from classtide.analysis.spell import Spell
from classtide.core.cues import Cues
from classtide.core.states import State


class Sleep(Spell):
    def __init__(self) -> None:
        super().__init__()
        self.is_proven = False
        self._has_bowed = False  # lids that look shut may then be lowered to a desk
        self._sunk_yaw_deg: float | None = None  # where the head pointed once it was down
        self._is_sinking, self._seen_s = False, 0.0

    def update_seen(self, time_s: float, cues: Cues, state: State, signs: Signs) -> None:
        options, pitch_deg = signs.options, signs.pitch_deg(cues)
        if not self.samples:
            self.is_proven, self._has_bowed, self._sunk_yaw_deg = False, False, None
        is_far_down, have_eyes_led = (
            pitch_deg <= options.down_pitch_deg,
            self.lasted(options.before_nod_s[0], 2),
        )
        if state is not State.LOOKING_DOWN:
            holds = state is State.ENGAGED and signs.are_eyes_shut(cues)
        elif is_far_down:
            holds = self._stays_down(cues.yaw_deg, signs) and not signs.are_eyes_open(cues)
        elif self._sunk_yaw_deg is not None or (have_eyes_led and not self._has_bowed):
            holds = self._stays_down(cues.yaw_deg, signs) and signs.are_eyes_shut(cues)
        else:
            is_fresh = not self.lasted(options.before_nod_s[1], 2)
            holds = self._has_bowed = bool(self.samples) and is_fresh and signs.are_eyes_shut(cues)
        self._is_sinking, self._seen_s = pitch_deg <= options.sinking_pitch_deg, time_s
        self._advance(time_s, holds, signs)

    def update_unseen(self, time_s: float, signs: Signs) -> None:
        """A head that sinks far enough hides its face."""
        is_hidden = self._is_sinking and time_s - self._seen_s <= signs.options.hidden_sleep_s
        self._advance(time_s, is_hidden and self._stays_down(math.nan, signs), signs)

    def _stays_down(self, yaw_deg: float, signs: Signs) -> bool:
        self._sunk_yaw_deg = yaw_deg if self._sunk_yaw_deg is None else self._sunk_yaw_deg
        has_turned = abs(yaw_deg - self._sunk_yaw_deg) >= signs.options.waking_turn_deg
        return self.lasted(signs.options.before_nod_s[0], 2) and not has_turned

    def _advance(self, time_s: float, holds: bool, signs: Signs) -> None:
        self.update(time_s, holds)
        options, has_sunk = signs.options, self._sunk_yaw_deg is not None
        has_lasted = self.lasted(options.nod_s if has_sunk else options.blink_s, options.min_samples)
        self.is_proven = holds and (self.is_proven or (has_lasted and (has_sunk or not self._has_bowed)))
