"""What one sample's cues show, against a learner's baseline.

A cue that is NaN fails every comparison, so it accuses nobody.
"""

import math
from typing import NamedTuple

from classtide.analysis.baseline import Baseline
from classtide.analysis.options import StateOptions
from classtide.core.cues import Cues
from classtide.core.states import State


class Signs(NamedTuple):
    baseline: Baseline
    options: StateOptions

    def direction(self, cues: Cues) -> State:
        """The state that the head gives, unless the eyes have stayed on the screen."""
        options, pitch_deg = self.options, self.pitch_deg(cues)
        is_turned = abs(cues.yaw_deg - self.baseline.yaw_deg) >= options.away_yaw_deg
        is_in_profile = is_turned and abs(cues.yaw_deg) >= options.profile_yaw_deg
        is_far_turned = is_turned and abs(cues.yaw_deg) >= options.far_turned_deg
        down_deg = options.turned_down_pitch_deg if is_far_turned else options.down_pitch_deg
        if pitch_deg <= down_deg and not is_in_profile:
            return State.LOOKING_DOWN
        looks_back = abs(cues.gaze_deg - self.baseline.gaze_deg) < options.on_screen_deg
        if is_turned and not looks_back and abs(cues.yaw_deg) > options.at_camera_deg:
            return State.LOOKING_AWAY
        if pitch_deg >= options.up_pitch_deg:
            return State.LOOKING_AWAY
        return State.LOOKING_DOWN if self._is_reading(cues, pitch_deg) else State.ENGAGED

    def pitch_deg(self, cues: Cues) -> float:
        own = cues.rough_pitch_deg if math.isnan(cues.pitch_deg) else cues.pitch_deg
        return own - self.baseline.pitch_deg

    def eyes_aside(self, cues: Cues) -> int:
        """1 or -1 if the eyes themselves look past that side of the screen, and otherwise 0."""
        options, baseline = self.options, self.baseline
        side = 1 if cues.gaze_deg > baseline.gaze_deg else -1
        gaze_deg = side * (cues.gaze_deg - baseline.gaze_deg)
        in_head_deg = gaze_deg - side * (cues.yaw_deg - baseline.yaw_deg)
        edge_deg = max(options.aside_gaze_deg, options.beyond_sweep * baseline.sweep_deg)
        return side * (
            gaze_deg >= edge_deg
            and in_head_deg >= options.aside_eyes_deg
            and abs(cues.yaw_deg) <= options.frontal_yaw_deg
            and abs(cues.gaze_deg) > options.at_camera_deg
        )

    def are_eyes_shut(self, cues: Cues) -> bool:
        """Narrow eyes and shut ones can be equally low, but only an open upper lid is arched."""
        options, baseline = self.options, self.baseline
        is_smiling = self._is_smiling(cues)
        if is_smiling and cues.mouth_opening >= options.laughing:
            return False
        is_low = cues.eye_openness < options.shut_share * baseline.eye_openness
        is_flat = not cues.lid_arch >= options.flat_share * baseline.lid_arch
        return cues.eye_openness < options.tightly_shut or (is_low and is_flat and not is_smiling)

    def are_eyes_open(self, cues: Cues) -> bool:
        options, baseline = self.options, self.baseline
        is_arched = not cues.lid_arch < options.flat_share * baseline.lid_arch
        return cues.eye_openness >= options.lowered_share * baseline.eye_openness and is_arched

    def is_open_mouthed(self, cues: Cues) -> bool:
        return cues.mouth_opening >= self.options.yawning and not self._is_smiling(cues)

    def _is_reading(self, cues: Cues, pitch_deg: float) -> bool:
        """The lower the head, the less the lids need be lowered. Seen from above, lowered lids look shut."""
        options, share = self.options, cues.eye_openness / self.baseline.eye_openness
        if self.are_eyes_shut(cues):
            return pitch_deg <= options.shut_pitch_deg
        if share >= options.open_share:
            return False
        are_lids_low = share < options.lowered_share and not self._is_smiling(cues)
        return pitch_deg <= (options.reading_pitch_deg if are_lids_low else options.bowed_pitch_deg)

    def _is_smiling(self, cues: Cues) -> bool:
        widening = self.options.smile_widening + self.options.jaw_widening * cues.mouth_opening
        return cues.mouth_width > widening * self.baseline.mouth_width
