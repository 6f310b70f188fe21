from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from classtide import ClasstideError
from classtide.datasets.items import Dataset, Item
from classtide.datasets.splits import TEST, TRAIN, VALIDATION, make_split
from classtide.datasets.survey import Entry, Survey
from classtide.evaluation.metrics import score


def surveyed(labels, subjects=None, scenes=None):
    """Items of one scene are near-duplicates of each other."""
    entries = []
    for n, label in enumerate(labels):
        scene = np.random.default_rng(scenes[n] if scenes else n).integers(250, size=(16, 16, 3)) + n % 5
        item = Item(Path(f"{n}.png"), str(label), str(subjects[n]) if subjects else None)
        entries.append(Entry(item, f"{n:064}", 0, scene.astype(np.uint8)))
    return Survey(Dataset("data", "table", [e.item for e in entries], sorted(set(map(str, labels)))), entries)


@given(st.lists(st.integers(2, 12), min_size=3, max_size=25), st.integers(0, 99), st.booleans())
def test_no_subject_or_scene_is_in_two_parts(sizes, seed, named):
    units = [unit for unit, size in enumerate(sizes) for _ in range(size)]
    data = surveyed([n % 2 for n in range(len(units))], *((units, None) if named else (None, units)))
    split = make_split(data, None, seed)
    assert split.note.method == ("subject" if named else "groups")
    assert len(set(zip(units, split.parts, strict=True))) == len(sizes)
    assert set(split.parts) == {TRAIN, VALIDATION, TEST}
    assert np.array_equal(split.parts, make_split(data, None, seed).parts)


def test_the_random_split_is_stratified_80_20_and_marked():
    split = make_split(surveyed([0] * 200 + [1] * 50), "random", 0)
    assert split.note.counts["test"] == {"0": 40, "1": 10}
    assert "Random split" in split.note.caveats[0]


def test_where_no_sound_split_exists_it_says_so():
    with pytest.raises(ClasstideError, match="no sound split exists.*--split random"):
        make_split(surveyed([0] * 9 + [1] * 9, scenes=[0] * 9 + [1] * 9), None, 0)


@pytest.mark.filterwarnings("ignore:y_pred contains")
@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(4, 200, p=[0.0 if seed % 2 else 0.1, 0.2 if seed % 2 else 0.1, 0.4, 0.4])
    probabilities = rng.dirichlet(np.ones(4), 200) * 0.7 + 0.3 * np.eye(4)[truth]
    guesses, found = (
        probabilities.argmax(axis=1),
        score(truth, probabilities, np.arange(200), list("abcd"), True),
    )
    assert found["confusion"] == metrics.confusion_matrix(truth, guesses, labels=range(4)).tolist()
    expected = {
        "accuracy": metrics.accuracy_score(truth, guesses),
        "macro_f1": metrics.f1_score(truth, guesses, average="macro"),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, guesses),
        "kappa": metrics.cohen_kappa_score(truth, guesses, labels=range(4), weights="quadratic"),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_intervals_widen_when_errors_come_by_subject():
    subjects = np.repeat(range(10), 100)
    probabilities = np.where((subjects < 7)[:, None], [0.9, 0.1], [0.1, 0.9])
    by_item, by_subject = (
        score(np.zeros(1000, int), probabilities, units, "ab") for units in (np.arange(1000), subjects)
    )
    assert by_item["intervals"]["accuracy"] == pytest.approx([0.67, 0.73], abs=0.01)
    assert by_subject["intervals"]["accuracy"] == pytest.approx([0.4, 0.95], abs=0.06)
    assert (by_item["calibration"]["expected_error"], by_item["recall"]) == (0.2, {"a": 0.7, "b": None})
