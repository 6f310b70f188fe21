"""Times a whole process, as its user waits for it."""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# A process's peak starts from its parent's size, so the parent must be a small one.
LAUNCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    wall_s: float
    peak_mb: float


def measure(*command: object) -> Cost:
    """The memory is that of its largest process."""
    launcher = [sys.executable, "-S", "-c", LAUNCH, *map(str, command)]
    wall_s, peak = map(float, subprocess.run(launcher, check=True, capture_output=True).stdout.split())
    return Cost(wall_s, peak / (1e6 if sys.platform == "darwin" else 1e3))


def peak_mb(pid: int) -> float:
    """A running process's, since this was last asked. It needs Linux."""
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return int(kilobytes) / 1e3


def classtide(*arguments: object) -> Cost:
    return measure(sys.executable, "-m", "classtide", *arguments)


def show(label: str, figures: dict[str, object]) -> None:
    print(f"  {label:<34}", "  ".join(f"{name} {value}" for name, value in figures.items()), flush=True)
