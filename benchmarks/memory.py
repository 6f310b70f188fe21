"""Peak memory with 49 learners, on a 6-minute and a 60-minute recording."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av

from benchmarks.data import lesson
from benchmarks.process import classtide, show

LESSON_S = 120


def repeat(video: Path, length_s: int, times: int, path: Path) -> Path:
    with av.open(str(path), "w") as output:
        for turn in range(times):
            with av.open(str(video)) as source:
                stream = (
                    output.streams[0] if turn else output.add_stream_from_template(source.streams.video[0])
                )
                for packet in source.demux(video=0):
                    if packet.size:
                        shift = round(turn * length_s / packet.time_base)
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)
    return path


def run() -> dict[str, Any]:
    results = {}
    for minutes in (6, 60):
        with TemporaryDirectory() as folder:
            video = repeat(
                lesson(49, 0, LESSON_S), LESSON_S, minutes * 60 // LESSON_S, Path(folder, "long.mp4")
            )
            cost = classtide("analyze", video, "--out", folder)
        results[f"minutes_{minutes}"] = {"peak_mb": round(cost.peak_mb), "wall_s": round(cost.wall_s, 1)}
        show(f"{minutes} minutes", results[f"minutes_{minutes}"])
    short, long = (one["peak_mb"] for one in results.values())
    return {
        **results,
        "growth": round(long / short - 1, 3),
        "targets_met": long < 600 and long <= 1.2 * short,
    }
