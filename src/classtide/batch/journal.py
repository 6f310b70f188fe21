"""The photos that are done, from which a later run goes on."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from classtide.core.box import Box
from classtide.core.cues import Cues
from classtide.core.files import parse_json, replacing
from classtide.core.layout import Layout, View
from classtide.core.prediction import Prediction
from classtide.core.reading import LearnerReading, Reading
from classtide.core.states import State

JOURNAL = ".classtide-photos.jsonl"


class Journal:
    """A line a photo, by its key. It is only a cache, so a line that a kill tore is passed over."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / JOURNAL

    def read(self) -> dict[str, Reading]:
        readings = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(ValueError, TypeError):
                key, (time_s, (width, height), faces, layout) = parse_json(line)
                readings[key] = Reading(
                    time_s, (width, height), [_face(*face) for face in faces], layout and _layout(*layout)
                )
        return readings

    def add(self, readings: Mapping[str, Reading]) -> None:
        with suppress(OSError), self._path.open("a", encoding="utf-8") as file:
            file.write(_lines(readings))

    def keep_only(self, readings: Mapping[str, Reading]) -> None:
        with suppress(OSError), replacing(self._path) as draft:
            draft.write_text(_lines(readings), "utf-8")


def _lines(readings: Mapping[str, Reading]) -> str:
    return "".join(f"\n{json.dumps([key, astuple(one)], default=float)}" for key, one in readings.items())


def _layout(view: str, tiles: list[list[float]], screen: list[float] | None) -> Layout:
    return Layout(View(view), tuple(Box(*tile) for tile in tiles), Box(*screen) if screen else None)


def _face(number: int, state: str, cues: list[float], prediction: list[Any] | None) -> LearnerReading:
    return LearnerReading(number, State(state), Cues(*cues), Prediction(*prediction) if prediction else None)
