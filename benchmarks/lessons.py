"""States, numbers and dips on synthetic galleries of real people, against known answers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import classtide
from benchmarks.data import lesson, score
from benchmarks.process import show

SIZES, SEEDS = (16, 49), (0, 1, 2, 3, 4)


def score_lesson(video: Path) -> dict[str, Any]:
    with TemporaryDirectory() as out:
        classtide.save(classtide.analyze(video), out)
        return score(Path(out, "timeline.csv"), video)


def meets_targets(scores: dict[str, Any]) -> bool:
    return (
        scores["macro_recall"] >= 0.98
        and max(scores["false_alarms"], scores["extra_rows"]) <= 0.01
        and max(scores["ids_per_tile"], scores["tiles_per_id"]) <= 1.05
        and scores["dip_found"]
    )


def run() -> dict[str, Any]:
    runs = []
    for learners in SIZES:
        for seed in SEEDS:
            scores = score_lesson(lesson(learners, seed))
            show(
                f"{learners} learners, seed {seed}",
                {name: v for name, v in scores.items() if name != "recall"},
            )
            runs.append({"learners": learners, "seed": seed, **scores})
    return {"runs": runs, "targets_met": all(map(meets_targets, runs))}
