"""The fields of Tiled's JSON format that matter, with their defaults and bounds.

As Tiled advises, unknown fields are ignored. Parts that have names of their own stay plain tables
here and are checked one by one, so that a fault can be reported under that name.
"""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import GID_MASK
from ecs_tiles.formats.typed_json import reworded

FAR = 10**9
"""No coordinate in pixels or tiles, angle or duration goes past this. Nor does NaN pass."""

Table = dict[str, Any]
Number = Annotated[float, Meta(ge=-FAR, le=FAR)]
Whole = Annotated[int, Meta(ge=-FAR, le=FAR)]
Count = Annotated[int, Meta(ge=0, le=FAR)]
Opacity = Annotated[float, Meta(ge=0, le=FAR)]
Factor = Annotated[float, Meta(ge=-1000, le=1000)]
Pixels = Annotated[int, Meta(ge=0, le=limits.PICTURE_SIDE)]
Shift = Annotated[int, Meta(ge=-limits.PICTURE_SIDE, le=limits.PICTURE_SIDE)]
TileSide = Annotated[int, Meta(ge=1, le=limits.PICTURE_SIDE)]
TileId = Annotated[int, Meta(ge=0, le=GID_MASK)]
Gid = Annotated[int, Meta(ge=0, le=0xFFFF_FFFF)]

T = TypeVar("T")


def check(raw: object, kind: type[T], where: str) -> T:
    """`raw` as a `kind`. Numbers and bools may be text, as they all are in XML."""
    try:
        return msgspec.convert(raw, kind, strict=False)
    except msgspec.ValidationError as error:
        raise reworded(error, where, raw) from None


class Property(Struct):
    name: str = ""
    type: str = ""
    value: Any = None
    propertytype: str = ""
    member_type: str = field(default="", name="propertyType")
    """What a project calls `propertytype`."""

    @property
    def custom_type(self) -> str:
        return self.propertytype or self.member_type


class CustomType(Struct, rename="camel"):
    name: str
    type: str = "enum"
    members: list[Property] = []
    use_as: list[str] = field(default_factory=lambda: ["property"])
    values: list[str] = []
    values_as_flags: bool = False


class ObjectType(Struct):
    name: str
    properties: list[Property] = []


class Project(Struct, rename="camel"):
    folders: list[str] = []
    property_types: list[CustomType] = []
    object_types_file: str = ""


class Described(Struct, kw_only=True):
    name: str = ""
    class_name: str = field(default="", name="class")
    type: str = ""
    """For tiles and objects, the class in every version of Tiled but 1.9."""
    properties: list[Property] | Table | None = None
    propertytypes: dict[str, str] = {}
    """Before Tiled 1.2, when properties were a table."""


class Pictured(Described, kw_only=True):
    image: str = ""
    imagedata: str = ""
    """A picture embedded as base64, which only XML can have."""
    transparentcolor: str = ""


class Point(Struct):
    x: Number = 0
    y: Number = 0


class Text(Struct):
    text: str = ""
    fontfamily: str = "sans-serif"
    pixelsize: TileSide = 16
    color: str = ""
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    kerning: bool = True
    wrap: bool = False
    halign: Literal["left", "center", "right", "justify"] = "left"
    valign: Literal["top", "center", "bottom"] = "top"


class Object(Described, kw_only=True):
    id: Whole = 0
    x: Number = 0.0
    y: Number = 0.0
    width: Number = 0.0
    height: Number = 0.0
    rotation: Number = 0.0
    opacity: Opacity = 1.0
    visible: bool = True
    gid: Gid = 0
    template: str = ""
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Text | None = None


class TilesetLink(Struct):
    firstgid: Annotated[int, Meta(ge=1, le=GID_MASK)] = 1
    source: str = ""


class Template(Struct):
    object: Table
    tileset: TilesetLink | None = None


class Chunk(Struct):
    width: Count
    height: Count
    x: Whole = 0
    y: Whole = 0
    data: str | list[Gid] = ""


class Layer(Pictured, kw_only=True):
    visible: bool = True
    opacity: Opacity = 1.0
    tintcolor: str = ""
    mode: str = "normal"
    x: Number = 0.0
    y: Number = 0.0
    offsetx: Number | None = None
    offsety: Number | None = None
    parallaxx: Factor = 1.0
    parallaxy: Factor = 1.0
    # A tile layer's:
    width: Count | None = None
    height: Count | None = None
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    data: str | list[Gid] | None = None
    chunks: list[Chunk] = []
    # An object layer's, an image layer's and a group's:
    objects: list[Table] = []
    draworder: Literal["topdown", "index"] = "topdown"
    repeatx: bool = False
    repeaty: bool = False
    layers: list[Table] = []


class Frame(Struct):
    tileid: TileId
    duration: Count


class Tile(Pictured, kw_only=True):
    id: TileId
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    animation: list[Frame] = []
    objectgroup: Layer | None = None


class TileOffset(Struct):
    x: Shift = 0
    y: Shift = 0


class Tileset(Pictured, kw_only=True):
    tilewidth: Pixels = 0
    tileheight: Pixels = 0
    margin: Pixels = 0
    spacing: Pixels = 0
    columns: Whole = 0
    imagewidth: Number = 0
    imageheight: Number = 0
    """These three are as they were when the tileset was saved. The picture may have changed."""
    tileoffset: TileOffset = field(default_factory=TileOffset)
    objectalignment: str = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    tiles: list[Table] | dict[str, Table] = []
    # Before Tiled 1.2, when `tiles` too was a table by id:
    tileproperties: dict[str, Table] = {}
    tilepropertytypes: dict[str, Table] = {}


class Map(Described, kw_only=True):
    width: Count
    height: Count
    tilewidth: TileSide
    tileheight: TileSide
    orientation: str = "orthogonal"
    infinite: bool = False
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    backgroundcolor: str = ""
    parallaxoriginx: Number = 0.0
    parallaxoriginy: Number = 0.0
    tilesets: list[Table] = []
    layers: list[Table] = []
