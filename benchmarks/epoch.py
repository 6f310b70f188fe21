"""One epoch of DAiSEE's size, through the real cache and training loop, on synthetic features."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import torch

from classtide.core.parallel import no_progress
from classtide.datasets.features import Features
from classtide.datasets.items import Dataset, Item
from classtide.datasets.splits import TRAIN, VALIDATION
from classtide.datasets.survey import Entry, Survey
from classtide.models.card import Encoder, Stream
from classtide.training.batches import Batches
from classtide.training.classifier import Classifier
from classtide.training.loop import Loop
from classtide.training.recipes import load_recipe

CLIPS, FRAMES, WIDTH = 5358, 50, 1280


def epoch_s() -> float:
    recipe, rng, labels = load_recipe("effnetv2-bilstm"), np.random.default_rng(0), list("0123")
    about = {"file": "none", "key": "synthetic", "name": "none", "weights": "random", "mean": [], "std": []}
    stream = Stream(view="frame", encoder=Encoder(**about, precision="f32", int8_cosine=None, shape=[WIDTH]))
    entries = [Entry(Item(Path(), labels[n % 4]), f"{n:032}", 10, np.zeros(0)) for n in range(CLIPS + 1)]
    data = Survey(Dataset("synthetic", "table", [entry.item for entry in entries], labels), entries)
    with TemporaryDirectory() as cache, patch.dict(os.environ, CLASSTIDE_CACHE=cache):
        features = Features([stream], FRAMES, list)
        for entry in entries:
            (path := features.path(stream, entry, 0)).parent.mkdir(parents=True, exist_ok=True)
            np.save(path, rng.standard_normal((FRAMES, WIDTH), np.float32).astype(np.float16))
        model = Classifier(recipe, [stream], None, FRAMES, len(labels))
        batches = Batches(data, features, recipe.batch_size, torch.device("cpu"))
        loop = Loop(recipe, model, batches, np.array([TRAIN] * CLIPS + [VALIDATION]))
        started = time.perf_counter()
        loop.epoch(1, no_progress)
        return round(time.perf_counter() - started, 1)
