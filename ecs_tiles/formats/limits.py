"""The sizes past which input is refused. All lie well above real use."""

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
