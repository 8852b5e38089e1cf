"""Annotations for arrays. A kernel's signature is read from these."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray


class ArrayOf:
    """The `Annotated` metadata that gives an array's element type and its number of dimensions."""

    def __init__(self, dtype: DTypeLike, dimensions: int = 1) -> None:
        self.dtype, self.dimensions = np.dtype(dtype), dimensions


def record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """A record type whose fields read as attributes, in kernels whether compiled or not."""
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


Records: TypeAlias = NDArray[Any]
"""For a kernel's parameter, add the record type: `Annotated[Records, ArrayOf(ORDER)]`."""

Flags = Annotated[NDArray[np.bool_], ArrayOf(np.bool_)]
Bytes = Annotated[NDArray[np.uint8], ArrayOf(np.uint8)]
Int32s = Annotated[NDArray[np.int32], ArrayOf(np.int32)]
Ints = Annotated[NDArray[np.int64], ArrayOf(np.int64)]
Floats = Annotated[NDArray[np.float64], ArrayOf(np.float64)]
Masks = Annotated[NDArray[np.uint64], ArrayOf(np.uint64)]
Pixels = Annotated[NDArray[np.uint32], ArrayOf(np.uint32)]

Flags2D = Annotated[NDArray[np.bool_], ArrayOf(np.bool_, 2)]
Bytes2D = Annotated[NDArray[np.uint8], ArrayOf(np.uint8, 2)]
Int32s2D = Annotated[NDArray[np.int32], ArrayOf(np.int32, 2)]
Ints2D = Annotated[NDArray[np.int64], ArrayOf(np.int64, 2)]
Floats2D = Annotated[NDArray[np.float64], ArrayOf(np.float64, 2)]
Pixels2D = Annotated[NDArray[np.uint32], ArrayOf(np.uint32, 2)]

Slots = Ints
"""Indexes into the entities' tables."""


def joined(first: Records, second: Records) -> Records:
    """Records are copied much faster as bytes."""
    return np.concatenate([first.view(np.uint8), second.view(np.uint8)]).view(first.dtype)
