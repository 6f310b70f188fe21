"""Opens labelled data in whichever layout it has."""

from dataclasses import replace
from pathlib import Path

from classtide.core.errors import InputError
from classtide.datasets.daisee import TARGETS, find_daisee, read_daisee
from classtide.datasets.folders import read_class_folders
from classtide.datasets.items import Dataset
from classtide.datasets.labels import plain
from classtide.datasets.manifest import read_manifest
from classtide.media.inputs import is_photo

MAX_ITEMS = 200_000
MAX_LABELS = 100


def read_dataset(path: Path, target: str | None = None) -> Dataset:
    """`target` chooses among DAiSEE's four states; other data has only one set of labels."""
    if not path.is_dir():
        dataset = read_manifest(path)
    elif root := find_daisee(path):
        dataset = read_daisee(root, target or TARGETS[0])
    else:
        dataset = read_class_folders(path)

    if not dataset.items:
        first = f" ({dataset.problems[0].message})" if dataset.problems else ""
        raise InputError(
            f"{path}: holds no labelled photo or clip{first}; give DAiSEE, class folders or a CSV"
        )
    if len(dataset.items) > MAX_ITEMS or len(dataset.labels) > MAX_LABELS:
        size = f"{len(dataset.items):,} items and {len(dataset.labels):,} labels"
        raise InputError(f"{path}: has {size}; the limits are {MAX_ITEMS:,} and {MAX_LABELS}")
    if odd := next((item for item in dataset.items if is_photo(item.path) == dataset.is_clips), None):
        raise InputError(f"{path}: mixes photos and clips, such as {dataset.items[0].path} and {odd.path}")
    return dataset


def with_engaged(dataset: Dataset, names: list[str]) -> Dataset:
    """Count the labels that the user names as engaged, in place of those that were guessed."""
    labels = {plain(label): label for label in dataset.labels}
    if unknown := next((name for name in names if plain(name) not in labels), None):
        raise InputError(
            f"{dataset.name}: has no label {unknown!r}; its labels are {', '.join(dataset.labels)}"
        )
    return replace(dataset, engaged=[labels[plain(name)] for name in names]) if names else dataset
