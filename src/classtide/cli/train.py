"""classtide train"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from classtide.cli.audit import say_audit
from classtide.cli.evaluate import describe_scores
from classtide.cli.options import Data, Engaged, RayAddress, Target
from classtide.cli.terminal import ProgressBar, say
from classtide.core.errors import ModelError, SetupError


def train(
    data: Data,
    recipe: Annotated[str, typer.Option(metavar="NAME", help="One of `classtide recipes`, or a TOML file.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The folder to make.")],
    backbone: Annotated[str | None, typer.Option(metavar="TIMM_NAME", help="Another encoder.")] = None,
    weights: Annotated[
        str | None, typer.Option(metavar="FILE", help="The encoder's weights, or `random`.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(metavar="N", min=1, help="The most epochs to run.")] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="For the split and the training.")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change any setting. May be repeated."),
    ] = None,
    split: Annotated[
        Literal["official", "subject", "groups", "random"] | None,
        typer.Option(help="By default, the first of these that the data allows, but never random."),
    ] = None,
    target: Target = None,
    engaged: Engaged = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace another model in --out.")] = False,
    ray: RayAddress = None,
) -> None:
    """Audit the data, then train a model on it. After a stop, the same command goes on."""
    from classtide.batch.cluster import ray_executor
    from classtide.datasets.audit import audit
    from classtide.datasets.reading import read_dataset, with_engaged
    from classtide.datasets.splits import make_split
    from classtide.datasets.survey import survey
    from classtide.training.recipes import check_fit, load_recipe

    named = {"backbone": backbone, "weights": weights, "epochs": epochs, "seed": seed}
    overrides = dict(map(_parse_change, changes or [])) | {
        key: v for key, v in named.items() if v is not None
    }
    try:
        chosen = load_recipe(recipe, overrides)
    except ModelError as error:
        if recipe.casefold().endswith(".toml"):
            raise
        raise typer.BadParameter(str(error)) from error
    if not all(map(find_spec, ("torch", "timm", "nncf"))):
        raise SetupError('training needs the train extra: in a checkout, run pip install ".[train]"')
    dataset = with_engaged(read_dataset(data, target), engaged or [])
    check_fit(chosen, dataset)

    with ray_executor(ray) as cluster, ProgressBar() as bar:
        surveyed = survey(dataset, bar.progress)
        bar.clear()
        say_audit(findings := audit(surveyed))
        parts = make_split(surveyed, split, chosen.seed)
        sizes = ", ".join(f"{sum(counts.values()):,} {part}" for part, counts in parts.note.counts.items())
        say(f"Split ({parts.note.method}): {sizes}.")

        from classtide.training.train import Training

        card = Training(chosen, surveyed, parts, findings, bar.progress, bar.say, cluster).run(out, overwrite)
    say(f"Test ({card.split.method} split), epoch {card.best_epoch}: {describe_scores(card.scores['test'])}")
    majority, background = card.scores["baselines"].values()
    say(f"Baselines on the same items: majority {majority:.1%}, background alone {background:.1%}.")
    for caveat in card.split.caveats + card.caveats:
        say(f"Caution: {caveat}")
    say(f"Model: {out.resolve()}")


def _parse_change(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise typer.BadParameter(f"{text!r} is not KEY=VALUE, like learning_rate=3e-4", param_hint="--set")
    return key.replace("-", "_"), value  # the recipe turns it into the setting's type
