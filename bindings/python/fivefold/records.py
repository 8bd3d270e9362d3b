"""Reading and writing game files. The format is told from the content when reading."""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from . import _native
from ._native import Game, Record, RecordError


def read(
    path: str | os.PathLike[str],
    *,
    rule: str | None = None,
    size: int | tuple[int, int] | str | None = None,
    encoding: str | None = None,
) -> Record:
    """The record of a file that holds one game. `rule`, `size` and `encoding` overrule the file's."""
    records = list(islice(read_all(path, rule=rule, size=size, encoding=encoding), 2))
    if len(records) != 1:
        raise RecordError(f"{path} holds {'more than one game; use read_all' if records else 'no game'}")
    return records[0]


def read_all(
    path: str | os.PathLike[str],
    *,
    rule: str | None = None,
    size: int | tuple[int, int] | str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> Iterator[Record]:
    """Each record of a file, or of a folder at any depth, read as it is asked for.

    One that cannot be read raises RecordError. With `skip_bad` it gets a warning instead, and so does one whose
    moves are against the rules, which otherwise only `Record.game` finds out.
    """
    records = _native.Collection(path, rule, size, encoding, skip_bad)
    while True:
        try:
            yield from records
            return
        except RecordError as error:
            if not skip_bad:
                raise
            warnings.warn(f"skipped {error}", stacklevel=2)


def write(
    path: str | os.PathLike[str], games: Game | Record | Iterable[Game | Record], *, format: str | None = None
) -> None:
    """Write "sgf", "psq", "lib" or "moves", by default as the name ends. Only SGF and moves hold several games.

    The file is written whole or not at all. A warning names what the format cannot hold.
    """
    each = [games] if isinstance(games, Game | Record) else games
    records = (Record(game) if isinstance(game, Game) else game for game in each)
    _native.write(path, records, format or Path(path).suffix.removeprefix("."))
