"""timeline.json, the stored form of a timeline."""

import json
import math
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from classtide.core.errors import InputError
from classtide.core.states import STATES
from classtide.core.timeline import Timeline

FORMAT_VERSION = 1


def to_document(timeline: Timeline) -> dict[str, Any]:
    document = asdict(replace(timeline, learners=[], measures={}))
    del document["measures"]
    curve = timeline.curve
    return {
        "format_version": FORMAT_VERSION,
        "engagement": timeline.engagement,
        "coverage": timeline.coverage,
        **document,
        "learners": [
            {"id": one.id, "name": one.name, "seat": one.seat, "runs": one.runs, "labels": one.labels}
            for one in timeline.learners
        ],
        "curve": {
            "engagement": [
                None if math.isnan(share) else share for share in curve.engagement.round(3).tolist()
            ],
            "coverage": curve.coverage.round(3).tolist(),
            **{state: curve.count(state).tolist() for state in STATES},
            "labels": {label: counts.tolist() for label, counts in curve.labels.items()},
        },
    }


def write_timeline(timeline: Timeline, path: Path) -> None:
    path.write_text(json.dumps(to_document(timeline), separators=(",", ":"), allow_nan=False), "utf-8")


def load_timeline(path: str | Path) -> Timeline:
    """Read a timeline.json. Boxes and angles are not in it; they are in timeline.csv."""
    try:
        document = json.loads(Path(path).read_bytes())
        if (version := document["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{path}: has format {version}, from a newer classtide; upgrade to read it")
        return _adapter().validate_python([document])[0]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: is not a classtide timeline, or is damaged") from error


@cache
def _adapter() -> Any:
    from pydantic import ConfigDict, TypeAdapter  # slow to import, and analysing does not need it

    return TypeAdapter(list[Timeline], config=ConfigDict(arbitrary_types_allowed=True))
