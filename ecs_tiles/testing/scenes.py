"""Worlds from rows of characters, and back."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from textwrap import dedent
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Identity, Position
from ecs_tiles.scenes.game import Game, world_of
from ecs_tiles.tilemap.axes import cell_under_feet
from ecs_tiles.tilemap.map import TileMap, axes_of
from ecs_tiles.world import World, engine_of

_characters: WeakKeyDictionary[World, dict[int | str, str]] = WeakKeyDictionary()
"""For each world that `scene` made: the character of each entity and of each unit type."""


def scene(
    rows: str,
    legend: Mapping[str, str | Sequence[Any]] = {},
    *,
    units: str | Path | None = None,
    tile_size: int | tuple[int, int] = 32,
    view: tuple[int, int] | None = None,
    seed: int = 0,
    dt: float = 1 / 60,
) -> World:
    """A world where `#` is solid, `.` is open, and the legend's characters are units.

    A character stands for what `spawn` takes: a type's name from the `units` file, or a list of
    components, which may begin with such a name. It is also the name of its units, for `find`.
    The view is the whole map, unless given.
    """
    tiles = TileMap.from_ascii(rows, tile_size)
    world = World(
        tiles, view or (min(tiles.pixel_size[0], 4096), min(tiles.pixel_size[1], 4096)), seed, dt
    )
    if units is not None:
        world.load_units(units)
    characters = _characters[world] = {
        entry: char for char, entry in legend.items() if isinstance(entry, str)
    }
    for row, line in enumerate(dedent(rows.replace("\r\n", "\n")).strip("\n").splitlines()):
        for col, char in enumerate(line):
            if char in legend:
                entry = legend[char]
                parts = deepcopy(entry if isinstance(entry, list | tuple) else [entry])
                characters[world.spawn(*parts, at=(col, row), name=char)] = char
            elif char not in "#. ":
                raise ValueError(f'"{char}" at ({col}, {row}) is not in the legend.')
    return world


def as_text(game: World | Game) -> str:
    """The map as rows of characters. Of several units in a cell, the oldest shows.

    A unit that is not from a legend shows as the first letter of its name or type, or else as `@`.
    """
    return "\n".join(map("".join, _cells(world_of(game))))


def excerpt(world: World, width: int, height: int) -> str:
    """`as_text`, cut down to so many cells round the followed unit, or else the oldest."""
    tiles, units = world.map, dict(world.query(Position))
    (at,) = units.get(world.camera.target or 0) or next(iter(units.values()), (Position(),))
    col, row = cell_under_feet(axes_of(tiles), at.x, at.y)
    left = max(min(col - width // 2, tiles.width - width), 0)
    top = max(min(row - height // 2, tiles.height - height), 0)
    lines = list(map("".join, _cells(world)[top : top + height, left : left + width]))
    if tiles.width > width or tiles.height > height:
        lines.append(f"From cell ({left}, {top}) of {tiles.width}x{tiles.height}.")
    return "\n".join(lines)


def _cells(world: World) -> NDArray[np.str_]:
    tiles, characters = world.map, _characters.get(world, {})
    cells = np.where(tiles.solid, "#", ".")
    for entity, (position,) in reversed(list(world.query(Position))):
        identity = engine_of(world).entities.find(entity, Identity) or Identity()
        char = characters.get(entity) or characters.get(identity.type)
        col, row = cell_under_feet(axes_of(tiles), position.x, position.y)
        cells[row, col] = char or (identity.name or identity.type or "@")[0]
    return cells
