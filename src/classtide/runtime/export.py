"""Writes networks in OpenVINO's format, and quantises them."""

import logging
from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from classtide.core.errors import OutputError
from classtide.core.frame import Pixels
from classtide.runtime.telemetry import load_nncf, load_openvino


def convert(program: Any, input_shape: list[int], path: Path) -> None:
    """`program` is from torch.export."""
    _save(load_openvino().convert_model(program, input=input_shape), path)


def quantise(source: Path, pictures: Sequence[Pixels], path: Path) -> None:
    """Write an INT8 form of a network, with ranges taken from `pictures`."""
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)  # NNCF makes it look for CUDA
    ov, nncf = load_openvino(), load_nncf()
    nncf.set_log_level(logging.ERROR)
    calibration = nncf.Dataset(pictures, lambda picture: picture[None].astype(np.float32))
    with redirect_stdout(StringIO()):  # it draws progress bars of its own
        model = nncf.quantize(
            ov.Core().read_model(source),
            calibration,
            preset=nncf.QuantizationPreset.MIXED,
            subset_size=len(pictures),
        )
    _save(model, path)


def _save(model: Any, path: Path) -> None:
    ov = load_openvino()
    try:
        ov.save_model(model, path, compress_to_fp16=False)
        ov.Core().read_model(path)  # or a file whose end was lost could be cached as sound
    except RuntimeError as error:
        raise OutputError(f"{path.parent}: cannot be written; the disk may be full") from error
