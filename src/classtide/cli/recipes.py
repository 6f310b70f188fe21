"""classtide recipes"""

import json
from typing import Annotated

import typer

from classtide.cli.terminal import say


def recipes(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Print this recipe as TOML, to edit.")
    ] = None,
) -> None:
    """List the models that can be trained."""
    from classtide.training.recipes import load_recipe, registered

    if name:
        for setting, value in load_recipe(name).model_dump().items():
            say(f"{setting} = {json.dumps(value, ensure_ascii=False)}")
        return
    for recipe in registered().values():
        say(f"{recipe.name:<16} {recipe.summary}")
        if recipe.published:
            say(f"{'':<16} Published: {recipe.published}")
