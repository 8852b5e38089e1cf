"""The fields of LDtk's JSON that matter, from version 0.9 to 1.5, with their defaults and bounds.

A layer's tiles and values, which are most of a file, stay as text until their level is opened.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, field

from ecs_tiles.formats import limits
from ecs_tiles.formats.tiled.elements import Count, Factor, Number, Opacity, Pixels, TileSide, Whole

Share = Annotated[float, Meta(ge=-1000, le=1000)]
"""A pivot: from 0 at the left or top to 1 at the right or bottom, though it may lie outside."""
Value = Annotated[int, Meta(ge=0, le=limits.INT_GRID_VALUE)]
NO_ITEMS = Raw(b"[]")


class Tile(Struct, gc=False):
    px: tuple[Whole, Whole]
    """Its place in the layer."""
    src: tuple[Whole, Whole]
    """Its place in the tileset's picture."""
    f: Annotated[int, Meta(ge=0, le=3)] = 0
    """Bit 0 flips it in x, and bit 1 in y."""
    a: Opacity = 1.0


class Field(Struct):
    identifier: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(name="__value", default=None)


class Point(Struct):
    cx: Whole
    cy: Whole


class Reference(Struct, rename="camel"):
    entity_iid: str
    level_iid: str = ""


class TileRect(Struct, rename="camel"):
    tileset_uid: int
    x: Whole
    y: Whole
    w: Count
    h: Count


class Entity(Struct, rename="camel"):
    identifier: str = field(name="__identifier")
    px: tuple[Number, Number]
    """Where its pivot is."""
    width: Count
    height: Count
    pivot: tuple[Share, Share] = field(name="__pivot", default=(0.0, 0.0))
    tags: tuple[str, ...] = field(name="__tags", default=())
    iid: str = ""
    """Since 1.0."""
    def_uid: int = -1
    field_instances: list[Field] = []


class Layer(Struct, rename="camel"):
    identifier: str = field(name="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = field(name="__type")
    grid: TileSide = field(name="__gridSize")
    columns: Whole = field(name="__cWid")
    rows: Whole = field(name="__cHei")
    opacity: Opacity = field(name="__opacity", default=1.0)
    offset_x: Whole = field(name="__pxTotalOffsetX", default=0)
    offset_y: Whole = field(name="__pxTotalOffsetY", default=0)
    tileset_uid: int | None = field(name="__tilesetDefUid", default=None)
    layer_def_uid: int = -1
    visible: bool = True
    int_grid_csv: Raw = NO_ITEMS
    grid_tiles: Raw = NO_ITEMS
    auto_layer_tiles: Raw = NO_ITEMS
    entity_instances: list[Entity] = []


class Placement(Struct, rename="camel"):
    """Of a background picture."""

    top_left_px: tuple[Number, Number]
    scale: tuple[Opacity, Opacity]
    crop_rect: tuple[Number, Number, Opacity, Opacity]


class Level(Struct, rename="camel"):
    identifier: str
    px_wid: Count
    px_hei: Count
    iid: str = ""
    world_x: Whole = 0
    world_y: Whole = 0
    world_depth: int = 0
    color: str | None = field(name="__bgColor", default=None)
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Share = 0.5
    bg_pivot_y: Share = 0.5
    placement: Placement | None = field(name="__bgPos", default=None)
    external_rel_path: str | None = None
    field_instances: list[Field] = []
    layer_instances: list[Layer] | None = None
    """Front to back. None if they are in a file of their own."""


class World(Struct, rename="camel"):
    identifier: str = ""
    world_layout: str | None = None
    levels: list[Level] = []


class IntGridValue(Struct, rename="camel"):
    value: Value
    identifier: str | None = None
    color: str = ""
    group_uid: int = 0


class IntGridGroup(Struct):
    uid: int
    identifier: str | None = None


class LayerDef(Struct, rename="camel"):
    uid: int = -1
    int_grid_values: list[IntGridValue] = []
    int_grid_values_groups: list[IntGridGroup] = []
    parallax_factor_x: Factor = 0.0
    parallax_factor_y: Factor = 0.0
    parallax_scaling: bool = True
    tile_pivot_x: Share = 0.0
    tile_pivot_y: Share = 0.0


class EntityDef(Struct, rename="camel"):
    uid: int = -1
    render_mode: str = "Rectangle"
    resizable_y: bool = False


class EnumTag(Struct, rename="camel"):
    enum_value_id: str
    tile_ids: list[Count] = []


class CustomData(Struct, rename="camel"):
    tile_id: Count
    data: str


class TilesetDef(Struct, rename="camel"):
    uid: int
    identifier: str
    tile_grid_size: TileSide
    px_wid: Pixels = 0
    px_hei: Pixels = 0
    """The picture's size when the project was saved, which the tiles' ids go by."""
    rel_path: str | None = None
    padding: Pixels = 0
    spacing: Pixels = 0
    enum_tags: list[EnumTag] = []
    custom_data: list[CustomData] = []


class Definitions(Struct):
    layers: list[LayerDef] = []
    entities: list[EntityDef] = []
    tilesets: list[TilesetDef] = []


class Project(World, rename="camel"):
    """It holds the levels itself, unless it has several `worlds`."""

    defs: Definitions = field(default_factory=Definitions)
    worlds: list[World] = []


class Version(Struct, rename="camel"):
    json_version: str = ""
