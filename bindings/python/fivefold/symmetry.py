"""The board's symmetries, for arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from ._native import symmetry_sources

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_Item = TypeVar("_Item", bound="np.generic")


def transform(array: NDArray[_Item], symmetry: int) -> NDArray[_Item]:
    """Turn or mirror the last two axes as `Game.transformed` does a board, such as for a policy target."""
    if array.ndim < 2:
        raise ValueError(f"the last two axes must be the height and the width, but the shape is {array.shape}")
    *outer, height, width = array.shape
    return array.reshape(*outer, height * width).take(symmetry_sources(width, height, symmetry), axis=-1)
