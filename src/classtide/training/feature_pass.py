"""Fills the feature cache, here or on a cluster. A cluster's workers need no torch."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from classtide.batch.executor import Executor, OnShare, in_batches
from classtide.core.errors import ClasstideError, InputError, SetupError
from classtide.core.parallel import attempt_each, no_progress
from classtide.datasets.features import Features
from classtide.datasets.survey import Entry
from classtide.models.card import Stream
from classtide.models.trained import Runner
from classtide.runtime.network import Network

ITEMS_A_TASK = 8
Need = tuple[Entry, list[int]]  # an item, and its variants that are not cached

_compiling = threading.Lock()


@dataclass
class Encoders:
    """Returns each stream's encoder. Unless a `runner` is given, `file` is compiled when first needed."""

    streams: Sequence[Stream]
    file: Path
    runner: Runner | None = None

    def __call__(self) -> list[Runner | None]:
        with _compiling:
            self.runner = self.runner or Network(_shared(self.file))
        return [self.runner if stream.encoder else None for stream in self.streams]


def fill_here(features: Features, needs: Sequence[Need], threads: int = 0) -> Iterator[InputError | None]:
    return attempt_each(lambda need: features.prepare(*need), needs, threads)


def fill_on(
    cluster: Executor, features: Features, needs: Sequence[Need]
) -> Iterator[tuple[int, InputError | None]]:
    """Yield each need's number, and the error if its item proved corrupt."""
    anchored = [
        (entry._replace(item=entry.item._replace(path=entry.item.path.absolute())), n) for entry, n in needs
    ]
    for number, results in cluster(_Work(features), in_batches(anchored, ITEMS_A_TASK), no_progress):
        if isinstance(results, ClasstideError):  # leaving them out would change the model
            raise SetupError(f"features could not be computed on the cluster: {results}")
        yield from enumerate(results, start=number * ITEMS_A_TASK)


@dataclass(frozen=True)
class _Work:
    features: Features

    def __call__(self, needs: Sequence[Need], on_share: OnShare) -> list[InputError | None]:
        for entry, _ in needs:
            _shared(entry.item.path)
        return list(fill_here(self.features, needs))


def _shared(path: Path) -> Path:
    if not path.exists():
        raise SetupError(
            f"{path}: is not seen by a worker; the data and CLASSTIDE_CACHE must be on shared storage"
        )
    return path
