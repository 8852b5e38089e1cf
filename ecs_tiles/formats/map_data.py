"""A map as plain data, the same whether it came from Tiled, LDtk or a scene's `[map]` table.

Pixels are the world's: (0, 0) is the top-left corner of cell (0, 0), whatever `MapData.origin` is.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.formats.names import fold
from ecs_tiles.sealed import Sealed

Color = tuple[int, int, int, int]
"""Red, green, blue and alpha, each 0 to 255."""

Properties = dict[str, Any]

# A gid's top bits say how its tile is flipped. The diagonal flip applies first.
FLIP_X = 0x8000_0000
FLIP_Y = 0x4000_0000
FLIP_DIAGONAL = 0x2000_0000
GID_MASK = 0x0FFF_FFFF

OBJECT_EDITS = [0]
"""Counts changes to named objects, on any map: areas and routes are worked out from those."""

Measure = Callable[[Path | bytes], tuple[int, int]]
"""Gives a picture's real width and height, or raises `DataError`."""


class Depth(Enum):
    """Where a layer is drawn, compared with units."""

    BELOW = "below"
    SORTED = "sorted"
    ABOVE = "above"


@dataclass(frozen=True)
class Picture:
    """A picture file, or the bytes of one that is embedded in a map."""

    source: Path | bytes
    size: tuple[int, int]
    """Its real width and height, whatever the map claims."""
    color_key: tuple[int, int, int] | None = None


@dataclass(frozen=True, kw_only=True)
class Text:
    """What a text object says, and how it is set."""

    text: str = ""
    font: str = "sans-serif"
    size: int = 16
    """In pixels."""
    color: Color = (0, 0, 0, 255)
    styles: frozenset[str] = frozenset()
    """Any of bold, italic, underline, strikeout, kerning and wrap."""
    align: tuple[str, str] = ("left", "top")
    """Left, center, right or justify; then top, center or bottom."""


@dataclass(kw_only=True)
class MapObject(Sealed):
    """A shape, tile or text placed freely on an object layer, or a tile's collision shape."""

    id: int = 0
    name: str = ""
    class_name: str = ""
    shape: Literal[
        "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"
    ] = "rectangle"
    x: float = 0.0
    y: float = 0.0
    """Its anchor, without the layer's offset: a box's top-left, or a tile's alignment point."""
    width: float = 0.0
    height: float = 0.0
    rotation: float = 0.0
    """Degrees clockwise about the anchor."""
    points: tuple[tuple[float, float], ...] = ()
    """A polygon's or polyline's corners, from the anchor."""
    gid: int = 0
    text: Text | None = None
    visible: bool = True
    opacity: float = 1.0
    properties: Properties = field(default_factory=dict)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__ and name != "visible" and (self.name or name == "name"):
            OBJECT_EDITS[0] += 1
        super().__setattr__(name, value)

    @property
    def label(self) -> str:
        """What a message calls it, so that it can be found in its editor."""
        return f"object {self.id}"


@dataclass(kw_only=True)
class LdtkEntity(MapObject):
    """An entity of an LDtk level. Its class is its identifier, and its fields are properties."""

    iid: str = ""
    tags: tuple[str, ...] = ()
    pivot: tuple[float, float] = (0.0, 0.0)
    """As a share of its width and height."""
    upright: bool = False
    """Whether its feet are at its bottom, like those of a tile object."""

    @property
    def label(self) -> str:
        x, y = self.x + self.pivot[0] * self.width, self.y + self.pivot[1] * self.height
        return f"{self.class_name} at {x:.0f}, {y:.0f} px"


@dataclass(frozen=True)
class FarEntity:
    """The value of a field that refers to an entity in another level."""

    level: str
    iid: str

    def __str__(self) -> str:
        return f"an entity of level {self.level}"


@dataclass(kw_only=True)
class Tile:
    """What one tile has beyond its place in its tileset's picture."""

    class_name: str = ""
    picture: Picture | None = None
    """In a collection, the tile's own picture."""
    rect: tuple[int, int, int, int] | None = None
    """The part of its own picture that it shows: x, y, width, height."""
    color: Color | None = None
    """For a tile without a picture: the colour that fills it."""
    animation: tuple[tuple[int, int], ...] = ()
    """Frames: a tile's id in the same tileset, and milliseconds."""
    shapes: list[MapObject] = field(default_factory=list)
    """Collision shapes, in pixels from the tile's top-left."""
    properties: Properties = field(default_factory=dict)


