"""The real people of the degraded lessons, and what each does when."""

import csv
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.data import DATA
from classtide import State
from classtide.faces.crops import Pyramid, Square
from classtide.faces.still import find_faces

GLASSES = {"011", "042", "051", "102"}  # Pointing'04's sittings; model-labelled
FACING = [(0, 0), (0, 0), (0, 15), (0, -15), (-15, 0), (15, 0)]  # tilt and pan
AWAY = [(tilt, pan) for tilt in (-15, 0, 15) for pan in (-75, -60, 60, 75)]


class Person(NamedTuple):
    group: str
    facing: list[Path]
    away: list[Path]


def pointing(count: int, camera_deg: int, rng: np.random.Generator) -> list[Person]:
    """A camera to one side adds its angle to every pose."""
    sittings: dict[str, dict[tuple[int, ...], Path]] = {}
    for path in sorted((DATA / "pointing04").rglob("*.jpg")):
        sittings.setdefault(path.name[6:9], {})[tuple(map(int, re.findall(r"[+-]\d+", path.name)))] = path
    names = sorted(rng.permutation(list(sittings)), key=lambda name: name not in GLASSES)
    people = []
    for number in range(count):
        name, shift = names[number % len(names)], camera_deg * (-1) ** number
        poses = (
            [sittings[name][pose] for tilt, pan in some if (pose := (tilt, pan + shift)) in sittings[name]]
            for some in (FACING, AWAY)
        )
        people.append(Person("glasses" if name in GLASSES else "no glasses", *poses))
    return people


def london(count: int, camera_deg: int, rng: np.random.Generator) -> list[Person]:
    """Everyone of the smaller groups is in."""
    with (DATA / "london/people.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    rows = sorted(rng.permutation(rows), key=lambda row: row["face_eth"] == "white")[:count]
    people = []
    for row in rng.permutation(rows):
        poses = (
            [
                DATA / f"london/{mood}_{view}/{row['face_id']}.jpg"
                for view in some
                for mood in ("neutral", "smiling")
            ]
            for some in (["front"], ["left_profile", "right_profile"])
        )
        people.append(Person(row["face_eth"].replace("_", " "), *poses))
    return people


def script(person: Person, seconds: int, rng: np.random.Generator) -> list[tuple[State, Path]]:
    """Return the true state and the photo for each second."""
    steps: list[tuple[State, Path]] = []
    while len(steps) < 60 + seconds:
        for _ in range(rng.integers(4, 10)):
            steps += [(State.ENGAGED, rng.choice(person.facing))] * int(rng.integers(3, 8))
        lapse = State.LOOKING_AWAY if rng.random() < 0.7 else State.NOT_SEEN
        steps += [(lapse, rng.choice(person.away))] * int(rng.integers(8, 16))
    return steps[rng.integers(60) :][:seconds]


@cache
def photo(path: Path) -> tuple[np.ndarray, Square]:
    """Return a photo as a 16:9 webcam would frame it, and where its face is."""
    pixels = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    pixels = pixels[45:405] if "london" in path.parts else pixels[:, 6:-6]
    margin = (len(pixels) * 16 // 9 - pixels.shape[1]) // 2
    pixels = cv2.copyMakeBorder(pixels, 0, 0, margin, margin, cv2.BORDER_REPLICATE)
    middle = Square(complex(pixels.shape[1], len(pixels)) / 2, complex(len(pixels) * 0.45))
    return pixels, next((fit.face for fit in find_faces(Pyramid(pixels))), middle)
