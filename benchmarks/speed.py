"""Whole-process time on two minutes of video, against MediaPipe Face Mesh told the grid. Both are scored."""

import csv
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.data import ROOT, lesson, score, scratch
from benchmarks.moving import RESTLESS, Gallery, listed_clips
from benchmarks.process import Cost, classtide, measure, show
from benchmarks.real_files import real_folder
from classtide import Box, State
from classtide.core.states import DISENGAGED

BASELINE = ROOT / "benchmarks/tools/baseline_mediapipe.py"
ROUNDS = 2
SEED = 4
MOST_OF_DECODING = 1.3  # for one learner
DECODE = """
import av, sys
with av.open(sys.argv[1]) as video:
    video.streams.video[0].codec_context.thread_type = "AUTO"
    for frame in video.decode(video=0):
        pass
"""


class Case(NamedTuple):
    name: str
    video: Path
    side: int  # tiles along an edge
    score: Callable[[Path], dict[str, Any]]  # of a timeline.csv
    target: float


def baseline_python() -> Path:
    """MediaPipe needs an old NumPy, so it gets an environment of its own."""
    folder = scratch() / "mediapipe"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "mediapipe==0.10.21"], check=True)
        (folder / "ready").touch()
    return folder / "bin/python"


def baseline(video: Path, side: int, rows: Path) -> Cost:
    return measure(baseline_python(), BASELINE, video, rows, "--side", side)


def decoding_alone(video: Path) -> Cost:
    return measure(sys.executable, "-c", DECODE, video)


def score_gallery(gallery: Gallery, truth: dict[tuple[int, int], State], rows: Path) -> dict[str, str]:
    with rows.open(newline="", encoding="utf-8-sig") as file:
        seen = [row for row in csv.DictReader(file) if row["state"] != State.NOT_SEEN]
    said = {}
    for row in seen:
        centre = Box(*(float(row[edge]) for edge in "xywh")).centre
        tile = next((number for number, tile in enumerate(gallery.tiles) if tile.holds(centre)), None)
        said[int(row["time_s"]), tile] = row["state"]

    def count(state: State, answers: tuple[State, ...]) -> str:
        own = [said.get(key) in answers for key, true in truth.items() if true is state]
        return f"{sum(own)}/{len(own)}"

    return {
        "drowsy_found": count(State.DROWSY, (State.DROWSY,)),
        "looking_away_found": count(State.LOOKING_AWAY, (State.LOOKING_AWAY,)),
        "engaged_accused": count(State.ENGAGED, DISENGAGED),
    }


def score_lesson(video: Path, rows: Path) -> dict[str, float]:
    scores = score(rows, video)
    return {name: scores[name] for name in ("macro_recall", "false_alarms")}


def cases() -> Iterator[Case]:
    folder = real_folder()
    for name, clips in {**({"clips": listed_clips(folder)} if folder else {}), "restless": RESTLESS}.items():
        for side in (4, 7):
            truth = Gallery(name, clips, side).truth()
            for gallery in (Gallery(name, clips, side, height) for height in (720, 1080)):
                scoring = partial(score_gallery, gallery, truth)
                yield Case(f"{name}_{side**2}_{gallery.height}p", gallery.video(), side, scoring, 3)
    for side, target in ((1, 0), (4, 4), (7, 5)):
        video = lesson(side**2, SEED)
        yield Case(f"scripted_{side**2}", video, side, partial(score_lesson, video), target)


def compare(case: Case) -> dict[str, Any]:
    """The programs take turns, so that a busy spell on the machine slows both."""
    ours, theirs, decoding = [], [], []
    with TemporaryDirectory() as folder:
        out, rows = Path(folder, "out"), Path(folder, "rows.csv")
        for _ in range(ROUNDS):
            ours.append(classtide("analyze", case.video, "--out", out).wall_s)
            theirs.append(baseline(case.video, case.side, rows).wall_s)
            decoding.append(decoding_alone(case.video).wall_s)
        scores = {"classtide": case.score(out / "timeline.csv"), "baseline": case.score(rows)}
    times = {"classtide_s": mean(ours), "baseline_s": mean(theirs), "decoding_s": mean(decoding)}
    times["ratio"] = mean(theirs) / mean(ours)
    return {**{name: round(value, 2) for name, value in times.items()}, **scores}


def run() -> dict[str, Any]:
    results, are_met = {}, []
    for case in cases():
        results[case.name] = compare(case)
        show(case.name, results[case.name])
        are_met.append(results[case.name]["ratio"] >= case.target)
    one = results["scripted_1"]
    are_met.append(one["classtide_s"] <= MOST_OF_DECODING * one["decoding_s"])
    return {**results, "targets_met": all(are_met)}
