"""What the compositor is told to paint."""

from typing import Annotated, Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Records, record

DRAW_COMMAND = record(
    ("frame", np.int32),  # An id in the atlas.
    ("left", np.int32),  # The frame's top-left corner, in canvas pixels, before any turning.
    ("top", np.int32),
    ("layer", np.int32),  # Commands are sorted by (layer, y). Painting ignores both.
    ("y", np.int32),  # In world pixels. A unit's is floor(Position.y), half a tile above its feet.
    ("tint", np.uint32),  # 0xRRGGBB, which multiplies the frame's colours.
    ("opacity", np.uint8),  # 0 to 255.
    ("flash", np.uint8),  # How far toward white, 0 to 255.
    ("turned", np.bool_),  # Whether the `POSE` with the same index turns or scales it.
)
"""One frame at one place."""
DrawCommands = Annotated[Records, ArrayOf(DRAW_COMMAND)]

NO_TINT = 0xFF_FFFF


@inline
def color_of(command: Any) -> int:
    """What a command's pixels are multiplied by, as 0xAARRGGBB, with its flash above that."""
    opacity, flash = i64(command["opacity"]), i64(command["flash"])
    return flash << 32 | opacity << 24 | i64(command["tint"]) & NO_TINT
