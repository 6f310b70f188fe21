"""Reads class folders: an item's label is the name of the folder that it is in."""

from pathlib import Path

from classtide.core.errors import InputError
from classtide.datasets.items import PART_NAMES, Dataset, Item, Problem
from classtide.datasets.labels import engaged_among, in_order, plain, spellings
from classtide.media.inputs import media_in


def read_class_folders(root: Path) -> Dataset:
    found = {path: path.relative_to(root).parent.parts for path in media_in(root)}
    found = {path: folders for path, folders in found.items() if "__MACOSX" not in folders}
    spelling = spellings(folders[-1] for folders in found.values() if folders)
    items, problems = [], []
    parents: dict[str, set[str]] = {}
    for path, folders in found.items():
        part = next((PART_NAMES[name.casefold()] for name in folders if name.casefold() in PART_NAMES), None)
        names = [name for name in folders if name.casefold() not in PART_NAMES]
        if not names:
            problems.append(Problem("unlabelled", f"{path}: is in no class folder"))
            continue
        label = spelling.setdefault(names[-1], names[-1])
        parents.setdefault(label, set()).add(plain(names[-2]) if len(names) > 1 else "")
        items.append(Item(path, label, None, part))

    if len({item.part is None for item in items}) > 1:
        stray = next(item.path for item in items if item.part is None)
        raise InputError(
            f"{stray}: is outside the train, validation and test folders that other items are in"
        )
    labels, ordered = in_order(parents)
    # One name under several parents is either person/label or label/person, and the two must not be confused.
    if mixed := next((label for label in labels if len(parents[label]) > 1), None):
        if engaged_among(sorted(parents[mixed]), {}):
            raise InputError(
                f"{root}: folders named {mixed} lie under several classes; "
                "if they are people, list the files in a CSV with path,label,subject"
            )
        items = [item._replace(subject=item.path.parent.parent.name) for item in items]
    engaged = engaged_among(labels, {label: min(names) for label, names in parents.items()})
    return Dataset(root.resolve().name, "folders", items, labels, ordered, engaged, problems)
