"""Shut eyes, yawns and looks aside in real clips, and waking faces in real pictures, all model-labelled."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.layouts import LISTS as LAYOUT_LISTS
from benchmarks.process import show
from benchmarks.real_files import SKIPPED, Label, read_list, real_folder
from classtide import Settings, State, analyze, analyze_photo
from classtide.analysis.classifier import Classifier
from classtide.analysis.observer import Observer
from classtide.analysis.options import StateOptions
from classtide.analysis.seconds import Aggregator
from classtide.core.observation import Observation
from classtide.core.settings import DEFAULT_RATE_FPS
from classtide.core.states import DISENGAGED, STATES
from classtide.faces.networks import default_reader
from classtide.media.inputs import is_photo
from classtide.media.video import Video

TUNING_LISTS, HELD_OUT = ("clips", "clips-more"), "clips-held-out"
GRID = {
    "shut_share": (0.5, 0.55, 0.6, 0.65, 0.7),
    "flat_share": (0.35, 0.45, 0.55),
    "aside_gaze_deg": (16, 19, 22, 25),
}
ACCUSING_COST = 3  # a wrong accusation weighs as much as this many missed seconds


class Second(NamedTuple):
    label: Label
    said: State

    @property
    def cost(self) -> int:
        if self.label["state"] in DISENGAGED:
            return self.said != self.label["state"]
        return ACCUSING_COST * (self.said in DISENGAGED)


def labelled(labels: Iterable[Label], states: dict[str, dict[int, State]]) -> list[Second]:
    return [
        Second(label, states[label["file"]].get(second, State.NOT_SEEN))
        for label in labels
        for second in range(int(label["start_s"]), int(label["end_s"]))
    ]


def states_in(path: Path) -> dict[int, State]:
    return {row.time_s: row.state for row in analyze(path).rows() if row.state is not State.NOT_SEEN}


def figures(seconds: Sequence[Second]) -> dict[str, tuple[int, int]]:
    """Each is a count, and of how many."""

    def count(truth: State, said: Sequence[State], glasses: Sequence[str] = ("yes", "no")) -> tuple[int, int]:
        own = [one for one in seconds if one.label["state"] == truth and one.label["glasses"] in glasses]
        return sum(one.said in said for one in own), len(own)

    return {
        "drowsy_found": count(State.DROWSY, [State.DROWSY]),
        "with_glasses": count(State.DROWSY, [State.DROWSY], ["yes"]),
        "looking_away_found": count(State.LOOKING_AWAY, [State.LOOKING_AWAY]),
        "engaged_accused": count(State.ENGAGED, DISENGAGED),
        "looking_down_accused": count(State.LOOKING_DOWN, DISENGAGED),
    }


def observe(path: Path) -> list[Observation]:
    observer = Observer(default_reader(), Settings(one_learner=True))
    with Video(path, DEFAULT_RATE_FPS) as video:
        seen = [one for frame in video.frames() for one in observer.observe(frame)]
    [(seat, _)] = Counter(one.seat for one in seen if one.cues).most_common(1) or [(1, 0)]
    return [one for one in seen if one.seat == seat]


def judge(observations: Sequence[Observation], options: StateOptions) -> dict[int, State]:
    if not observations:
        return {}
    classifier, end_s = Classifier(options), int(observations[-1].time_s) + 1
    for observation in observations:
        classifier.classify(observation)
    aggregator = Aggregator(np.array([one.time_s for one in observations]), end_s, DEFAULT_RATE_FPS)
    own = aggregator.seconds_of(classifier.with_hindsight(observations[0].seat), [(0, end_s)])
    return {second: STATES[code] for second, code in enumerate(own.codes)}


def leaving_people_out(folder: Path, labels: Sequence[Label]) -> list[Second]:
    """Each person's seconds, under the thresholds of the grid that are best for all the others."""
    observed = {file: observe(folder / file) for file in {label["file"] for label in labels}}
    tried = []
    for values in product(*GRID.values()):
        options = StateOptions(**dict(zip(GRID, values, strict=True)))
        tried.append(labelled(labels, {file: judge(own, options) for file, own in observed.items()}))
    left_out = []
    for person in sorted({label["person"] for label in labels}):
        costs = [sum(one.cost for one in seconds if one.label["person"] != person) for seconds in tried]
        best = np.flatnonzero(np.array(costs) == min(costs))
        left_out += [one for one in tried[best[len(best) // 2]] if one.label["person"] == person]
    return left_out


def drowsy_in_screenshots(folder: Path, name: str) -> tuple[int, int]:
    files = {folder / label["file"] for label in read_list(name)}
    states = [face.state for path in files if is_photo(path) for face in analyze_photo(path).learners]
    return states.count(State.DROWSY), len(states)


def kaggle_photos(folder: Path) -> dict[str, tuple[int, int]]:
    """A photo goes by its largest face."""

    def count(photos: Iterable[Path], said: Sequence[State]) -> tuple[int, int]:
        faces = [analyze_photo(path).main_learner for path in photos]
        return sum(bool(face and face.state in said) for face in faces), len(faces)

    return {
        "looking_away_found": count(folder.rglob("Looking Away/*.jpg"), [State.LOOKING_AWAY]),
        "engaged_accused": count(folder.rglob("Engaged/*/*.jpg"), DISENGAGED),
    }


def run() -> dict[str, Any]:
    if not (folder := real_folder()):
        return SKIPPED
    results = {}
    for name in (*TUNING_LISTS, HELD_OUT):
        labels = read_list(name)
        states = {file: states_in(folder / file) for file in {label["file"] for label in labels}}
        results[name] = figures(labelled(labels, states))
    tuning = [label for name in TUNING_LISTS for label in read_list(name)]
    results["leaving_people_out"] = figures(leaving_people_out(folder, tuning))
    results["screenshots"] = {name: drowsy_in_screenshots(folder, name) for name in LAYOUT_LISTS}
    if kaggle := os.environ.get("CLASSTIDE_KAGGLE"):
        results["kaggle"] = kaggle_photos(Path(kaggle))
    for name, own in results.items():
        show(name, {figure: f"{count}/{total}" for figure, (count, total) in own.items() if total})

    def share(name: str, figure: str) -> float:
        count, total = results[name][figure]
        return count / total

    are_met = [
        share("clips", "drowsy_found") >= 0.9,
        share("clips", "with_glasses") >= 0.8,
        share("clips", "looking_away_found") >= 0.9,
        share("clips", "engaged_accused") <= 0.01,
        results["screenshots"]["layouts"][0] <= 1,
        not kaggle
        or (share("kaggle", "looking_away_found") >= 0.8 and share("kaggle", "engaged_accused") <= 0.012),
    ]
    return {**results, "targets_met": all(are_met)}
