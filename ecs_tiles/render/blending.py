"""Tiled's blend modes other than "normal", by the formulas of the W3C's compositing standard."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import (
    ArrayOf,
    Pixels,
    Pixels2D,
)
from ecs_tiles.render.atlas import Atlas, Frames
from ecs_tiles.render.draw_commands import DrawCommands

Shades = NDArray[np.float64]


def _hard_light(over: Shades, under: Shades) -> Shades:
    return np.where(over <= 0.5, 2 * over * under, 1 - 2 * (1 - over) * (1 - under))


def _soft_light(over: Shades, under: Shades) -> Shades:
    lightest = np.where(under <= 0.25, ((16 * under - 12) * under + 4) * under, np.sqrt(under))
    return under + (2 * over - 1) * np.where(over <= 0.5, under * (1 - under), lightest - under)


MODES: dict[str, Callable[[Shades, Shades], Shades]] = {
    "add": np.add,
    "multiply": np.multiply,
    "screen": lambda over, under: over + under - over * under,
    "overlay": lambda over, under: _hard_light(under, over),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color-dodge": lambda over, under: np.minimum(under / np.maximum(1 - over, 1e-9), 1),
    "color-burn": lambda over, under: 1 - np.minimum((1 - under) / np.maximum(over, 1e-9), 1),
    "hard-light": _hard_light,
    "soft-light": _soft_light,
    "difference": lambda over, under: np.abs(over - under),
    "exclusion": lambda over, under: over + under - 2 * over * under,
}


def blend(canvas: Pixels2D, commands: DrawCommands, atlas: Atlas, mode: str) -> None:
    """Paint commands, back to front, in one of `MODES`."""
    _blend(canvas, commands, atlas.arrays.frames, atlas.arrays.pixels, _table(mode))


@cache
def _table(mode: str) -> NDArray[np.int16]:
    """A mode's result by `[over, under]`. It may exceed 255: clamping comes after opacity."""
    shades = np.linspace(0, 1, 256)
    result: Shades = MODES[mode](shades[:, None], shades[None, :]) * 255
    return result.round().astype(np.int16)


@kernel
def _blend(
    canvas: Pixels2D,
    commands: DrawCommands,
    frames: Frames,
    pixels: Pixels,
    table: Annotated[NDArray[np.int16], ArrayOf(np.int16, 2)],
) -> None:
    for command in commands:
        frame = frames[command["frame"]]
        tint, opacity = i64(command["tint"]), i64(command["opacity"])
        left, top = command["left"] + frame["left"], command["top"] + frame["top"]
        for y in range(max(top, 0), min(top + frame["height"], canvas.shape[0])):
            start = frame["pixels"] + (y - top) * frame["width"] - left
            for x in range(max(left, 0), min(left + frame["width"], canvas.shape[1])):
                pixel, behind = i64(pixels[start + x]), i64(canvas[y, x])
                if pixel > 0xFF_FFFF:
                    canvas[y, x] = _blend_pixel(pixel, behind, tint, opacity, table)


@inline
def _blend_pixel(pixel: int, behind: int, tint: int, opacity: int, table: NDArray[Any]) -> int:
    alpha = ((pixel >> 24) * opacity + 255) // 256
    result = 0xFF00_0000
    for shift in range(0, 24, 8):
        over = ((pixel >> shift & 255) * (tint >> shift & 255) + 255) // 256
        under = behind >> shift & 255
        mixed = i64(table[over, under]) * (alpha + 1) + under * (256 - alpha)
        result |= min(mixed // 256, 255) << shift
    return result
