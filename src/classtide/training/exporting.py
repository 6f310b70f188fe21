"""From a torch module to a network that runs without torch."""

import warnings
from pathlib import Path

import torch

from classtide.runtime.export import convert


def export(module: torch.nn.Module, example: torch.Tensor, path: Path) -> None:
    """Write a module that takes one tensor shaped like `example`, as `path` and a .bin beside it."""
    with warnings.catch_warnings(action="ignore"):  # of torch's own internals
        convert(torch.export.export(module, (example,)), list(example.shape), path)
