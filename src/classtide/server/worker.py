"""Analyses one upload. It runs in a process of its own, so that no file can bring the server down."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from classtide.analysis.recording import analyze
from classtide.batch.executor import OnShare
from classtide.batch.results import save
from classtide.core.errors import ClasstideError, InputError
from classtide.report.verdict import summarise

VIDEO, TRANSCRIPT = "upload", "transcript"


class Upload(NamedTuple):
    folder: Path
    name: str
    model: Path | None


def analyse_upload(upload: Upload, on_share: OnShare) -> str:
    """Write its results beside it, and return their summary."""
    folder, name, model = upload
    if hasattr(os, "nice"):
        os.nice(10)  # live classes come first
    try:
        timeline = analyze(
            folder / VIDEO,
            model=model,
            captions=folder / TRANSCRIPT if (folder / TRANSCRIPT).exists() else None,
            on_progress=lambda done_s, total_s: on_share(min(1, done_s / total_s) if total_s else 0),
        )
        save(replace(timeline, source=replace(timeline.source, name=name)), folder, replace=True)
    except ClasstideError as error:
        message = str(error).replace(str(folder / VIDEO), name).replace(str(folder), "The results")
        raise InputError(message) from error
    return " ".join(summarise(timeline))
