"""The three face networks, loaded once for the whole process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

from classtide.faces import weights
from classtide.runtime.network import Network

OUTPUTS = {
    weights.DETECTOR: 2,
    weights.MESH: 2,
    weights.EYE: 1,
}  # the iris, a sixth of that net, is not needed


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
            *pool.map(lambda name: Network(folder / name, OUTPUTS[name], keep_compiled=True), OUTPUTS)
        )
