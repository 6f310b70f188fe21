"""Exports the frozen encoder: as INT8 if that is faithful on the user's own frames."""

import hashlib
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock

from classtide.core.files import cache_folder, replacing, sha256_of
from classtide.core.frame import Floats, Pixels
from classtide.models.card import Encoder
from classtide.runtime.export import quantise
from classtide.runtime.network import Network
from classtide.training.backbone import Backbone
from classtide.training.exporting import export

MIN_COSINE = 0.98
CHECKED_SHARE = 4  # one picture in this many is kept from calibration, to check on
GPU_BATCH = 64


def export_encoder(
    backbone: Backbone, size: int, sample_key: str | None, sample: Callable[[], list[Pixels]]
) -> tuple[Encoder, Path]:
    """Return the encoder and its cached file. `sample_key` names the sample, or is None for f32."""
    folder = (
        cache_folder() / "encoders" / hashlib.sha256(f"{backbone.key} {sample_key}".encode()).hexdigest()[:24]
    )
    folder.mkdir(parents=True, exist_ok=True)
    path, record = folder / "encoder.xml", folder / "encoder.json"
    with FileLock(folder / ".lock"):
        with suppress(OSError, ValueError):
            encoder = Encoder.model_validate_json(record.read_bytes())
            if encoder.key == _key(path):
                return encoder.model_copy(update={"weights": backbone.weights}), path

        example = torch.zeros(1, size, size, 3)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            chosen, int8 = Path(scratch, "f32.xml"), Path(scratch, "int8.xml")
            export(backbone.frozen, example, chosen)
            cosine = _try_int8(chosen, sample(), int8) if sample_key else None
            chosen = int8 if cosine and cosine >= MIN_COSINE else chosen
            chosen.replace(path)
            chosen.with_suffix(".bin").replace(path.with_suffix(".bin"))
        encoder = Encoder(
            file=path.name,
            key=_key(path),
            name=backbone.name,
            weights=backbone.weights,
            mean=backbone.mean,
            std=backbone.std,
            precision="int8" if chosen == int8 else "f32",
            int8_cosine=cosine,
            shape=list(backbone.frozen(example).shape[1:]),
        )
        with replacing(record) as draft:
            draft.write_text(encoder.model_dump_json(), "utf-8")
    return encoder, path


def cosines(first: Floats, second: Floats) -> Floats:
    first, second = (rows.reshape(len(rows), -1).astype(float) for rows in (first, second))
    return (first * second).sum(axis=1) / (
        np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1) + 1e-30
    )


def _try_int8(f32: Path, pictures: list[Pixels], int8: Path) -> float:
    checked = pictures[::CHECKED_SHARE]
    quantise(f32, [one for index, one in enumerate(pictures) if index % CHECKED_SHARE] or checked, int8)
    exact, rounded = (Network(path).run(checked)[0] for path in (f32, int8))
    return round(float(np.nan_to_num(cosines(exact, rounded)).mean()), 4)


def _key(path: Path) -> str:
    return sha256_of(path)[:16] + sha256_of(path.with_suffix(".bin"))[:16]


class TorchEncoder:
    """Runs the frozen encoder on a GPU in half precision, while other threads go on decoding."""

    def __init__(self, backbone: Backbone, device: torch.device) -> None:
        self._network, self._device = backbone.frozen.to(device, memory_format=torch.channels_last), device  # type: ignore[call-overload]
        self._turn = threading.Lock()

    def run(self, pictures: Sequence[Pixels]) -> list[Floats]:
        batches = torch.from_numpy(np.stack(pictures)).split(GPU_BATCH)  # type: ignore[no-untyped-call]
        on_gpu = self._device.type == "cuda"
        with self._turn, torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=on_gpu):
            features = torch.cat([self._network(batch.to(self._device).float()) for batch in batches])
        return [features.flatten(1).float().cpu().numpy()]
