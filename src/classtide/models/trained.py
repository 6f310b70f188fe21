"""Runs a model folder, without torch."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from classtide.core.errors import ModelError
from classtide.core.frame import Floats, Pixels
from classtide.core.prediction import Model, Prediction
from classtide.core.settings import DEFAULT_RATE_FPS
from classtide.models.card import HEAD, Stream, read_card
from classtide.models.views import Sample, view
from classtide.runtime.network import Network

MAX_RATE_FPS = 10.0


class Runner(Protocol):
    def run(self, pictures: Sequence[Pixels]) -> list[Floats]: ...


def encode(stream: Stream, encoder: Runner | None, views: Sequence[Pixels]) -> Floats:
    """Return the frozen features of each view, rounded as the feature cache rounds them."""
    if not (stream.encoder and encoder):
        return np.stack(views)
    largest = np.finfo(np.float16).max
    return encoder.run(views)[0].clip(-largest, largest).astype(np.float16).reshape(-1, *stream.encoder.shape)


class TrainedModel:
    """Safe to share between threads and between analyzers."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.card = card = read_card(self.folder)
        self.about = Model(
            self.folder.resolve().name, str(card.recipe.get("name")), card.labels, card.engaged
        )
        self._streams = card.preprocessing.streams

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Another process opens the folder for itself."""
        return TrainedModel, (self.folder.absolute(),)

    @property
    def rate_fps(self) -> float:
        """The rate at which its training clips were sampled, or the usual one if that is higher."""
        steps = self.card.preprocessing
        rate = steps.frames / steps.window_s if steps.window_s else 0
        return min(max(round(rate, 1), DEFAULT_RATE_FPS), MAX_RATE_FPS)

    @property
    def caveats(self) -> list[str]:
        """What to know wherever its output is shown."""
        unranked = (
            []
            if self.card.engaged
            else ["None of its labels counts as engaged, so the cues drive the curve."]
        )
        return [
            f"About the model: {caveat[:1].lower()}{caveat[1:]}" for caveat in self.card.caveats + unranked
        ]

    @cached_property
    def encoders(self) -> list[Network | None]:
        return [self._encoder(stream) for stream in self._streams]

    def load(self) -> None:
        """Compile the networks now, and not when they are first needed."""
        _ = self.encoders, self._tuned, self._head

    def describe(self, samples: Sequence[Sample]) -> Floats:
        """Return a row of features for each sample."""
        pairs = zip(self._streams, self.encoders, strict=True)
        return self.join(
            [encode(stream, net, [view(stream, one) for one in samples]) for stream, net in pairs]
        )

    def join(self, frozen: Sequence[Floats]) -> Floats:
        """From each stream's frozen features to a row of features for each frame."""
        parts = [
            self._run(net, list(part)) if net else part for net, part in zip(self._tuned, frozen, strict=True)
        ]
        return np.concatenate([part.reshape(len(part), -1) for part in parts], axis=1, dtype=np.float32)

    def probabilities(self, windows: Sequence[Floats]) -> Floats:
        """Each window holds a row of features for each of the model's frames."""
        return self._run(self._head, windows)

    def interpret(self, probabilities: Floats) -> Prediction:
        return self.about.predicts(probabilities.tolist())

    @cached_property
    def _tuned(self) -> list[Network | None]:
        return [self._load(stream.tuned) if stream.tuned else None for stream in self._streams]

    @cached_property
    def _head(self) -> Network:
        head = self._load(HEAD)
        self._expect(
            head.widths == [len(self.card.labels)] and head.input_shape[0] == self.card.preprocessing.frames
        )
        return head

    def _encoder(self, stream: Stream) -> Network | None:
        if not stream.encoder:
            return None
        network = self._load(stream.encoder.file)
        self._expect(
            network.input_shape[0] == stream.size and network.widths == [math.prod(stream.encoder.shape)]
        )
        return network

    def _run(self, network: Network, inputs: Sequence[Floats]) -> Floats:
        self._expect(all(list(one.shape) == network.input_shape for one in inputs))
        return network.run(inputs)[0]

    def _expect(self, is_as_described: bool) -> None:
        if not is_as_described:
            raise ModelError(f"{self.folder}: is damaged: its card does not describe its networks")

    def _load(self, name: str) -> Network:
        try:
            return Network(self.folder / name)
        except RuntimeError as error:
            raise ModelError(f"{self.folder}: {name} cannot be run; it may need a newer OpenVINO") from error
