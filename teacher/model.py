"""The teacher: one residual network for every rule and size."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from games import RULE_CODES, Games

CHANNELS = 128
BLOCKS = 10
# The blocks have no normalisation, to save passes over memory, so their sum must grow slowly.
BRANCH_SCALE = 0.5
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Nine kinds of row in four directions; both sides' stones, the board, and whose turn it is.
PLANES = 9 * 4 + 4


class Positions:
    """The turns of some games, on the device. A board is made only when it is asked for."""

    def __init__(self, games: Games) -> None:
        self.move_number = torch.from_numpy(games.move_number).to(DEVICE)
        self.rule = torch.from_numpy(games.rule).to(DEVICE)
        self.game = torch.from_numpy(games.game).to(DEVICE)
        self.stones = torch.from_numpy(games.stones).to(DEVICE)

    def inputs(self, turns: Tensor) -> tuple[Tensor, Tensor]:
        """Planes of the mover's stones and the opponent's, and a number for the rule and the mover."""
        game = self.game[turns]
        stones = self.stones[turns]
        age = stones[:, None, None] - self.move_number[game]
        boards = torch.stack([(age > 0) & (age % 2 == 0), (age > 0) & (age % 2 == 1)], 1)
        return boards, 2 * self.rule[game] + stones % 2


def convolution(dilation: int) -> nn.Conv2d:
    return nn.Conv2d(CHANNELS, CHANNELS, 3, padding=dilation, dilation=dilation, bias=False)


def pooled(cells: Tensor) -> Tensor:
    """Each channel's maximum, and its sum on the scale of a mean over 15x15."""
    return torch.cat([cells.amax((2, 3)), cells.sum((2, 3)) / 225], 1)


class Block(nn.Module):
    def __init__(self, number: int) -> None:
        super().__init__()
        # A dilated kernel still lies along the four lines.
        self.first = convolution(dilation=1 + number % 2)
        self.second = convolution(dilation=1)
        self.from_board = nn.Linear(2 * CHANNELS, CHANNELS) if number % 3 == 2 else None
        nn.init.zeros_(self.second.weight)

    def forward(self, cells: Tensor) -> Tensor:
        inputs = cells.relu()
        hidden = self.first(inputs)
        if self.from_board is not None:
            hidden = hidden + self.from_board(pooled(inputs))[:, :, None, None]
        return cells.add(self.second(hidden.relu_()), alpha=BRANCH_SCALE)


class Teacher(nn.Module):
    lines: Tensor

    def __init__(self) -> None:
        super().__init__()
        across = torch.zeros(5, 5)
        across[2] = 1
        lines = torch.stack([across, across.T, torch.eye(5), torch.eye(5).flip(0)])
        self.register_buffer("lines", lines[:, None].repeat(3, 1, 1, 1), persistent=False)
        self.stem = nn.Conv2d(PLANES, CHANNELS, 5, padding=2, bias=False)
        self.setting = nn.Embedding(2 * len(RULE_CODES), CHANNELS)
        self.shallowness = nn.Embedding(2, CHANNELS)
        self.blocks = nn.Sequential(*map(Block, range(BLOCKS)))
        self.policy = nn.Linear(CHANNELS, 1, bias=False)
        self.value = nn.Sequential(nn.Linear(2 * CHANNELS, CHANNELS), nn.ReLU(), nn.Linear(CHANNELS, 3))
        nn.init.zeros_(self.setting.weight)
        nn.init.zeros_(self.shallowness.weight)

    def planes(self, boards: Tensor, setting: Tensor) -> Tensor:
        """Adds, for the row of five around each cell, how many stones it holds if they are all one side's."""
        board = torch.ones_like(boards[:, :1])
        stones = torch.cat([boards, board], 1)
        own, other, cells = functional.conv2d(stones.float(), self.lines, padding=2, groups=3).chunk(3, 1)
        own_rows = own.masked_fill((other > 0) | (cells < 5), -1)
        other_rows = other.masked_fill((own > 0) | (cells < 5), -1)
        rows = [own_rows == count for count in range(5)] + [other_rows == count for count in range(1, 5)]
        mover = board & (setting % 2 == 1)[:, None, None, None]
        return torch.cat([*rows, stones, mover], 1).to(own.dtype, memory_format=torch.channels_last)

    def forward(self, boards: Tensor, setting: Tensor, is_shallow: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of a win, a draw and a loss, and those of each move."""
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            cells = self.stem(self.planes(boards, setting))
            bias = self.setting(setting) + self.shallowness(is_shallow)
            cells = self.blocks(cells + bias.to(cells.dtype)[:, :, None, None])
            cells = functional.rms_norm(cells.permute(0, 2, 3, 1), [CHANNELS], eps=1e-4).relu()
            outcomes = self.value(pooled(cells.permute(0, 3, 1, 2)))
            moves = self.policy(cells).flatten(1)
        return outcomes.float(), moves.float().masked_fill(boards.any(1).flatten(1), -1e4)


def new_teacher() -> Teacher:
    torch.backends.cudnn.benchmark = True
    return Teacher().to(DEVICE, memory_format=torch.channels_last)


def turned(planes: Tensor, symmetry: int) -> Tensor:
    """One of the eight images of planes whose last two axes are the board's."""
    planes = planes.flip([axis for bit, axis in [(1, -1), (2, -2)] if symmetry & bit])
    return planes.transpose(-1, -2) if symmetry & 4 else planes
