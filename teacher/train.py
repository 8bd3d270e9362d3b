"""Trains the teacher on self-play games, for a given time."""

import argparse
import random
import time
from pathlib import Path

import torch
from torch import Tensor

import games
from labels import Labels
from model import DEVICE, Teacher, new_teacher
from muon import Muon

POLICY_WEIGHT = 0.4
DECAY = 0.2
WARM_UP_STEPS = 100
# The files are read again this often, since self-play may still be adding to them.
SECONDS_PER_READING = 45
# How often a shallow label is drawn, beside a deep one.
SHALLOW_SHARE = 0.25
MOST_HELD_OUT = 30_000


class Trainer:
    def __init__(self, teacher: Teacher, batch: int) -> None:
        self.teacher = teacher
        self.batch = batch
        convolutions: list[Tensor] = [each for each in teacher.blocks.parameters() if each.dim() == 4]
        others = [each for each in teacher.parameters() if all(each is not one for one in convolutions)]
        self.muon = Muon(convolutions, DECAY)
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.99), fused=True)
        self.steps = 0

    def step(self, labels: Labels, rate: float) -> Tensor:
        self.steps += 1
        rate *= min(1, self.steps / WARM_UP_STEPS)
        turns = labels.training[torch.randint(len(labels.training), [self.batch], device=DEVICE)]
        losses = labels.losses(self.teacher, turns, random.randrange(8))
        self.teacher.zero_grad()
        (losses[0] + POLICY_WEIGHT * losses[1]).backward()
        torch.nn.utils.clip_grad_norm_(self.teacher.parameters(), 1.0)
        self.muon.step(rate)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        return losses.detach()

    @torch.no_grad()
    def test(self, labels: Labels, turns: Tensor) -> str:
        batches = turns[torch.randint(len(turns), [min(len(turns), MOST_HELD_OUT)], device=DEVICE)]
        # Whole batches, since each new shape costs a search for its kernels.
        whole = batches.split(self.batch)[: max(1, len(batches) // self.batch)]
        value, policy = torch.stack([labels.losses(self.teacher, each, 0) for each in whole]).mean(0)
        return f"value {value:.4f}, policy {policy:.4f}"


def read_labels(paths: list[Path], is_shallow: bool) -> list[Labels]:
    sets = [Labels(each, is_shallow) for each in games.read(paths).values()]
    return [each for each in sets if len(each.training) and len(each.held_out)]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, nargs="+", help="files from `fivefold selfplay`")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new file for the teacher")
    parser.add_argument("--from", dest="start", type=Path, help="go on from this teacher")
    parser.add_argument("--shallow", type=Path, nargs="+", default=[], help="games at few nodes")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--rate", type=float, default=0.0015, help="falls to nothing by the end")
    parser.add_argument("--batch", type=int, default=1024)
    args = parser.parse_args()
    if args.output.exists():
        parser.error(f"{args.output} exists")
    return args


def main() -> None:
    args = arguments()
    teacher = new_teacher()
    if args.start:
        teacher.load_state_dict(torch.load(args.start, map_location=DEVICE))
    trainer = Trainer(teacher, args.batch)
    end = time.monotonic() + args.seconds
    while time.monotonic() < end:
        deep = read_labels(args.games, is_shallow=False)
        if not deep:
            raise SystemExit("too few games: one in twenty is held out, so play at least 20")
        sets = deep + read_labels(args.shallow, is_shallow=True)
        shares = [len(each.training) * (SHALLOW_SHARE if each.is_shallow else 1) for each in sets]
        next_reading = min(end, time.monotonic() + SECONDS_PER_READING)
        while (now := time.monotonic()) < next_reading:
            rate = args.rate * min(1, (end - now) / args.seconds / 0.6)
            trainer.step(random.choices(sets, shares)[0], rate)
        largest = max(deep, key=lambda each: len(each.training))
        print(
            f"{trainer.steps * args.batch} samples from {sum(len(each.best) for each in deep)} labels:",
            f"{trainer.test(largest, largest.training)}; held out: {trainer.test(largest, largest.held_out)}",
            flush=True,
        )
        torch.save({name: each.half() for name, each in teacher.state_dict().items()}, args.output)


if __name__ == "__main__":
    main()
