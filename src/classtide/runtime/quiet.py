"""OpenVINO, imported so that it cannot report usage."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["ov"]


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


# OpenVINO binds a stub that sends nothing when this package is missing at import.
with hidden("openvino_telemetry"):
    import openvino as ov
