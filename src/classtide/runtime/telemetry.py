"""OpenVINO, imported so that it cannot report usage."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_importing = threading.Lock()


@contextmanager
def hidden(module: str) -> Iterator[None]:
    """Make importing `module` fail for a while, and leave it as it was for the rest of the program."""
    loaded = sys.modules.get(module)
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]
        if loaded:
            sys.modules[module] = loaded


@cache
def load_openvino() -> Any:
    """Import it on first use, so that decoding can start meanwhile."""
    # OpenVINO binds a stub that sends nothing when this package is missing at import.
    with _importing, hidden("openvino_telemetry"):
        import openvino

    return openvino


@cache
def load_nncf() -> Any:
    load_openvino()
    with _importing, hidden("openvino_telemetry"):  # NNCF falls back to a stub in the same way
        import nncf

    return nncf
