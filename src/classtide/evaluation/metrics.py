"""Scores, with intervals from resampling whole subjects, since one person's items are not independent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classtide.core.frame import Floats

RESAMPLES = 1000
BINS = 10


def score(
    truth: Floats, probabilities: Floats, groups: Floats, labels: Sequence[str], ordered: bool = False
) -> dict[str, Any]:
    """`groups` says which subject, or other independent unit, each item is from."""
    guesses, classes = probabilities.argmax(axis=1), len(labels)
    units = np.unique(groups, return_inverse=True)[1]
    cells = truth * classes + guesses
    confusion = np.bincount(cells, minlength=classes**2).reshape(classes, classes)
    found = _figures(confusion, ordered)

    intervals: dict[str, Any] = dict.fromkeys(found)
    if (count := units.max() + 1) > 1:
        rng = np.random.default_rng(0)
        draws = (
            np.bincount(rng.integers(count, size=count), minlength=count)[units] for _ in range(RESAMPLES)
        )
        again = [
            _figures(np.bincount(cells, times, classes**2).reshape(classes, classes), ordered)
            for times in draws
        ]
        intervals = {name: _interval([one[name] for one in again]) for name in found}

    support = confusion.sum(axis=1)
    return {
        **{name: _rounded(value) for name, value in found.items()},
        "intervals": intervals,
        "recall": {
            label: _rounded(confusion[i, i] / support[i]) if support[i] else None
            for i, label in enumerate(labels)
        },
        "labels": list(labels),
        "confusion": confusion.tolist(),
        "calibration": _calibration(probabilities.max(axis=1), guesses == truth),
        "items": len(truth),
        "resampled_units": int(count),
    }


def _figures(confusion: Floats, ordered: bool) -> dict[str, float]:
    total, right = confusion.sum(), confusion.diagonal()
    true, guessed = confusion.sum(axis=1), confusion.sum(axis=0)
    occurring = true + guessed > 0
    figures = {
        "accuracy": right.sum() / total,
        "macro_f1": (2 * right[occurring] / (true + guessed)[occurring]).mean(),
        "balanced_accuracy": (right[true > 0] / true[true > 0]).mean(),
    }
    if ordered:  # Cohen's kappa, with quadratic weights
        levels = np.arange(len(true))
        costs = (levels[:, None] - levels) ** 2
        by_chance = (costs * np.outer(true, guessed)).sum() / total
        figures["kappa"] = 1 - (costs * confusion).sum() / by_chance if by_chance else np.nan
    return figures


def _interval(values: Sequence[float]) -> list[float | None] | None:
    known = [value for value in values if not np.isnan(value)]
    return [_rounded(bound) for bound in np.percentile(known, [2.5, 97.5])] if known else None


def _calibration(confidence: Floats, right: Floats) -> dict[str, Any]:
    which = np.minimum((confidence * BINS).astype(int), BINS - 1)
    bins = [
        (confidence[which == n].mean(), right[which == n].mean(), int(np.sum(which == n)))
        for n in np.unique(which)
    ]
    return {
        "expected_error": _rounded(sum(abs(said - was) * items for said, was, items in bins) / len(right)),
        "bins": [
            {"confidence": _rounded(said), "accuracy": _rounded(was), "items": items}
            for said, was, items in bins
        ],
    }


def _rounded(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 4)
