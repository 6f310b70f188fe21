"""States on photos of real people: webcam mosaics, the London set and Pointing'04."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.data import DATA
from benchmarks.process import show
from classtide import State, analyze_photo

MOSAIC_COLUMNS, MOSAIC_ROWS = 5, 8


def mosaics() -> dict[str, Any]:
    results = {}
    for path in sorted((DATA / "webcam-mosaics").glob("*.jpg")):
        reading = analyze_photo(path)
        width, height = reading.size[0] / MOSAIC_COLUMNS, reading.size[1] / MOSAIC_ROWS
        boxes = [face.cues for face in reading.learners]
        tiles = {((box.x + box.w / 2) // width, (box.y + box.h / 2) // height) for box in boxes}
        accused = reading.counts[State.LOOKING_AWAY] + reading.counts[State.DROWSY]
        results[path.stem] = {
            "found": len(tiles),
            "false_faces": len(boxes) - len(tiles),
            "away_or_drowsy": accused,
        }
    met = all(
        one["found"] >= 38 and not one["false_faces"] and one["away_or_drowsy"] <= 4
        for one in results.values()
    )
    return {**results, "targets_met": met and bool(results)}


def london() -> dict[str, Any]:
    with (DATA / "london/people.csv").open(newline="") as file:
        ethnicity = {row["face_id"]: row["face_eth"] for row in csv.DictReader(file)}
    frontal = _states((DATA / "london").glob("*_front/*.jpg"))
    groups = defaultdict(dict)
    for path, state in frontal.items():
        groups[ethnicity[path.stem]][path] = state
    engaged = _share(frontal, State.ENGAGED)
    away = _share(_states((DATA / "london").glob("*_profile/*.jpg")), State.LOOKING_AWAY)
    return {
        "frontal_engaged": engaged,
        "smiling_engaged": _share(
            {p: s for p, s in frontal.items() if "smiling" in p.parent.name}, State.ENGAGED
        ),
        "engaged_by_ethnicity": {
            name: f"{Counter(group.values())[State.ENGAGED]}/{len(group)}"
            for name, group in sorted(groups.items())
        },
        "profiles_looking_away": away,
        "targets_met": engaged >= 0.99 and away >= 0.95,
    }


def pointing() -> dict[str, Any]:
    photos = (DATA / "pointing04").rglob("*.jpg")
    states = _states(path for path in photos if re.search(r"\d-60[+-](0|15)\.jpg", path.name))
    down, drowsy = _share(states, State.LOOKING_DOWN), _share(states, State.DROWSY)
    return {
        "photos": len(states),
        "looking_down": down,
        "drowsy": drowsy,
        "targets_met": down >= 0.8 and drowsy <= 0.05,
    }


def run() -> dict[str, Any]:
    results = {part.__name__: part() for part in (mosaics, london, pointing)}
    for name, figures in results.items():
        show(name, figures)
    return {**results, "targets_met": all(figures["targets_met"] for figures in results.values())}


def _states(photos: Iterable[Path]) -> dict[Path, State | None]:
    """A photo of one person counts only if exactly one face is found in it."""
    faces = {path: analyze_photo(path).learners for path in photos}
    return {path: found[0].state if len(found) == 1 else None for path, found in faces.items()}


def _share(states: dict[Path, State | None], state: State) -> float:
    return round(Counter(states.values())[state] / len(states), 4)
