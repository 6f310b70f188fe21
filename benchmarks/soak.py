"""The server's memory over 20 minutes with 150 learners."""

from statistics import median
from typing import Any

from benchmarks.live import load, webcams
from benchmarks.process import show

MINUTES = 20


def run() -> dict[str, Any]:
    figures, memory = load(150, 60 * MINUTES, webcams())
    early, late = median(memory[120:180]), median(memory[-60:])
    figures |= {"third_minute_mb": round(early), "last_minute_mb": round(late)}
    show(f"{MINUTES} minutes", figures)
    return {**figures, "targets_met": late < 1.1 * early}
