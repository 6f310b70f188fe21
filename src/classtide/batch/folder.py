"""A folder of results, in which classtide replaces only what it wrote itself."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from itertools import chain, count
from pathlib import Path

from classtide.core.errors import OutputError
from classtide.core.files import discard_drafts, read_json, replacing, sha256_of

LEDGER = ".classtide.json"


class ResultFolder:
    """The ledger lists the checksum of each file written, so one that the user edited is theirs too."""

    def __init__(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        self.path = path
        self._inputs = _fingerprint(inputs)
        self.reread()

    def reread(self) -> None:
        try:
            ledger = read_json(self.path / LEDGER, 1)
            self._made_from, self._keys = str(ledger["inputs"]), dict(ledger.get("keys", {}))
            self._files = {name: list(checksums) for name, checksums in dict(ledger["files"]).items()}
        except (OSError, ValueError, KeyError, TypeError):
            self._made_from, self._keys, self._files = "", {}, {}

    def anchored(self) -> "ResultFolder":
        """The same folder, by its absolute path."""
        twin = copy(self)
        twin.path = self.path.absolute()
        return twin

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Mark it as these inputs' at once, so that a run after a kill finds it. Unused, it is removed."""
        made = [folder for folder in (self.path, *self.path.absolute().parents) if not folder.exists()]
        ledger = self.path / LEDGER
        if is_new := not ledger.exists():
            self.write({})
        try:
            yield
        finally:
            self.reread()
            with suppress(OSError):
                if is_new and not self._files and (not made or list(self.path.iterdir()) == [ledger]):
                    ledger.unlink()
                    for folder in made:
                        folder.rmdir()

    @classmethod
    def named_after(cls, inputs: Sequence[Path]) -> "ResultFolder":
        """The folder here that holds these inputs' results, or else the first such name that is free."""
        first = inputs[0].resolve()
        stem = (
            "classtide-results"
            if len(inputs) > 1
            else (first.name if first.is_dir() else first.stem) or "root"
        )
        names = chain([stem, f"{stem}-report"], (f"{stem}-report-{number}" for number in count(2)))
        folders = (cls(Path(name), inputs) for name in names)
        return next(one for one in folders if one._made_from == one._inputs or _is_free(one.path))

    def wrote(self, name: str) -> bool:
        path = self.path / name
        return name in self._files and path.is_file() and sha256_of(path) in self._files[name]

    def holds(self, names: Iterable[str], key: str) -> bool:
        """Whether each was written under `key`, and is not the older file that a kill left in its place."""
        for name in names:
            if self._keys.get(name) != key or name not in self._files or not (self.path / name).is_file():
                return False
            older = set(self._files[name][1:]) - set(self._files[name][:1])
            if older and sha256_of(self.path / name) in older:
                return False
        return True

    def check(self, names: Iterable[str]) -> None:
        """Fail now, before any long work, if one of these files could not be written."""
        existing = next(folder for folder in (self.path, *self.path.absolute().parents) if folder.exists())
        if not existing.is_dir():
            raise OutputError(f"{existing}: is a file; choose another folder with --out")
        if not os.access(existing, os.W_OK):
            raise OutputError(f"{existing}: cannot be written to; choose another folder with --out")
        for name in names:
            path = self.path / name
            if (path.exists() or path.is_symlink()) and not self.wrote(name):
                reason = (
                    "was changed after classtide wrote it"
                    if name in self._files
                    else "was not written by classtide"
                )
                raise OutputError(f"{path}: {reason}, so it is left alone; move it, or choose another --out")

    def write(self, writers: dict[str, Callable[[Path], None]], key: str = "") -> None:
        """Draft every file before replacing any, so that a failure leaves the earlier results whole."""
        self.check(writers)
        try:
            for name in writers:
                discard_drafts(self.path / name)
            with ExitStack() as stack:
                drafts = {name: stack.enter_context(replacing(self.path / name)) for name in writers}
                for name, write in writers.items():
                    write(drafts[name])
                    # The old checksum stays, in case the program is stopped between here and the rename.
                    old = [sha256_of(self.path / name)] if (self.path / name).exists() else []
                    self._files[name] = [sha256_of(drafts[name]), *old]
                    self._keys[name] = key
                with replacing(self.path / LEDGER) as ledger:
                    entries = {"inputs": self._inputs, "files": self._files, "keys": self._keys}
                    ledger.write_text(json.dumps(entries), "utf-8")
        except OSError as error:
            raise OutputError(f"{self.path}: cannot be written: {error.strerror}") from error


def _is_free(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.glob("*")))


def _fingerprint(inputs: Sequence[Path]) -> str:
    """Tells inputs apart without giving their paths away to whoever is sent the folder."""
    return hashlib.sha256(b"\0".join(bytes(path.resolve()) for path in inputs)).hexdigest()
