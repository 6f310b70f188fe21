"""Every command, the Python API and each HTTP route, on a usual input and a large one. It prints Markdown."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.everything import commands, library, routes
from benchmarks.everything.inputs import Inputs
from benchmarks.everything.table import HEADER, Timing

HELP_S, ONE_PHOTO_S = 0.3, 1.5


def run(parts: tuple[Any, ...] = (commands, library, routes)) -> dict[str, Any]:
    timings: dict[str, Timing] = {}
    print(HEADER)
    with TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder))
        for part in parts:
            for timing in part.timings(inputs):
                print(timing.as_markdown(), flush=True)
                timings[timing.what] = timing
    targets = {"`--help`": HELP_S, "`analyze` a photo": ONE_PHOTO_S}
    met = all(
        timings[what].usual.cost.wall_s < limit_s for what, limit_s in targets.items() if what in timings
    )
    return {"timings": list(timings.values()), "targets_met": met}
