"""The Muon optimiser for a stack of convolutions, as `crates/lab/src/train/muon.rs` describes it."""

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC = (3.4445, -4.775, 2.0315)
ITERATIONS = 5
STEP_SIZE = 0.2


class Muon:
    def __init__(self, weights: list[Tensor], decay: float) -> None:
        """The weights must all have one shape, and fewer outputs than inputs."""
        self.weights = weights
        self.decay = decay
        self.momentum = torch.stack([torch.zeros_like(each).flatten(1) for each in weights])

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradients = torch.stack([each.grad.flatten(1) for each in self.weights if each.grad is not None])
        self.momentum.mul_(MOMENTUM).add_(gradients)
        changes = orthogonalised(gradients + MOMENTUM * self.momentum)
        scale = rate * STEP_SIZE * changes.shape[2] ** 0.5
        for weight, change in zip(self.weights, changes, strict=True):
            weight.mul_(1 - rate * self.decay).sub_(change.view(weight.shape), alpha=scale)


def orthogonalised(matrices: Tensor) -> Tensor:
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-10)
    matrices = matrices.bfloat16() if matrices.is_cuda else matrices
    linear, cubic, quintic = QUINTIC
    for _ in range(ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = linear * matrices + (cubic * gram + quintic * gram @ gram) @ matrices
    return matrices
