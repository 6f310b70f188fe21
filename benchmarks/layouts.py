"""Views and tiles in real screenshots and recordings of meetings. The labels are model-labelled."""

from pathlib import Path
from typing import Any

import classtide
from benchmarks.data import DATA
from benchmarks.photos import MOSAIC_COLUMNS, MOSAIC_ROWS
from benchmarks.process import show
from benchmarks.real_files import SKIPPED, Label, read_list, real_folder
from classtide import Box, State
from classtide.media.inputs import is_photo

# The thresholds were chosen on the first two lists. The third is of other repositories.
LISTS = ("layouts", "layouts-more", "layouts-held-out")


def read_picture(path: Path, label: Label) -> dict[str, Any]:
    layout = classtide.analyze_photo(path).layout
    view, tiles = (str(layout.view), len(layout.tiles)) if layout else ("room", 0)
    return {
        "file": path.name,
        "view": label["view"],
        "view_right": view == label["view"],
        "tiles": tiles,
        "tiles_right": tiles == int(label["tiles"]),
    }


def read_recording(path: Path, label: Label) -> dict[str, Any]:
    timeline = classtide.analyze(path)
    span = next(span for span in timeline.layouts if span.start_s <= float(label["at_s"]) < span.end_s)
    seen = (Box(*row[3:7]) for row in timeline.rows() if row.state is not State.NOT_SEEN)
    return {
        "file": path.name,
        "view_right": all(one.view == label["view"] for one in timeline.layouts),
        "tiles_right": len(span.tiles) == int(label["tiles"]),
        "describes_class": timeline.describes_class,
        "rows_outside_tiles": sum(span.layout.tile_at(face.centre) is None for face in seen),
    }


def shares(pictures: list[dict[str, Any]]) -> dict[str, str]:
    """How many have the right view and the exact number of tiles, by view."""
    by_view = {
        view: [one for one in pictures if one["view"] == view]
        for view in sorted({one["view"] for one in pictures})
    }
    return {
        view: f"{sum(one['view_right'] and one['tiles_right'] for one in own)}/{len(own)}"
        for view, own in by_view.items()
    }


def run() -> dict[str, Any]:
    if not (folder := real_folder()):
        return SKIPPED
    mosaic = {"view": "gallery", "tiles": str(MOSAIC_COLUMNS * MOSAIC_ROWS)}
    results: dict[str, Any] = {"recordings": []}
    for name in LISTS:
        labels = {folder / row["file"]: row for row in read_list(name)}
        if name == LISTS[0]:
            labels |= dict.fromkeys(sorted((DATA / "webcam-mosaics").glob("*.jpg")), mosaic)
        results[name] = [read_picture(path, label) for path, label in labels.items() if is_photo(path)]
        results["recordings"] += [
            read_recording(path, label) for path, label in labels.items() if not is_photo(path)
        ]
        show(name, shares(results[name]))
    for one in results["recordings"]:
        show(one["file"], {key: value for key, value in one.items() if key != "file"})

    galleries = [[one["tiles_right"] for one in results[name] if one["view"] == "gallery"] for name in LISTS]
    are_modest = (
        one["view_right"] and not one["describes_class"] and not one["rows_outside_tiles"]
        for one in results["recordings"]
    )
    return {
        **results,
        "targets_met": all(are_modest) and all(sum(own) >= 0.85 * len(own) for own in galleries),
    }
