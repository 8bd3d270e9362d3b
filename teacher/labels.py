"""What self-play games teach, as in `crates/lab/src/labels.rs`."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from games import Games
from model import DEVICE, Positions, Teacher, turned

HINDSIGHT = 0.75
VALUE_UNIT = 200
# Scores beyond this are proofs.
PROVEN = 7000


def value_targets(games: Games) -> NDArray[np.float64]:
    """Each turn's score blended with those that follow, but never across a detour."""
    own = 1 / (1 + np.exp(-games.score / VALUE_UNIT))
    is_open = (games.played == games.best) & (np.abs(games.score) < PROVEN)
    targets = own.copy()
    ends = np.cumsum(games.turn_count)
    for back in range(2, games.turn_count.max() + 1):
        turns = ends[games.turn_count >= back] - back
        turns = turns[is_open[turns]]
        targets[turns] += HINDSIGHT * (1 - targets[turns + 1] - own[turns])
    return targets


class Labels:
    """Positions on one size of board, and their targets."""

    def __init__(self, games: Games, is_shallow: bool) -> None:
        value = value_targets(games)
        draw = 2 * np.minimum(value, 1 - value) * games.is_drawn[games.game]
        outcome = np.stack([value - draw / 2, draw, 1 - value - draw / 2], 1)
        is_held_out = torch.from_numpy(games.is_held_out[games.game]).to(DEVICE)
        self.positions = Positions(games)
        self.is_shallow = is_shallow
        self.outcome = torch.from_numpy(outcome).float().to(DEVICE)
        self.best = torch.from_numpy(games.best).to(DEVICE)
        # The longest defence in a lost position says little about good play.
        self.has_policy = torch.from_numpy(games.score > -PROVEN).to(DEVICE)
        self.training = (~is_held_out).nonzero()[:, 0]
        self.held_out = is_held_out.nonzero()[:, 0]

    def losses(self, teacher: Teacher, turns: Tensor, symmetry: int) -> Tensor:
        """The mean cross-entropies of the outcome and of the policy."""
        boards, setting = self.positions.inputs(turns)
        height, width = boards.shape[2:]
        is_best = torch.arange(height * width, device=DEVICE) == self.best[turns, None]
        is_best &= self.has_policy[turns, None]
        is_best = turned(is_best.view(-1, height, width), symmetry).flatten(1)
        is_shallow = torch.full_like(setting, int(self.is_shallow))
        outcomes, moves = teacher(turned(boards, symmetry), setting, is_shallow)
        value = functional.cross_entropy(outcomes, self.outcome[turns])
        return torch.stack([value, functional.cross_entropy(moves, is_best.float())])
