"""Putting stamps in order of depth, in time that grows only with their number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.kernel import kernel

Order = NDArray[np.int32]

_BITS = 11


def back_to_front(stamps: NDArray[Any], space: Order) -> Order:
    """The indexes of `stamps` by (layer, y), ties as given. `space` is twice as long, or more."""
    order, spare = space[: len(stamps)], space[len(stamps) : 2 * len(stamps)]
    _sort(stamps, order, spare, np.empty(2**_BITS, np.int32))
    return order


@kernel
def _sort(stamps: NDArray[Any], order: Order, spare: Order, starts: Order) -> None:
    """A radix sort, with only as many passes as the spread of the keys needs."""
    top, bottom, lowest, highest = 2**31, -(2**31), 2**31, -(2**31)
    for index in range(len(stamps)):
        order[index] = index
        y, layer = int(stamps[index]["y"]), int(stamps[index]["layer"])
        top, bottom = min(top, y), max(bottom, y)
        lowest, highest = min(lowest, layer), max(highest, layer)

    for by_layer in range(2):
        least, spread = (lowest, highest - lowest) if by_layer else (top, bottom - top)
        shift = 0
        while spread >> shift > 0:
            for digit in range(len(starts)):
                starts[digit] = 0
            for index in range(len(stamps)):
                key = np.int64(stamps[index]["layer"] if by_layer else stamps[index]["y"])
                starts[(key - least) >> shift & (2**_BITS - 1)] += 1
                spare[index] = order[index]
            total = 0
            for digit in range(len(starts)):
                starts[digit], total = total, total + starts[digit]
            for index in spare:
                key = np.int64(stamps[index]["layer"] if by_layer else stamps[index]["y"])
                digit = (key - least) >> shift & (2**_BITS - 1)
                order[starts[digit]] = index
                starts[digit] += 1
            shift += _BITS
