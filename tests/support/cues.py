"""Made-up cues, and what the classifier says of them."""

import math

from classtide.analysis.classifier import Classifier
from classtide.core.cues import Cues
from classtide.core.observation import Observation
from classtide.core.states import STATES
from tests.support.scenes import LETTERS

NAN = math.nan


def cues(yaw=0.0, pitch=0.0, eye=0.35, mouth=0.02, width=0.55, arch=NAN, gaze=NAN):
    return Cues(0, 0, 80, 80, 0, yaw, pitch, eye, mouth, width, NAN, arch, gaze)


def judged(*spells):
    """Judge (samples, cues) pairs at two samples a second, and return a letter for each that is kept."""
    classifier = Classifier()
    for frame, one in enumerate(one for count, one in spells for _ in range(count)):
        classifier.classify(Observation(frame / 2, 1, one))
    return "".join(LETTERS[STATES[code]] for code in classifier.with_hindsight(1).codes)