@dataclass(kw_only=True)
class Tileset:
    """Tiles cut from one picture or, without one, a collection of the tiles in `tiles`."""

    name: str = ""
    class_name: str = ""
    first_gid: int = 1
    tile_size: tuple[int, int]
    picture: Picture | None = None
    columns: int = 0
    count: int = 0
    """The tiles in the picture. Like `columns`, it is worked out from the real picture."""
    margin: int = 0
    spacing: int = 0
    offset: tuple[int, int] = (0, 0)
    opacity: float = 1.0
    alignment: tuple[float, float] = (0.0, 1.0)
    """A tile object's anchor, as a share of its width and height: bottom-left by default."""
    fit_to_grid: bool = False
    """Whether tiles are scaled to the map's cells."""
    keep_aspect: bool = False
    """Whether a scaled tile keeps its proportions."""
    tiles: dict[int, Tile] = field(default_factory=dict)
    properties: Properties = field(default_factory=dict)

    @property
    def end_gid(self) -> int:
        """The gid after its last."""
        return self.first_gid + max(self.count, max(self.tiles, default=0) + 1)

    def has(self, tile_id: int) -> bool:
        return 0 <= tile_id < self.count if self.picture else tile_id in self.tiles

    def size_of(self, tile_id: int) -> tuple[int, int]:
        """A tile's width and height in pixels, before any scaling."""
        tile = self.tiles.get(tile_id)
        if tile is None or tile.picture is None:
            return self.tile_size
        return tile.rect[2:] if tile.rect else tile.picture.size


class ObjectId(int):
    """The value of a property that refers to an object."""


@dataclass(kw_only=True, eq=False)
class Layer(Sealed):
    """What all layers have. Groups are dissolved: their settings are already worked in."""

    name: str = ""
    groups: tuple[str, ...] = ()
    """The groups that hold it, outermost first."""
    class_name: str = ""
    visible: bool = True
    opacity: float = 1.0
    tint: Color = (255, 255, 255, 255)
    offset: tuple[float, float] = (0.0, 0.0)
    parallax: tuple[float, float] = (1.0, 1.0)
    blend: str = "normal"
    depth: Depth = Depth.BELOW
    properties: Properties = field(default_factory=dict)


@dataclass(kw_only=True, eq=False)
class TileLayer(Layer):
    tiles: NDArray[np.uint32]
    """Gids by `[row, col]`, of the map's size; 0 is empty. Writable; assigning copies in."""
    parallax_scales: bool = False
    """As in LDtk: it is scaled by its x parallax, and its parallax starts from the map's corner."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "tiles" and name in self.__dict__:
            self.tiles[...] = value
        else:
            super().__setattr__(name, value)


@dataclass(kw_only=True, eq=False)
class IntGridLayer(TileLayer):
    """The values of an LDtk layer. Each is the id of a tile in the tileset `NAME values`."""


@dataclass(kw_only=True, eq=False)
class ObjectLayer(Layer):
    objects: list[MapObject] = field(default_factory=list)
    top_down: bool = True
    """Whether objects are drawn by their y, rather than in file order."""


@dataclass(kw_only=True, eq=False)
class ImageLayer(Layer):
    picture: Picture | None = None
    repeat: tuple[bool, bool] = (False, False)
    crop: tuple[float, float, float, float] | None = None
    """The part of the picture that it shows: x, y, width, height. Past an edge, it starts again."""
    size: tuple[int, int] | None = None
    """The width and height that the part is scaled to."""


@dataclass(kw_only=True, eq=False)
class MapData:
    width: int
    height: int
    tile_size: tuple[int, int]
    source: Path | None = None
    origin: tuple[int, int] = (0, 0)
    """The cell in Tiled that is (0, 0) here. Only an infinite map has another."""
    render_order: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    background: Color | None = None
    parallax_origin: tuple[float, float] = (0.0, 0.0)
    tilesets: list[Tileset] = field(default_factory=list)
    """By ascending first gid."""
    layers: list[Layer] = field(default_factory=list)
    """Back to front."""
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    """What the file holds that has no effect, or not the intended one."""

    @property
    def free_gid(self) -> int:
        """The first gid for one more tileset."""
        return max((tileset.end_gid for tileset in self.tilesets), default=1)

    def locate(self, gid: int) -> tuple[Tileset, int] | None:
        """The tileset that has `gid` and the tile's id in it, or None if there is no such tile."""
        gid &= GID_MASK
        if not (count := bisect_right(self.tilesets, gid, key=attrgetter("first_gid"))):
            return None
        tileset = self.tilesets[count - 1]
        return (tileset, tile_id) if tileset.has(tile_id := gid - tileset.first_gid) else None

    def tile(self, gid: int) -> Tile:
        """The class, shapes and properties of `gid`'s tile: an empty `Tile` if it has none."""
        found = self.locate(gid)
        return (found and found[0].tiles.get(found[1])) or Tile()


def used_gids(tiles: NDArray[np.uint32]) -> list[int]:
    """The gids in `tiles`, without their flips or 0, in ascending order."""
    gids = tiles & np.uint32(GID_MASK)
    used = np.zeros(int(gids.max(initial=0)) + 1, np.bool_)
    used[gids] = True
    return [int(gid) for gid in np.flatnonzero(used) if gid]


def property_named(properties: Properties, name: str) -> Any:
    """The property called `name` in any letter case, or None."""
    return next((value for key, value in properties.items() if fold(key) == name), None)


def tiles_in(
    picture: Picture, tile_size: tuple[int, int], margin: int = 0, spacing: int = 0
) -> tuple[int, int]:
    """How many columns and rows of whole tiles a picture holds."""
    columns, rows = (
        max(0, (whole - margin + spacing) // (side + spacing))
        for whole, side in zip(picture.size, tile_size, strict=True)
    )
    return columns, rows
