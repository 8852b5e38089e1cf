"""Putting commands in order of depth."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Order = NDArray[np.int64]

_FEW = 400


def back_to_front(commands: NDArray[Any]) -> Order:
    """The indexes of `commands` by (layer, y), ties as given."""
    keys = [commands["y"], commands["layer"]]
    if len(commands) > _FEW:
        keys = [_narrowed(np.ascontiguousarray(key)) for key in keys]
    return np.lexsort(keys)


def _narrowed(key: NDArray[np.int32]) -> NDArray[Any]:
    """The key in as few bytes as will do. numpy sorts two bytes or fewer in linear time."""
    least = key.min()
    return np.asarray(key - least, np.min_scalar_type(int(key.max()) - int(least)))
