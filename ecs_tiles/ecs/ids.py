"""Entity ids in bulk, and in kernels."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Ints

OneOrMany: TypeAlias = int | Iterable[int] | NDArray[np.integer[Any]]
"""One entity, or any number of them."""


def as_ids(entities: Any) -> Ints:
    listed = isinstance(entities, np.ndarray) or not isinstance(entities, Iterable)
    ids = np.atleast_1d(entities if listed else list(entities))
    if ids.ndim > 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise TypeError(f"Entities are whole numbers, one or a list of them, not {entities!r:.60}.")
    return ids.astype(np.int64, copy=False)


def as_list(entities: Any) -> list[int]:
    """Like `as_ids`. A list of ints comes back as it is."""
    if type(entities) is list and {int}.issuperset(map(type, entities)):
        return entities
    return as_ids(entities).tolist()  # type: ignore[no-any-return]


@inline
def slot_of(ids: Ints, entity: int) -> int:
    """An entity's slot, or 0. It is a binary search that steps over the holes."""
    low, high = 1, len(ids)
    if 0 < entity < high and ids[entity] == entity:
        return entity
    while low < high:
        middle = slot = (low + high) // 2
        while slot > low and ids[slot] == 0:
            slot -= 1
        if ids[slot] == entity > 0:
            return slot
        low, high = (low, slot) if ids[slot] > entity else (middle + 1, high)
    return 0
