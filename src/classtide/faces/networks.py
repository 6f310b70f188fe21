"""The three face networks, loaded once for the whole process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

from classtide.faces import weights
from classtide.runtime.network import Network

INPUT_RANGES = {weights.DETECTOR: (-1.0, 1.0), weights.MESH: (0.0, 1.0), weights.EYE: (0.0, 1.0)}


class Networks(NamedTuple):
    detector: Network
    mesh: Network
    eye: Network


_loading = threading.Lock()


def networks() -> Networks:
    with _loading:
        return _load()


@cache
def _load() -> Networks:
    folder = weights.ready_folder()
    with ThreadPoolExecutor() as pool:
        return Networks(
            *pool.map(
                lambda name: Network(folder / name, INPUT_RANGES[name], keep_compiled=True), INPUT_RANGES
            )
        )
