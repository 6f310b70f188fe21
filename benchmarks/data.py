"""The test data, which lives beside the checkout because it may not be redistributed with it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from classtide.core.files import cache_folder

SHARED = Path(os.environ.get("CLASSTIDE_SHARED") or Path(__file__).parents[2] / "shared")
DATA, TOOLS = SHARED / "data", SHARED / "tools"


def scratch() -> Path:
    """Rendered lessons are kept between runs, outside the checkout."""
    folder = cache_folder() / "benchmarks"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def lesson(learners: int, seed: int, seconds: int = 120, fps: int = 25, folder: Path | None = None) -> Path:
    """Return a synthetic 720p gallery of real people, with known answers beside it."""
    video = (folder or scratch()) / f"lesson-{learners}-{seed}-{seconds}s-{fps}fps.mp4"
    if not video.with_suffix(".truth.csv").exists():  # written last
        options = {"learners": learners, "seed": seed, "seconds": seconds, "fps": fps}
        flags = [f"--{name}={value}" for name, value in options.items()]
        subprocess.run([sys.executable, TOOLS / "make_lesson.py", video, *flags], check=True)
    return video


def score(timeline_csv: Path, video: Path) -> dict[str, Any]:
    command = [sys.executable, TOOLS / "score_lesson.py", timeline_csv, video.with_suffix(".truth.csv")]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
