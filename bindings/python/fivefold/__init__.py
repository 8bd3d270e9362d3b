"""Gomoku and Renju: the rules, an engine with its networks, a solver, and game records.

>>> game = Game(rule="renju", size=15)
>>> game.play("h8")
>>> game.play(Engine().analyze(game, nodes=10_000).move)
>>> game.to_move
'black'
"""

from ._native import Game, IllegalMoveError, Record, RecordError, __version__
from .engine import Engine
from .records import read, read_all, write
from .results import (
    Analysis,
    Color,
    Defences,
    Forced,
    Line,
    Outcome,
    Prediction,
    Review,
    ReviewedMove,
    Solution,
    Wins,
)
from .symmetry import transform

__all__ = [
    "Analysis",
    "Color",
    "Defences",
    "Engine",
    "Forced",
    "Game",
    "IllegalMoveError",
    "Line",
    "Outcome",
    "Prediction",
    "Record",
    "RecordError",
    "Review",
    "ReviewedMove",
    "Solution",
    "Wins",
    "__version__",
    "read",
    "read_all",
    "transform",
    "write",
]
