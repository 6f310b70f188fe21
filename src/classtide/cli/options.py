"""Options that several commands share."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from classtide.core.cues import Box
from classtide.core.errors import InputError
from classtide.core.settings import Settings

Rate = Annotated[
    float | None,
    typer.Option(metavar="FPS", help="Frames analysed a second. By default 2, or what the model needs."),
]
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="MODEL", help="A trained model's folder. It then drives the curve."),
]
Data = Annotated[
    Path,
    typer.Argument(
        metavar="DATA",
        help="DAiSEE, class folders, or a CSV of path,label[,subject][,split].",
        readable=False,
    ),
]
Target = Annotated[
    Literal["engagement", "boredom", "confusion", "frustration"] | None,
    typer.Option(case_sensitive=False, help="Which of DAiSEE's states is the label. By default, engagement."),
]
Engaged = Annotated[
    list[str] | None, typer.Option(metavar="LABEL", help="A label that counts as engaged. May be repeated.")
]
RayAddress = Annotated[
    str | None,
    typer.Option("--ray", metavar="ADDRESS", help="Spread the work over this Ray cluster, or `local`."),
]
ExcludeRegions = Annotated[
    list[str] | None,
    typer.Option(
        "--exclude-region",
        metavar="X,Y,W,H",
        help="Leave out faces in this rectangle of pixels, such as the teacher's tile. May be repeated.",
    ),
]


def settings_from(
    rate: float | None, regions: list[str] | None, learners: list[int] | None = None
) -> Settings:
    boxes = tuple(map(_box, regions or []))
    try:
        return Settings(rate, boxes, tuple(learners or []))
    except InputError as error:
        raise typer.BadParameter(str(error), param_hint="--rate") from error


def _box(text: str) -> Box:
    try:
        box = Box(*map(float, text.split(",")))
    except (TypeError, ValueError):
        box = None
    if not box or not all(map(math.isfinite, box)) or min(box.w, box.h) <= 0:
        raise typer.BadParameter(
            f"{text!r} is not X,Y,W,H in pixels, like 0,0,320,180", param_hint="--exclude-region"
        )
    return box
