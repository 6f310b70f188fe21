"""Shut eyes, yawns and blinks in real video. The times are model-labelled."""

from typing import Any

from benchmarks.data import DATA
from benchmarks.process import show
from classtide import Settings, State, analyze

SHUT_S = {5, 6, 7}  # wholly inside the stretch from about 4.5 s to 8.5 s
BLINKING_S = {0, 1, 2, 3, 9}
YAWNS_S = ({0}, {1, 2}, {3})
RATES = (2, 5, 20)


def drowsy_seconds(name: str, rate: float) -> set[int]:
    timeline = analyze(DATA / "videos/driver" / name, Settings(rate_fps=rate))
    return {row.time_s for row in timeline.rows() if row.state is State.DROWSY}


def run() -> dict[str, Any]:
    runs = []
    for rate in RATES:
        eyes, yawns = drowsy_seconds("video2.mp4", rate), drowsy_seconds("yawning.gif", rate)
        figures = {
            "shut_seconds_missed": len(SHUT_S - eyes),
            "blinking_seconds_drowsy": len(BLINKING_S & eyes),
            "yawns_missed": sum(not yawn & yawns for yawn in YAWNS_S),
            "turning_seconds_drowsy": len(drowsy_seconds("video1.mp4", rate)),
        }
        show(f"{rate} frames a second", figures)
        runs.append({"rate": rate, **figures})
    return {
        "runs": runs,
        "targets_met": not any(v for one in runs for name, v in one.items() if name != "rate"),
    }
