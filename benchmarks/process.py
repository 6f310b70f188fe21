"""Times a whole process, as its user waits for it."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall_s: float
    peak_mb: float


def measure(*command: object) -> Cost:
    """The memory is that of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def peak_mb(pid: int) -> float:
    """A running process's, since this was last asked. It needs Linux."""
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return int(kilobytes) / 1e3


def classtide(*arguments: object) -> Cost:
    return measure(sys.executable, "-m", "classtide", *arguments)


def show(label: str, figures: dict[str, object]) -> None:
    print(f"  {label:<34}", "  ".join(f"{name} {value}" for name, value in figures.items()), flush=True)
