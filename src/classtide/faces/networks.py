"""Loads the three face networks, once for the whole process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from classtide.faces import weights
from classtide.faces.detection.detector import Detector
from classtide.faces.landmarks.eyes import EyeReader
from classtide.faces.landmarks.mesh import MeshReader
from classtide.faces.reader import FaceReader
from classtide.runtime.network import Network

_loading = threading.Lock()


def default_reader() -> FaceReader:
    """The reader that runs MediaPipe's networks. It may be shared between threads."""
    with _loading:
        return _load()


@cache
def _load() -> FaceReader:
    folder, names = weights.ready_folder(), (weights.DETECTOR, weights.MESH, weights.EYE)
    with ThreadPoolExecutor() as pool:
        detector, mesh, eye = pool.map(lambda name: Network(folder / name, keep_compiled=True), names)
    return FaceReader(Detector(detector), MeshReader(mesh), EyeReader(eye))
