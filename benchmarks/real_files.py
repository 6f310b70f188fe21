"""The lists of public pictures and clips, and the folder that holds copies of them."""

import csv
import os
from pathlib import Path

from benchmarks.data import DATA, ROOT

FOLDER_SETTING = "CLASSTIDE_REAL"
SKIPPED = {"skipped": f"set {FOLDER_SETTING} to the folder that benchmarks.tools.gather_real filled"}
Label = dict[str, str]


def real_folder() -> Path | None:
    return Path(folder) if (folder := os.environ.get(FOLDER_SETTING)) else None


def read_list(name: str) -> list[Label]:
    """The first lists come with the test data, and the rest are in this checkout."""
    paths = (folder / f"real/{name}.csv" for folder in (DATA, ROOT / "benchmarks"))
    with next(path for path in paths if path.exists()).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
