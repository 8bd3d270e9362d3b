"""The engine: analysis, play, solving, review, and its network's raw output."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._native import Game
from .results import Analysis, Defences, Forced, Line, Prediction, Review, ReviewedMove, Solution, Wins

if TYPE_CHECKING:
    import numpy as np
    from _typeshed import DataclassInstance
    from numpy.typing import NDArray

_Result = TypeVar("_Result", bound="DataclassInstance")
_PICKLE_VERSION = 1


class Engine:
    """Searches one position at a time, without the GIL. Ctrl-C stops it.

    A search ends at the first of its limits: `nodes`, `time` in seconds, or `depth` in plies. With none it takes
    a second. With one thread and no time, its result repeats exactly. A finished game raises ValueError.

    Args:
        level: From 1, with no look-ahead, to 10, full strength. It weakens `best_move` and `analyze` alone.
        seed: Makes the choices of the levels below 10 repeat.
        threads: For each search.
        memory_mb: What the engine may take; 350 by default.
        network: A file from `fivefold train`, in place of the built-in networks.
    """

    def __init__(
        self,
        level: int = 10,
        *,
        seed: int | None = None,
        threads: int = 1,
        memory_mb: int | None = None,
        network: str | os.PathLike[str] | None = None,
    ) -> None:
        self._settings = (level, seed, threads, memory_mb, network)
        self._native = _native.Engine(*self._settings)

    def analyze(
        self,
        game: Game,
        *,
        nodes: int | None = None,
        time: float | None = None,
        depth: int | None = None,
        lines: int = 1,
    ) -> Analysis:
        """The best `lines` moves, each with its win rate and its continuation."""
        answer = json.loads(self._native.analyze(game, nodes, time, depth, lines))
        return _build(Analysis, answer, lines=[_build(Line, line) for line in answer["lines"]])

    def best_move(
        self, game: Game, *, nodes: int | None = None, time: float | None = None, depth: int | None = None
    ) -> str:
        """The move alone; under a time limit a forced one comes at once. It is a foul only if every point is."""
        return self._native.best_move(game, nodes, time, depth)

    def solve(
        self,
        game: Game,
        *,
        nodes: int | None = None,
        time: float | None = None,
        vcf: bool = False,
        shortest: bool = False,
    ) -> Solution:
        """Whether the side to move wins by force; with `vcf`, by continuous fours."""
        goal = "shortest" if shortest else "win"
        return _build(Solution, json.loads(self._native.solve(game, nodes, time, goal, vcf)))

    def winning_moves(
        self, game: Game, *, nodes: int | None = None, time: float | None = None, vcf: bool = False
    ) -> Wins:
        """Every first move that is proven to win."""
        return _build(Wins, json.loads(self._native.solve(game, nodes, time, "wins", vcf)))

    def defences(
        self, game: Game, *, nodes: int | None = None, time: float | None = None, vcf: bool = False
    ) -> Defences:
        """The opponent's threat, and the moves that stop it. The limits hold for each move."""
        answer = json.loads(self._native.solve(game, nodes, time, "defences", vcf))
        return _build(Defences, answer, own=_build(Forced, answer["own"]), threat=_build(Forced, answer["threat"]))

    def review(
        self, game: Game, *, nodes: int | None = None, time: float | None = None, depth: int | None = None
    ) -> Review:
        """Rate every move of a game, finished or not. The limits hold for each search; the default is 0.3 s."""
        answer = json.loads(self._native.review(game, nodes, time, depth))
        losing = answer["losing_move"]
        return Review(
            [_build(ReviewedMove, move) for move in answer["moves"]], losing and _build(ReviewedMove, losing)
        )

    def predict(self, game: Game) -> Prediction:
        """The network's raw policy and value.

        Where the threats decide, they answer: a plain win has all of the policy, and a four leaves only its blocks.
        """
        return _build(Prediction, json.loads(self._native.predict(game)))

    def predict_batch(self, games: Iterable[Game]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """`predict` for n games of one size: policies of shape (n, height, width), and n win rates."""
        # One game may be yielded again and again as it is played.
        return self._native.predict_batch([Game.copy(game) for game in games])

    def __getstate__(self) -> tuple[Any, ...]:
        """A copy is a new engine with the same settings."""
        return (_PICKLE_VERSION, *self._settings)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise ValueError(f"pickle format {state[0]} is not known to this release")
        self._settings = state[1:]
        self._native = _native.Engine(*self._settings)

    def __repr__(self) -> str:
        return f"<Engine at level {self._settings[0]}>"


def _build(kind: type[_Result], answer: dict[str, Any], **nested: object) -> _Result:
    answer = answer | nested
    return kind(**{field.name: answer[field.name] for field in fields(kind) if field.name in answer})
