"""The sizes past which input is refused. All lie well above real use."""

from ecs_tiles.errors import DataError

FILE_BYTES = 512 * 2**20
"""The size of any one data file."""

MAP_SIDE = 16_384
"""A map's width or height, in tiles."""

MAP_CELLS = 2**28
"""Width times height times tile layers."""

LAYERS = 1_024
"""The layers of one map, of all kinds."""

LEVELS = 65_536
"""The levels of an LDtk project, or the maps of a Tiled world."""

TILESETS = 16_384
"""The tilesets of an LDtk level, which has one for each offset and opacity of its tiles."""

INT_GRID_VALUE = 2**20
"""A value in an IntGrid layer."""

PICTURE_SIDE = 16_384
"""The width or height of a picture or a tile, in pixels."""

PICTURE_PIXELS = 2**26
"""A picture's width times its height."""

ENTITIES = 4_000_000
"""The entities alive in one world."""

ENTITY_IDS = 2**40
"""The ids that a saved world may have used up."""

SAVE_BYTES = 2**30
"""The size of a save or a replay before it is compressed."""

NESTING = 32
"""The depth of groups, class properties, templates, tables and `extends`."""


def check_map(where: object, width: int, height: int, cells: int) -> None:
    """Refuse a map of this size in tiles, with so many cells in all its tile layers."""
    if not all(1 <= side <= MAP_SIDE for side in (width, height)):
        raise DataError(
            f"{where}: the map spans {width:,} by {height:,} tiles. "
            f"The limit is 1 to {MAP_SIDE:,} a side."
        )
    if cells > MAP_CELLS:
        raise DataError(f"{where}: its layers have more cells than the limit of {MAP_CELLS:,}.")


def picture_fits(width: float, height: float) -> bool:
    return max(width, height) <= PICTURE_SIDE and width * height <= PICTURE_PIXELS
