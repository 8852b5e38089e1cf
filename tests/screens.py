"""Drawing a world, and finding things in the picture."""

import numpy as np
import pygame

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def block(color, size=(4, 6)):
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(color)
    return surface


def numbered(columns, rows, blue=99):
    """A sheet of 2x2 frames, each of the colour (column, row, blue)."""
    surface = pygame.Surface((2 * columns, 2 * rows))
    for column, row in np.ndindex(columns, rows):
        surface.fill((column, row, blue), (2 * column, 2 * row, 2, 2))
    return surface


def drawn(world, alpha=1.0, camera=None):
    surface = pygame.Surface((camera or world.camera).view, depth=32)
    world.draw(surface, alpha, camera)
    return pygame.surfarray.array3d(surface)


def box(pixels, color):
    """Left, top, width and height of a colour."""
    xs, ys = np.nonzero((pixels == color).all(axis=2))
    return (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1) if len(xs) else None
