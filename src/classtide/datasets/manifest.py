"""Reads a table of path,label[,subject][,split]."""

from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from classtide.core.errors import InputError
from classtide.datasets.items import PART_NAMES, Dataset, Item, Problem
from classtide.datasets.labels import engaged_among, in_order, spellings
from classtide.datasets.tables import read_table, whole_number

COLUMNS = {
    "path": ("path", "filepath", "file", "filename", "image", "video"),
    "label": ("label", "class"),
    "subject": ("subject", "subjectid", "person", "participant"),
    "split": ("split", "set"),
}


def read_manifest(table: Path) -> Dataset:
    rows = [(line, cells) for line, cells in read_table(table, COLUMNS, ["path", "label"]) if cells["path"]]
    spelling = spellings(_label(cells) for _, cells in rows)
    given = [name for name in ("subject", "split") if any(cells.get(name) for _, cells in rows)]
    items: dict[Path, Item] = {}
    problems = []
    for line, cells in rows:
        where, path = f"{table} line {line}", _find(table.parent, cells["path"])
        if not path:
            problems.append(Problem("missing", f"{where}: {cells['path']} does not exist"))
            continue
        if not cells["label"]:
            problems.append(Problem("unlabelled", f"{where}: {cells['path']} has no label"))
            continue
        if empty := next((name for name in given if not cells[name]), None):
            raise InputError(
                f"{where}: has no {empty}, though other rows do; fill it in, or remove the column"
            )
        if "split" in given and cells["split"].casefold() not in PART_NAMES:
            raise InputError(f"{where}: the split {cells['split']!r} is not train, validation or test")
        part = PART_NAMES.get(cells.get("split", "").casefold())
        item = Item(
            path, spelling[_label(cells)], _subject(cells["subject"]) if "subject" in given else None, part
        )
        if items.setdefault(path, item) is not item:
            if items[path] != item:
                raise InputError(
                    f"{where}: {cells['path']} is listed before with another label, subject or split"
                )
            problems.append(Problem("repeated", f"{where}: {cells['path']} is listed again"))
    labels, ordered = in_order(item.label for item in items.values())
    in_path_order = [items[path] for path in sorted(items)]  # so that sorting the sheet changes no split
    return Dataset(table.name, "table", in_path_order, labels, ordered, engaged_among(labels, {}), problems)


def _label(cells: dict[str, str]) -> str:
    return whole_number(" ".join(cells["label"].split()))


def _subject(cell: str) -> str:
    """A spreadsheet turns 007 into 7, and one person must not become two."""
    return normalize("NFKC", whole_number(cell)).casefold().lstrip("0") or "0"


def _find(folder: Path, typed: str) -> Path | None:
    """A Mac and a PC spell the same accent in different code points."""
    for name in (typed, normalize("NFC", typed), normalize("NFD", typed)):
        with suppress(OSError):  # such as a name that is too long
            if (path := folder / name.replace("\\", "/")).is_file():
                return path
    return None
