"""Self-play files as arrays. `crates/lab/src/games/mod.rs` has their layout."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HEADER = struct.Struct("<4sBBBBQIBBH")
CHECKSUM_LEN = 4
TURN_LEN = 4
# What a record holds for each turn, by its version.
BYTES_PER_TURN = {1: TURN_LEN, 2: TURN_LEN + 6, 3: TURN_LEN + 20}
GRID_SIDE = 22
RULE_CODES = [0, 1, 4, 8, 9]
# The move number of a point that stays empty.
NEVER = np.iinfo(np.int16).max

Size = tuple[int, int]


@dataclass
class Games:
    """Games on one size of board."""

    # For each game: its bytes up to the end of its turns.
    bodies: list[bytes]
    rule: NDArray[np.int64]
    is_drawn: NDArray[np.bool_]
    is_held_out: NDArray[np.bool_]
    turn_count: NDArray[np.int64]
    # By game, row and column: how many stones were played before the one there.
    move_number: NDArray[np.int16]
    # For each turn of all the games. A move is its place on the board, row by row.
    game: NDArray[np.int64]
    stones: NDArray[np.int64]
    best: NDArray[np.int64]
    played: NDArray[np.int64]
    score: NDArray[np.int64]


def read(paths: list[Path]) -> dict[Size, Games]:
    """The games by width and height."""
    by_size: dict[Size, list[bytes]] = defaultdict(list)
    for path in paths:
        for body in bodies_in(path):
            by_size[body[6], body[7]].append(body)
    return {size: unpack(bodies, size) for size, bodies in by_size.items()}


def bodies_in(path: Path) -> Iterator[bytes]:
    """Leaves out a last game that is cut short, since self-play may still be writing it."""
    data = path.read_bytes()
    start = 0
    while start + HEADER.size <= len(data):
        magic, version, *_, opening_count, turn_count = HEADER.unpack_from(data, start)
        if magic != b"FFSP" or version not in BYTES_PER_TURN:
            raise SystemExit(f"{path}: byte {start}: not self-play games of a known format")
        turns = start + HEADER.size + 2 * opening_count
        end = turns + BYTES_PER_TURN[version] * turn_count
        checksum = data[end : end + CHECKSUM_LEN]
        if len(checksum) < CHECKSUM_LEN:
            return
        if zlib.crc32(data[start:end]) != int.from_bytes(checksum, "little"):
            raise SystemExit(f"{path}: byte {start}: wrong checksum")
        stride = BYTES_PER_TURN[2] if version == 2 else TURN_LEN
        rows = np.frombuffer(data, np.uint8, stride * turn_count, turns).reshape(-1, stride)
        yield data[start:turns] + rows[:, :TURN_LEN].tobytes()
        start = end + CHECKSUM_LEN


def unpack(bodies: list[bytes], size: Size) -> Games:
    width, height = size
    words = np.frombuffer(b"".join(bodies), "<u2")
    lengths = np.array([len(body) // 2 for body in bodies])
    starts = np.cumsum(lengths) - lengths

    def header(byte: int) -> NDArray[np.int64]:
        return words[starts + byte // 2].astype(np.int64)

    def place(bits: NDArray[np.int64]) -> NDArray[np.int64]:
        return bits % 512 // GRID_SIDE * width + bits % 512 % GRID_SIDE

    move_number = np.full((len(bodies), height * width), NEVER, np.int16)
    openings = starts + HEADER.size // 2
    opening_count = header(20) >> 8
    game, number = spread(opening_count)
    move_number[game, place(words[openings[game] + number].astype(np.int64))] = number

    turn_count = header(22)
    game, number = spread(turn_count)
    turns = (openings + opening_count)[game] + number * (TURN_LEN // 2)
    bits = words[turns].astype(np.int64) | words[turns + 1].astype(np.int16).astype(np.int64) << 16
    stones = opening_count[game] + number
    played = place(bits >> 9)
    move_number[game, played] = stones
    return Games(
        bodies=bodies,
        rule=np.searchsorted(RULE_CODES, header(4) >> 8),
        is_drawn=header(20) % 256 == 0,
        is_held_out=(header(16) | header(18) << 16) % 20 == 19,
        turn_count=turn_count,
        move_number=move_number.reshape(-1, height, width),
        game=game,
        stones=stones,
        best=place(bits),
        played=played,
        score=bits >> 18,
    )


def spread(counts: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For groups of those sizes: each member's group, and its number within it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def with_opinions(games: Games, opinions: NDArray[np.uint16]) -> bytes:
    """The games in format 3, given a row of words for each turn."""
    packed = opinions.astype("<u2").tobytes()
    row_len = 2 * opinions.shape[1]
    parts = []
    start = 0
    for body, turn_count in zip(games.bodies, games.turn_count.tolist(), strict=True):
        end = start + row_len * turn_count
        record = b"FFSP\x03" + body[5:] + packed[start:end]
        parts += [record, zlib.crc32(record).to_bytes(CHECKSUM_LEN, "little")]
        start = end
    return b"".join(parts)
