"""Writes self-play games again, with the teacher's opinion of each position."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

import games
from model import DEVICE, Positions, Teacher, new_teacher, turned

BATCH = 4096 if DEVICE.type == "cuda" else 64
# An opinion holds the likeliest moves, and then some drawn from the others, which share what is left.
LIKELIEST = 6
DRAWN = 2
# A share is stored as this many times its negative logarithm.
SHARE_STEPS = 12
NO_MOVE = 0xFFFF


def packed(outcomes: Tensor, moves: Tensor, width: int) -> Tensor:
    """A row of sixteen-bit words for each position, from its chances."""
    shares, places = moves.topk(LIKELIEST)
    others = moves.scatter(1, places, 0)
    # The least of exponential waiting times is a draw by the shares.
    waits = torch.empty(len(moves), DRAWN, moves.shape[1], device=DEVICE).exponential_().clamp_min(1e-20)
    places = torch.cat([places, (others[:, None] / waits).argmax(2)], 1)
    shares = torch.cat([shares, (others.sum(1, keepdim=True) / DRAWN).expand(-1, DRAWN)], 1)
    steps = (-SHARE_STEPS * shares.clamp_min(1e-20).log()).round().long()
    words = (places // width * games.GRID_SIDE + places % width) | steps << 9
    chances = (outcomes[:, ::2] * 0xFFFF).long()
    return torch.cat([chances, words.masked_fill(steps > 127, NO_MOVE)], 1)


@torch.no_grad()
def opinions(teacher: Teacher, some: games.Games) -> NDArray[np.uint16]:
    positions = Positions(some)
    count = len(some.game)
    height, width = some.move_number.shape[1:]
    rows = [torch.empty(0, 2 + LIKELIEST + DRAWN, dtype=torch.int32, device=DEVICE)]
    for start in range(0, count, BATCH):
        # Whole batches, since each new shape costs a search for its kernels.
        boards, setting = positions.inputs(torch.arange(start, start + BATCH, device=DEVICE) % count)
        # Mirrors undo themselves, and average out the teacher's leanings.
        mirror = random.randrange(4)
        outcomes, moves = teacher(turned(boards, mirror), setting, torch.zeros_like(setting))
        moves = turned(moves.softmax(1).view(-1, height, width), mirror).flatten(1)
        rows.append(packed(outcomes.softmax(1), moves, width).int())
    return torch.cat(rows)[:count].cpu().numpy().astype(np.uint16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="from train.py")
    parser.add_argument("games", type=Path, nargs="+", help="files from `fivefold playouts` or `selfplay`")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for files of those names")
    args = parser.parse_args()
    teacher = new_teacher()
    teacher.load_state_dict(torch.load(args.teacher, map_location=DEVICE))
    args.output.mkdir(parents=True, exist_ok=True)
    for path in args.games:
        output = args.output / path.name
        if output.exists():
            raise SystemExit(f"{output} exists")
        parts = [games.with_opinions(some, opinions(teacher, some)) for some in games.read([path]).values()]
        output.write_bytes(b"".join(parts))
        print(output, flush=True)


if __name__ == "__main__":
    main()
