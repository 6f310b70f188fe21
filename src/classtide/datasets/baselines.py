"""What can be scored without looking at anyone's face."""

from typing import NamedTuple

import numpy as np

from classtide.core.frame import Floats
from classtide.datasets.likeness import nearest_by_background
from classtide.datasets.splits import deal
from classtide.datasets.survey import Survey

FOLDS = 5


class Baselines(NamedTuple):
    majority: float  # always giving the commonest label
    background: float  # giving the label of the item whose outer border is most alike
    tested: int

    @property
    def background_tells(self) -> bool:
        """Whether the background wins back a good part of what the majority gets wrong, and not by chance."""
        gain = self.background - self.majority
        return gain > max(
            0.3 * (1 - self.majority), 3 * (self.majority * (1 - self.majority) / self.tested) ** 0.5
        )


def baselines_on(data: Survey, known: Floats, tested: Floats) -> Baselines:
    """Learn from the entries in the mask `known`, and score on those in `tested`."""
    truth = data.targets[tested]
    majority = np.bincount(data.targets[known]).argmax()
    return Baselines(
        float(np.mean(truth == majority)), float(np.mean(truth == _guess(data, known, tested))), len(truth)
    )


def cross_validated_baselines(data: Survey, among: Floats) -> Baselines:
    """Score the entries in the mask `among` in folds: of subjects if there are several, or else at random."""
    targets = data.targets[among]
    by_subject = data.dataset.has_subjects and len(set(data.groups[among])) > 1
    groups = data.groups[among] if by_subject else np.arange(len(targets))
    folds = np.full(len(among), -1)
    folds[among] = deal(targets, groups, [1 / FOLDS] * FOLDS, np.random.default_rng(0))
    right = 0
    for fold in set(folds[among]):
        if (known := among & (folds != fold)).any():
            right += int(np.sum(_guess(data, known, folds == fold) == data.targets[folds == fold]))
    return Baselines(float(np.bincount(targets).max() / len(targets)), right / len(targets), len(targets))


def _guess(data: Survey, known: Floats, tested: Floats) -> Floats:
    return data.targets[known][nearest_by_background(data.thumbnails[tested], data.thumbnails[known])]
