"""A compiled network that spreads a list of pictures over the processor's cores."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from classtide.core.cores import usable_cores
from classtide.core.files import cache_folder, replacing
from classtide.core.frame import Floats, Pixels
from classtide.runtime.quiet import load_openvino

BYTES = (0.0, 255.0)


class Network:
    """Safe to share between threads.

    Given an `input_range`, it takes bytes and scales them to that range. Without one it takes floats.
    """

    def __init__(
        self, path: Path, input_range: tuple[float, float] | None, keep_compiled: bool = False
    ) -> None:
        self._streams = usable_cores()
        config = {
            "INFERENCE_PRECISION_HINT": "f32",  # or OpenVINO picks bf16 or fp16 on some processors
            "NUM_STREAMS": self._streams,
            "INFERENCE_NUM_THREADS": self._streams,
            "ENABLE_CPU_PINNING": False,
        }
        self._compiled = (_compile_once if keep_compiled else _compile)(path, input_range, config)
        self.input_shape: list[int] = list(self._compiled.input().shape)[1:]
        self.widths = [int(np.prod(output.shape)) for output in self._compiled.outputs]
        self._local = threading.local()

    def run(self, pictures: Sequence[Pixels]) -> list[Floats]:
        """Return each of the network's outputs, flattened, with a row for each picture."""
        results = [np.empty((len(pictures), width), np.float32) for width in self.widths]
        slots = self._slots()
        if len(pictures) == 1:  # in this thread, which spares two hand-overs
            request, source, outputs = slots[0]
            source[:] = pictures[0]
            request.infer(share_outputs=True)
            return [output[None].copy() for output in outputs]
        for step in range(len(pictures) + len(slots) if pictures else 0):
            request, source, outputs = slots[step % len(slots)]
            if (done := step - len(slots)) >= 0:
                request.wait()
                for result, output in zip(results, outputs, strict=True):
                    result[done] = output
            if step < len(pictures):
                source[:] = pictures[step]
                request.start_async()
        return results

    def _slots(self) -> list[tuple[Any, Pixels, list[Floats]]]:
        """This thread's requests, with views of their buffers. Two a stream keep the cores fed."""
        if not hasattr(self._local, "slots"):
            requests = [self._compiled.create_infer_request() for _ in range(2 * self._streams)]
            self._local.slots = [
                (
                    request,
                    request.get_input_tensor().data[0],
                    [t.data.ravel() for t in request.output_tensors],
                )
                for request in requests
            ]
        return self._local.slots


@cache
def _core() -> Any:
    return load_openvino().Core()


def _compile(path: Path, input_range: tuple[float, float] | None, config: dict[str, Any]) -> Any:
    model = _core().read_model(path)
    return _core().compile_model(_taking_bytes(model, *input_range) if input_range else model, "CPU", config)


def _compile_once(path: Path, input_range: tuple[float, float] | None, config: dict[str, Any]) -> Any:
    core = _core()
    processor = [core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    key = hashlib.sha256(
        path.read_bytes() + repr((load_openvino().__version__, processor, input_range)).encode()
    )
    cached = cache_folder() / "compiled" / f"{path.stem}-{key.hexdigest()[:16]}.blob"
    with suppress(OSError, RuntimeError):
        stored = cached.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return core.import_model(stored[32:], "CPU", config)

    compiled = _compile(path, input_range, config)
    blob = compiled.export_model().getvalue()
    with suppress(OSError), replacing(cached) as draft:  # a read-only cache only costs time
        draft.write_bytes(hashlib.sha256(blob).digest() + blob)
    return compiled


def _taking_bytes(model: Any, low: float, high: float) -> Any:
    ov = load_openvino()
    steps = ov.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8)
    scale = 255 / (high - low)
    steps.input().preprocess().convert_element_type(ov.Type.f32).mean(-low * scale).scale(scale)
    return steps.build()
