"""What training minimises."""

import torch
from torch import Tensor, nn


class Loss(nn.Module):
    """Cross-entropy. Balanced, it weighs rare labels up, and on a scale charges more for a distant level."""

    def __init__(self, counts: Tensor, balanced: bool, ordered: bool) -> None:
        super().__init__()
        # The square root is a compromise: full balance lets a handful of clips steer the whole model.
        weights = counts.clamp(min=1).pow(-0.5) if balanced else torch.ones(len(counts))
        self.weights = nn.Buffer(weights * counts.sum() / (weights * counts).sum())
        self._ordinal = balanced and ordered

    def forward(self, logits: Tensor, targets: Tensor) -> Tensor:
        """Return each item's loss."""
        logits = logits.float()
        losses = nn.functional.cross_entropy(logits, targets, reduction="none")
        if self._ordinal:  # the squared distance between the cumulative distributions
            gaps = logits.softmax(dim=1) - nn.functional.one_hot(targets, logits.shape[1])
            losses = losses + gaps.cumsum(dim=1).square().sum(dim=1)
        return losses * self.weights[targets]
