"""Arrays as the plain bytes that the compiled module takes and gives. NumPy is imported only with this."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifekit.errors import InputError


def _whole(values: ArrayLike, what: str, least: int, most: int) -> NDArray[Any]:
    """The values as an array, if they are all whole numbers in that range. Nothing is rounded or wrapped."""
    expected = f"expected {what}, as whole numbers from {least} to {most}"
    try:
        array = np.asarray(list(values) if isinstance(values, Iterator | set | frozenset) else values)
    except ValueError as error:
        raise InputError(f"{expected}: {error}") from None
    is_whole = array.dtype.kind in "biu" or (array.dtype.kind == "f" and (array == np.floor(array)).all())
    if array.size and not (is_whole and least <= array.min().item() and array.max().item() <= most):
        raise InputError(expected)
    return array


def grid(values: ArrayLike) -> tuple[bytes, int]:
    array = _whole(values, "rows of states", 0, 255)
    if array.ndim != 2:
        raise InputError(f"expected an array of rows and columns, not one of the shape {array.shape}")
    return array.astype(np.uint8, copy=False).tobytes(), array.shape[1]


def pairs(values: ArrayLike) -> bytes:
    array = _whole(values, "pairs of x and y", -(2**62), 2**62)
    if array.size and array.shape[1:] != (2,):
        raise InputError(f"expected pairs of x and y, not an array of the shape {array.shape}")
    return array.astype(np.int64, copy=False).tobytes()


def states(values: ArrayLike | None, count: int) -> bytes:
    if values is None:
        return b"\1" * count
    array = _whole(values, "states", 0, 255)
    if array.shape != (count,):
        raise InputError(f"expected a state for each of the {count} cells")
    return array.astype(np.uint8, copy=False).tobytes()


def shaped(data: bytearray, dtype: str, shape: list[int]) -> NDArray[Any]:
    return np.frombuffer(data, dtype).reshape(shape)


def tuples(coords: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    return zip(coords[:, 0].tolist(), coords[:, 1].tolist(), strict=True)
