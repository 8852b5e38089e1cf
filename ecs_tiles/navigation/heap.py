"""A heap of cells by priority, least first, as helpers for the path kernels."""

from typing import Annotated

import numpy as np

from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Records, record

ENTRY = record(("priority", "f8"), ("cell", "i8"))
"""A queued cell, packed as `row << 16 | col`."""
Entries = Annotated[Records, ArrayOf(ENTRY)]


@inline
def push(heap: Entries, size: int, priority: float, cell: int) -> None:
    """Add an entry to a heap of `size` entries. There must be room."""
    hole = size
    while hole > 0:
        parent = heap[np.uintp((hole - 1) >> 1)]
        if parent.priority <= priority:
            break
        heap[np.uintp(hole)] = parent
        hole = (hole - 1) >> 1
    heap[hole].priority, heap[hole].cell = priority, cell


@inline
def pop(heap: Entries, size: int) -> None:
    """Remove the first entry. `size` is the number of entries left afterwards."""
    last = heap[size]
    hole, child = 0, 1
    while child < size:
        child += heap[np.uintp(child + 1)].priority < heap[np.uintp(child)].priority
        if last.priority <= heap[np.uintp(child)].priority:
            break
        heap[np.uintp(hole)] = heap[np.uintp(child)]
        hole, child = child, 2 * child + 1
    heap[hole] = last
