import os
from collections.abc import Iterable
from typing import ClassVar, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from .results import Color, Outcome

__all__ = [
    "Collection",
    "Engine",
    "Game",
    "IllegalMoveError",
    "Record",
    "RecordError",
    "__version__",
    "symmetry_sources",
    "write",
]

_Size: TypeAlias = int | tuple[int, int] | str
_Path: TypeAlias = str | os.PathLike[str]

__version__: str

class IllegalMoveError(ValueError):
    """The rules refuse a move."""

class RecordError(ValueError):
    """A record cannot be read, replayed or written."""

@final
class Game:
    """A game under one rule: its stones, its moves and its result.

    `rule` is "freestyle", "standard", "renju", "caro" or "caro6". `size` is a side from 5 to 22, or
    (width, height). `moves` are played at once: "h8i9j7", or a list of moves.
    """

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, rule: str = "freestyle", size: _Size = 15, moves: str | Iterable[str] = "") -> Game: ...
    def __eq__(self, other: object, /) -> bool: ...
    @staticmethod
    def from_stones(
        black: str | Iterable[str],
        white: str | Iterable[str],
        *,
        to_move: Color | None = None,
        rule: str = "freestyle",
        size: _Size = 15,
    ) -> Game:
        """A composed position, whose stones cannot be undone."""
    def play(self, move: str, /, *, allow_foul: bool = False) -> None:
        """Play a point such as "h8", or "pass"."""
    def undo(self) -> str:
        """Take back the last move and return it. Raises IndexError if there is none."""
    def legal_moves(self) -> list[str]:
        """The points that the side to move may play, row by row from a1; none once the game is over."""
    def is_legal(self, move: str, /) -> bool:
        """Whether the side to move may play that point."""
    def forbidden(self) -> list[str]:
        """The points where Black would foul, whoever is to move."""
    def stone(self, point: str, /) -> Color | None:
        """The colour of the stone on a point, or None."""
    @property
    def to_move(self) -> Color: ...
    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
    @property
    def moves(self) -> list[str]:
        """Every move so far, passes included."""
    @property
    def rule(self) -> str: ...
    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
    def index(self, point: str, /) -> int:
        """A point's place in a flattened plane: row * width + column, where a1 is 0."""
    def point(self, index: int | np.integer, /) -> str:
        """The point at that place of a flattened plane."""
    def planes(self, symmetry: int = 0) -> NDArray[np.float32]:
        """float32 of shape (3, height, width): the mover's stones, the opponent's, and ones if Black moves."""
    def legal_mask(self, symmetry: int = 0) -> NDArray[np.bool_]:
        """bool of shape (height, width), true on each legal point."""
    def transformed(self, symmetry: int) -> Game:
        """A copy that is turned or mirrored."""
    def copy(self) -> Game:
        """An independent game with the same moves."""
    def svg(self) -> str:
        """The board as SVG, with numbered stones and marked fouls."""
    def _repr_svg_(self) -> str: ...

@final
class Record:
    """What a file holds of one game: its players, its result and its moves."""

    black: str | None
    white: str | None
    result: str | None
    event: str | None
    date: str | None
    def __new__(
        cls,
        game: Game | None = None,
        *,
        black: str | None = None,
        white: str | None = None,
        result: str | None = None,
        event: str | None = None,
        date: str | None = None,
    ) -> Record: ...
    @staticmethod
    def parse(text: str, *, rule: str | None = None, size: _Size | None = None) -> Record:
        """The one game in a text of any format. `rule` and `size` overrule what it states."""
    def game(self, ply: int | None = None) -> Game:
        """The main line as a game, or its first `ply` moves. It is freestyle if no rule is stated."""
    def to_text(self, format: str = "sgf") -> str:
        """The record as "sgf", "psq" or "moves". A warning names what the format cannot hold."""
    @property
    def rule(self) -> str | None:
        """The rule, if it is stated."""
    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
    @property
    def notes(self) -> list[str]:
        """What the reader skipped or had to assume, in sentences."""

@final
class Engine:
    def __new__(
        cls, level: int, seed: int | None, threads: int, memory_mb: int | None, network: _Path | None
    ) -> Engine: ...
    def analyze(self, game: Game, nodes: int | None, time: float | None, depth: int | None, lines: int) -> str: ...
    def best_move(self, game: Game, nodes: int | None, time: float | None, depth: int | None) -> str: ...
    def solve(self, game: Game, nodes: int | None, time: float | None, goal: str, vcf: bool) -> str: ...
    def review(self, game: Game, nodes: int | None, time: float | None, depth: int | None) -> str: ...
    def predict(self, game: Game) -> str: ...
    def predict_batch(self, games: list[Game]) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...

@final
class Collection:
    def __new__(
        cls, path: _Path, rule: str | None, size: _Size | None, encoding: str | None, checks_moves: bool
    ) -> Collection: ...
    def __iter__(self) -> Collection: ...
    def __next__(self) -> Record: ...

def symmetry_sources(width: int, height: int, symmetry: int) -> NDArray[np.uint16]: ...
def write(path: _Path, records: Iterable[Record], format: str) -> None: ...
