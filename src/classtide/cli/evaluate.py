"""classtide evaluate"""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from classtide.cli.options import Data, Engaged, Replace, Target
from classtide.cli.terminal import ProgressBar, say

METRICS = "metrics.json"


def evaluate(
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="MODEL...", help="Model folders, or `default` for the cue model alone.", readable=False
        ),
    ],
    data: Data,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where report.html and metrics.json go.")],
    target: Target = None,
    engaged: Engaged = None,
    replace: Replace = False,
) -> None:
    """Score models on items that none of them was trained on, beside baselines and the default model."""
    from classtide.batch.filenames import REPORT
    from classtide.batch.folder import ResultFolder
    from classtide.datasets.reading import read_dataset, with_engaged
    from classtide.datasets.survey import survey
    from classtide.evaluation.evaluate import check_fit, evaluate, shares_labels
    from classtide.models.trained import TrainedModel
    from classtide.report.pages import write_evaluation

    models = [TrainedModel(folder) for folder in folders if folder.exists() or str(folder) != "default"]
    dataset = read_dataset(data, target or (models[0].card.data.get("target") if models else None))
    # On a model's own labels, its card says which are engaged.
    own = next((model.card.engaged for model in models if shares_labels(model, dataset)), [])
    dataset = with_engaged(
        dataset, engaged or ([] if dataset.engaged else [one for one in own if one in dataset.labels])
    )
    check_fit(models, dataset)
    results = ResultFolder(out, [*folders, data], replace=replace)
    with results.claimed(), ProgressBar() as bar:
        results.check([REPORT, METRICS])
        metrics = evaluate(models, survey(dataset, bar.progress), bar.progress)
        results.write({REPORT: partial(write_evaluation, metrics), METRICS: partial(_write_json, metrics)})

    split, baselines = metrics["split"], metrics["baselines"]
    say(f"Tested on {split['items']:,} items ({split['method']} split).")
    for model in metrics["models"]:
        for kind, scores in (("", model["scores"]), (", engaged or not", model["engaged_or_not"])):
            if scores:
                say(f"{model['name']}{kind}: {describe_scores(scores)}")
    say(f"Baselines: majority {baselines['majority']:.1%}, background alone {baselines['background']:.1%}.")
    if left_out := metrics["data"]["left_out"]:
        say(f"Left out (see the report): {', '.join(f'{n:,} {kind}' for kind, n in left_out.items())}.")
    for caveat in split["caveats"]:
        say(f"Caution: {caveat}")
    say(f"Report: {(out / REPORT).resolve()}")


def describe_scores(scores: dict[str, Any]) -> str:
    interval = scores["intervals"]["accuracy"]
    spread = f" (95% interval {interval[0]:.1%} to {interval[1]:.1%})" if interval else ""
    return f"accuracy {scores['accuracy']:.1%}{spread}, macro-F1 {scores['macro_f1']:.3f}"


def _write_json(metrics: dict[str, Any], path: Path) -> None:
    path.write_text(json.dumps(metrics, indent=1, allow_nan=False), "utf-8")
