"""What games and searches give back. The fields are the keys of the commands' JSON.

Scores and win rates are those of the side to move.
"""

from dataclasses import dataclass
from typing import Literal

Color = Literal["black", "white"]
Verdict = Literal["win", "loss", "none", "unknown"]


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is None for a draw, and `row` is empty unless a row won."""

    winner: Color | None
    reason: Literal["five", "overline", "double four", "double three", "full board", "both passed"]
    row: list[str]


@dataclass(frozen=True)
class Line:
    """A move with its worth, and the play that is expected to follow."""

    move: str
    score: int
    """0 is level, and 200 is about 73%. A win in n plies is 30000 - n."""
    mate: int | None
    """The plies to a proven win; negative for a loss."""
    win_rate: float
    """The expected score, from 0 to 1."""
    pv: list[str]
    """It starts with `move`."""
    mirrors: list[str]
    """Moves that are the same by symmetry, and have no line of their own."""


@dataclass(frozen=True)
class Analysis(Line):
    """The best line, with all those that were asked for in `lines`."""

    depth: int
    nodes: int
    time_ms: float
    to_move: Color
    lines: list[Line]


@dataclass(frozen=True)
class Prediction:
    """What the network says without a search."""

    score: int
    mate: int | None
    win_rate: float
    policy: dict[str, float]
    """The probability of each move that a search would try, the likeliest first."""


@dataclass(frozen=True)
class Forced:
    """Whether a side wins by force, and how.

    "none" means no win by threats, though one with quiet moves may exist. "unknown" means that a limit came first.
    """

    verdict: Verdict
    line: list[str]


@dataclass(frozen=True)
class Solution(Forced):
    """The solver's answer. `moves` and `shortest` are None unless the shortest win was asked for."""

    time_ms: float
    to_move: Color
    nodes: int
    moves: int | None = None
    shortest: Literal["proven", "among threats", "unproven"] | None = None


@dataclass(frozen=True)
class Wins:
    """The first moves that are proven to win, and those that the limits left undecided."""

    verdict: Verdict
    wins: list[str]
    undecided: list[str]
    time_ms: float
    to_move: Color
    nodes: int


@dataclass(frozen=True)
class Defences:
    """The moves against which no win is found. A move in neither list is proven to lose."""

    own: Forced
    """Whether the side to move wins anyway."""
    threat: Forced
    """What the opponent would win with after a pass."""
    defences: list[str]
    undecided: list[str]
    time_ms: float
    to_move: Color
    nodes: int


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a game, beside the best that the engine sees there. The win rates are the mover's."""

    number: int
    color: Color
    move: str
    score: int
    win_rate: float
    best: str
    best_win_rate: float
    remark: Literal["mistake", "missed win", "losing move"] | None
    explanation: str | None
    best_line: list[str]
    refutation: list[str]


@dataclass(frozen=True)
class Review:
    """Every move of a game, and the one that lost it."""

    moves: list[ReviewedMove]
    losing_move: ReviewedMove | None
