"""Scores several models on the same items, beside the baselines and the default model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from classtide.core.errors import InputError, ModelError
from classtide.core.frame import Floats
from classtide.core.parallel import OnProgress, no_progress
from classtide.datasets.baselines import baselines_on, cross_validated_baselines
from classtide.datasets.items import Dataset
from classtide.datasets.labels import plain
from classtide.datasets.survey import Survey
from classtide.evaluation.holdout import choose_holdout
from classtide.evaluation.metrics import score
from classtide.evaluation.predict import predict, predict_by_cues
from classtide.models.trained import TrainedModel

FORMAT_VERSION = 1
BINARY = ("not engaged", "engaged")
FEW_UNITS = 10


def check_fit(models: Sequence[TrainedModel], dataset: Dataset) -> None:
    if not models and not dataset.engaged:
        raise ModelError(f"{dataset.name}: say which of its labels count as engaged, with --engaged")
    for model in models:
        card = model.card
        if card.preprocessing.frames > 1 and not dataset.is_clips:
            raise ModelError(f"{model.folder}: was trained on clips, and {dataset.name} holds photos")
        if not shares_labels(model, dataset) and not (card.engaged and dataset.engaged):
            knows = f"{card.data.get('target') or 'the labels'} ({', '.join(card.labels)})"
            has = f"{dataset.target or 'the labels'} ({', '.join(dataset.labels)})"
            raise ModelError(f"{model.folder}: predicts {knows}, which cannot be compared with {has}")


def evaluate(
    models: Sequence[TrainedModel], data: Survey, on_progress: OnProgress = no_progress
) -> dict[str, Any]:
    """Return the content of metrics.json. Its headline figures are the first model's."""
    dataset, holdout = data.dataset, choose_holdout(models, data)
    chosen = np.flatnonzero(holdout.tested)
    entries = [data.entries[index] for index in chosen]
    answers = [predict(model, entries, partial(on_progress, model.about.name)) for model in models]
    by_cues = predict_by_cues(entries, partial(on_progress, "default model")) if dataset.engaged else []

    everything: list[Sequence[object]] = [*answers, by_cues]
    errors = {
        i: one for results in everything for i, one in enumerate(results) if isinstance(one, InputError)
    }
    if not (sound := [index for index in range(len(chosen)) if index not in errors]):
        raise next(iter(errors.values()))
    holdout.tested[chosen[list(errors)]] = False
    truth, groups = data.targets[chosen[sound]], data.groups[chosen[sound]]
    engaged = np.isin(np.array(dataset.labels)[truth], dataset.engaged).astype(int)

    results = []
    for model, answer in zip(models, answers, strict=True):
        results.append(
            _score_model(model, np.array([answer[i] for i in sound]), dataset, truth, engaged, groups)
        )
    if dataset.engaged:
        results.append(_score_default([by_cues[index] for index in sound], engaged, groups))

    baselines = (
        baselines_on(data, holdout.known, holdout.tested)
        if holdout.known.any()
        else cross_validated_baselines(data, holdout.tested)
    )
    units, caveats = len(set(groups)), list(holdout.caveats)
    unit = "subjects" if dataset.has_subjects else "groups of near-duplicates"
    if baselines.background_tells:
        caveats.append(
            "The background alone predicts these labels, so a high score may only show that rooms differ."
        )
    if units < FEW_UNITS:
        caveats.append(
            f"The number of {unit} tested is only {units}, so the intervals are too narrow to trust."
        )
    left_out = data.without({int(chosen[index]): error for index, error in errors.items()}).dataset
    return {
        "format_version": FORMAT_VERSION,
        **(results[0]["scores"] or results[0]["engaged_or_not"]),
        "baselines": {
            "majority": round(baselines.majority, 4),
            "background": round(baselines.background, 4),
            "engaged_or_not_majority": round(float(max(engaged.mean(), 1 - engaged.mean())), 4)
            if dataset.engaged
            else None,
        },
        "split": {
            "method": holdout.method,
            "items": len(truth),
            "unit": unit,
            "units": units,
            "caveats": caveats,
        },
        "data": {
            "name": dataset.name,
            "target": dataset.target,
            "engaged": dataset.engaged,
            "left_out": left_out.left_out,
            "problems": [problem.message for problem in left_out.problems],
        },
        "models": results,
    }


def _score_model(
    model: TrainedModel,
    probabilities: Floats,
    dataset: Dataset,
    truth: Floats,
    engaged: Floats,
    groups: Floats,
) -> dict[str, Any]:
    card = model.card
    result: dict[str, Any] = {
        "name": model.about.name,
        "recipe": card.recipe.get("name"),
        "backbone": card.recipe.get("backbone"),
        "trained_on": card.data.get("name"),
        "trained_split": card.split.method,
        "caveats": card.caveats,
        "history": [epoch.model_dump() for epoch in card.history],
        "best_epoch": card.best_epoch,
        "scores": None,
        "engaged_or_not": None,
    }
    if shares_labels(model, dataset):
        numbers = [list(map(plain, card.labels)).index(plain(label)) for label in dataset.labels]
        result["scores"] = score(np.array(numbers)[truth], probabilities, groups, card.labels, card.ordered)
    if card.engaged and dataset.engaged:
        # The answer is the top label's side, as in `analyze`, with that whole side's probability.
        sides = np.isin(card.labels, card.engaged)
        says = sides[probabilities.argmax(axis=1)]
        sure = np.maximum((probabilities * (sides == says[:, None])).sum(axis=1), 0.501)
        binary = np.where(np.eye(2, dtype=bool)[says.astype(int)], sure[:, None], 1 - sure[:, None])
        result["engaged_or_not"] = score(engaged, binary, groups, BINARY) | {"answered": 1.0}
    return result


def _score_default(answers: Sequence[object], engaged: Floats, groups: Floats) -> dict[str, Any]:
    """Where it cannot say, it holds nothing against the learner, so that is scored as engaged."""
    scores = score(engaged, np.eye(2)[[int(answer is not False) for answer in answers]], groups, BINARY)
    answered = round(float(np.mean([answer is not None for answer in answers])), 4)
    binary = scores | {"answered": answered, "calibration": None}
    return {
        "name": "default",
        "recipe": None,
        "caveats": [],
        "history": [],
        "scores": None,
        "engaged_or_not": binary,
    }


def shares_labels(model: TrainedModel, dataset: Dataset) -> bool:
    targets = {model.card.data.get("target"), dataset.target} - {None}
    return len(targets) <= 1 and set(map(plain, dataset.labels)) <= set(map(plain, model.card.labels))
