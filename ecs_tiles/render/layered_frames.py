"""A frame whose layers lie apart in its sheet, painted into one."""

import numpy as np

from ecs_tiles.formats.sheet_data import Cut
from ecs_tiles.render.blending import MODES
from ecs_tiles.render.pictures import Rgba


def flattened(pixels: Rgba, frame: Cut) -> Rgba:
    """By the W3C's formula for blending, in which a mode counts only where something is below."""
    canvas = np.zeros((frame.height, frame.width, 4), np.uint8)
    for cut, mode in frame.layers:
        target = canvas[cut.top :, cut.left :][: cut.height, : cut.width]
        over, under = pixels[cut.y :, cut.x :][: cut.height, : cut.width] / 255, target / 255
        color, alpha, below = over[..., :3], over[..., 3:], under[..., 3:]
        if mode != "normal":
            color = color + below * (MODES[mode](color, under[..., :3]).clip(0, 1) - color)
        covered = alpha + below * (1 - alpha)
        color = (alpha * color + below * (1 - alpha) * under[..., :3]) / np.maximum(covered, 1e-9)
        target[...] = (np.concatenate([color, covered], axis=2) * 255).round()
    return canvas
