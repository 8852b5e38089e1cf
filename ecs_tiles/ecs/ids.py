"""Entity ids in bulk."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.jit.types import Ints

OneOrMany: TypeAlias = int | Iterable[int] | NDArray[np.integer[Any]]
"""One entity, or any number of them."""


def as_ids(entities: Any) -> Ints:
    listed = isinstance(entities, np.ndarray) or not isinstance(entities, Iterable)
    ids = np.atleast_1d(entities if listed else list(entities))
    if ids.ndim > 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise TypeError(f"Entities are whole numbers, one or a list of them, not {entities!r:.60}.")
    return ids.astype(np.int64, copy=False)
