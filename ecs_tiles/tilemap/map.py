"""The map as a game sees it: its size, what is solid, and what lies where."""

from collections.abc import Iterable, Mapping, Sequence
from operator import index
from textwrap import dedent

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.errors import DataError, ErrorList, hint, printable
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import (
    Depth,
    Layer,
    LdtkEntity,
    MapData,
    MapObject,
    ObjectLayer,
    Properties,
    Tile,
    TileLayer,
)
from ecs_tiles.formats.names import fold
from ecs_tiles.sealed import Sealed
from ecs_tiles.tilemap import lookup, shapes
from ecs_tiles.tilemap.axes import Axis
from ecs_tiles.tilemap.coverage import covered
from ecs_tiles.tilemap.form_grid import FormGrid
from ecs_tiles.tilemap.forms import OPEN
from ecs_tiles.tilemap.solids import GROUND, WALL, Solids


class TileMap(Sealed):
    """A map's data, and which of its cells stop a Body.

    `solid` names the layers that block. `obstacles` does so too, by kind: `{"water": ["Lake"]}`.
    `depth` says where layers are drawn. Objects whose class is in `units` are left to be spawned,
    and make no cell solid.
    """

    _settings = "solid", "obstacle"
    data: MapData
    layers: list[Layer]
    """Back to front."""
    properties: Properties
    """The map's own custom properties."""
    obstacles: list[str]
    """The kinds of obstacle on this map. The first is "wall"."""
    warnings: list[str]
    """What the map holds that has no effect, such as a collision shape of zero width."""
    objects: tuple[MapObject, ...]
    """The objects of all layers, in file order."""

    def __init__(
        self,
        data: MapData,
        solid: Sequence[str] = (),
        depth: Mapping[str, Depth] = {},
        obstacles: Mapping[str, Sequence[str]] = {},
        units: Iterable[str] = (),
    ) -> None:
        _check_size(data)
        kinds: dict[Layer, str] = {}
        values: list[tuple[Tile, str]] = []
        depths: dict[Layer, Depth] = {}
        with ErrorList() as errors:
            for kind, names in [(WALL, solid), *obstacles.items()]:
                for name in [names] if isinstance(names, str) else names:
                    with errors.caught():
                        key = "solid" if names is solid else f"obstacles.{kind}"
                        layers, tiles = lookup.blockers_named(data, name, key)
                        kinds |= dict.fromkeys(layers, kind)
                        values += [(tile, kind) for tile in tiles]
            for name, level in depth.items():
                with errors.caught():
                    depths |= dict.fromkeys(lookup.layers_named(data, name, "depth"), Depth(level))
        for tile, kind in values:
            tile.properties["solid"] = kind
        self._solids = Solids(data, kinds, set(map(fold, units)))
        forms = self._solids.forms_in((slice(0, data.height), slice(0, data.width)))
        self._forms, codes = FormGrid(self._solids, forms), self._solids.forms.codes(forms)
        self._solid: NDArray[np.bool_] = codes != OPEN
        self._obstacle: NDArray[np.uint8] = codes - self._solid
        self._tile_size = index(data.tile_size[0]), index(data.tile_size[1])
        for layer, level in depths.items():
            layer.depth = level

        object_layers = [layer for layer in data.layers if isinstance(layer, ObjectLayer)]
        self._set_parts(data=data, layers=data.layers, properties=data.properties)
        self._set_parts(
            obstacles=self._solids.kinds,
            warnings=[printable(line) for line in (*data.warnings, *self._solids.warnings)],
            objects=tuple(item for layer in object_layers for item in layer.objects),
        )
        self._homes = {id(item): layer for layer in object_layers for item in layer.objects}
        self._by_key = {
            key: item for item in reversed(self.objects) for key in (item.id, fold(item.name))
        }
        entities = (item for item in self.objects if isinstance(item, LdtkEntity))
        self._by_key |= {fold(item.iid): item for item in entities if item.iid}

    @classmethod
    def blank(cls, width: int, height: int, tile_size: int | tuple[int, int] = 32) -> "TileMap":
        """An open map, black until `World.add_layer`. Tiles are square or `(width, height)`."""
        across, down = map(index, np.broadcast_to(tile_size, 2))
        return cls(MapData(width=index(width), height=index(height), tile_size=(across, down)))

    @classmethod
    def from_ascii(cls, text: str, tile_size: int | tuple[int, int] = 32) -> "TileMap":
        """A blank map with a cell for each character, solid where that is `#`."""
        rows = dedent(text.replace("\r\n", "\n")).strip("\n").splitlines()
        tiles = cls.blank(max(map(len, rows), default=0), len(rows), tile_size)
        tiles.solid = [[char == "#" for char in row.ljust(tiles.width)] for row in rows]
        return tiles

    @property
    def width(self) -> int:
        """In tiles."""
        return int(self._solid.shape[1])

    @property
    def height(self) -> int:
        """In tiles."""
        return int(self._solid.shape[0])

    @property
    def tile_width(self) -> int:
        """In pixels."""
        return self._tile_size[0]

    @property
    def tile_height(self) -> int:
        """In pixels."""
        return self._tile_size[1]

    @property
    def pixel_size(self) -> tuple[int, int]:
        return self.width * self.tile_width, self.height * self.tile_height

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Whether each cell blocks, by `[row, col]`. Writable at any time; assigning copies in."""
        return self._solid

    @solid.setter
    def solid(self, cells: ArrayLike) -> None:
        self._solid[...] = cells

    @property
    def obstacle(self) -> NDArray[np.uint8]:
        """Each solid cell's kind, as an index into `obstacles`. It means nothing elsewhere."""
        return self._obstacle

    @obstacle.setter
    def obstacle(self, cells: ArrayLike) -> None:
        self._obstacle[...] = cells

    def set_obstacle(self, col: int, row: int, name: str) -> None:
        """Make a whole cell solid, as the kind of obstacle called `name`. "ground" opens it."""
        self._check_cell(col, row)
        code = self._solids.code_of(name)
        self._solid[row, col], self._obstacle[row, col] = code != OPEN, max(code - 1, 0)
        self._forms.fill((row, col), code != OPEN)

    def blocked(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """The cells closed to a Body that crosses `names`. For the ground alone, it is `solid`."""
        return closed_to(self, crossing_mask(self, names))

    def layer(self, name: str) -> Layer:
        """The layer called `name`, or `Group/Name`."""
        return lookup.one_layer(self.data, name)

    def tile_layer(self, name: str) -> TileLayer:
        """Like `layer`, for one that must have `tiles`."""
        if not isinstance(layer := self.layer(name), TileLayer):
            raise DataError(f'{lookup.title(self.data)}: layer "{name}" is not a tile layer.')
        return layer

    def gid(self, tileset: str, tile_id: int) -> int:
        """The map's number for a tile, from its tileset's name and the ID that Tiled shows."""
        return lookup.gid_of(self.data, tileset, index(tile_id))

    def tile_properties(self, col: int, row: int, layer: str | None = None) -> Properties:
        """The properties of the tile in a cell. Without `layer`, of all there; the top one wins."""
        self._check_cell(col, row)
        found: Properties = {}
        layers = self.layers
        if layer is not None:  # The upper tiles of an LDtk layer are in a group of its name.
            own = self.tile_layer(layer)
            layers = [each for each in layers if each is own or each.groups == (own.name,)]
        for each in layers:
            if isinstance(each, TileLayer):
                found |= self.data.tile(int(each.tiles[row, col])).properties
        return found

    def set_tile(self, layer: str | TileLayer, col: int, row: int, gid: int) -> None:
        """Put a tile in a cell, or with gid 0 empty it. `solid` and `obstacle` follow."""
        target = layer if isinstance(layer, TileLayer) else self.tile_layer(layer)
        gid = index(gid)
        self._check_cell(col, row)
        if gid and not (0 < gid < 2**32 and self.data.locate(gid)):
            raise DataError(
                f'{lookup.title(self.data)}: layer "{target.name}": no tileset has gid {gid}.'
            )
        window = self._solids.around(target, index(col), index(row), gid)
        old = self._solids.forms_in(window)
        target.tiles[row, col] = gid
        new = self._solids.forms_in(window)
        # Only the difference is applied, so that what the game wrote into `solid` nearby stays.
        self._forms.set(window, new != old, new)
        after = self._solids.forms.codes(new)
        changed = after != self._solids.forms.codes(old)
        self._solid[window][changed] = after[changed] != OPEN
        self._obstacle[window][changed] = np.maximum(after[changed], 1) - 1

    def object(self, key: str | int) -> MapObject:
        """The object with this id or LDtk iid, or the first with this name."""
        if found := self._by_key.get(fold(key) if isinstance(key, str) else key):
            return found
        near = hint(str(key), (item.name for item in self.objects if item.name))
        raise DataError(f'{lookup.title(self.data)}: there is no object "{key}".{near}')

    def layer_of(self, item: MapObject) -> ObjectLayer:
        """The layer that holds one of `objects`."""
        if id(item) not in self._homes:
            raise ValueError(f"Object {item.id} is not one of this map's objects.")
        return self._homes[id(item)]

    def outline(self, item: MapObject) -> list[tuple[float, float]]:
        """An object's corners in world pixels, where Tiled shows them. A box's go clockwise."""
        return [(x, y) for x, y in self._corners(item).tolist()]

    def feet(self, item: MapObject) -> tuple[float, float]:
        """Where a unit that an object marks stands, in world pixels.

        That is the object's centre, or a polyline's start. A tile object that is taller than a
        cell has them half a cell above its bottom, so that it stands on the cell that it rests in.
        """
        corners = self._corners(item)
        low, high = corners.min(axis=0), corners.max(axis=0)
        x, y = corners[0] if item.shape == "polyline" else (low + high) / 2
        upright = item.gid or (isinstance(item, LdtkEntity) and item.upright)
        return float(x), float(max(y, high[1] - self.tile_height / 2) if upright else y)

    def cells(self, item: MapObject) -> list[tuple[int, int]]:
        """The map's cells that an object covers, row by row. A little overhang doesn't count."""
        size = np.array([self.width, self.height])
        corners = self._corners(item) / self._tile_size
        cells = covered(corners, item.shape != "polyline", 0 * size, size)
        return [(col, row) for col, row in cells.tolist()]

    def _corners(self, item: MapObject) -> shapes.Points:
        return np.add(shapes.outline(self.data, item), self.layer_of(item).offset)

    def _check_cell(self, col: int, row: int) -> None:
        if not has_cell(self, index(col), index(row)):
            raise IndexError(f"Cell ({col}, {row}) is outside the {self.width}x{self.height} map.")


def axes_of(tiles: TileMap) -> tuple[Axis, Axis]:
    (height, width), (across, down) = tiles.solid.shape, tiles._tile_size
    return Axis(float(across), width, 1), Axis(float(down), height, width, 1)


def has_cell(tiles: TileMap, col: int, row: int) -> bool:
    return 0 <= col < tiles.width and 0 <= row < tiles.height


def position_of(tiles: TileMap, item: MapObject) -> tuple[float, float]:
    """The Position of a unit that stands on an object."""
    x, y = tiles.feet(item)
    return x - tiles.tile_width / 2, y - tiles.tile_height / 2


def forms_of(tiles: TileMap) -> FormGrid:
    return tiles._forms


def crossing_mask(tiles: TileMap, names: Iterable[str]) -> int:
    """What a Body crosses, as a mask: bit 0 is "ground", and bit `1 + k` is `obstacles[k]`."""
    wanted = set(map(fold, [names] if isinstance(names, str) else names))
    return sum(1 << bit for bit, name in enumerate([GROUND, *tiles.obstacles]) if name in wanted)


def closed_to(tiles: TileMap, crossing: int) -> NDArray[np.bool_]:
    """The cells that stop a Body with this `crossing_mask`."""
    if crossing == 1:
        return tiles.solid
    stops = np.array([not crossing >> (1 + kind) & 1 for kind in range(256)])
    return np.where(tiles.solid, stops[tiles.obstacle], not crossing & 1)


def replace_map(tiles: TileMap, new: TileMap) -> None:
    """Give a map another's contents. If the size is the same, it keeps its `solid` arrays."""
    arrays = {"_solid": tiles.solid, "_obstacle": tiles.obstacle}
    vars(tiles).update(vars(new))
    if arrays["_solid"].shape == new.solid.shape:
        vars(tiles).update(arrays)
        tiles.solid, tiles.obstacle = new.solid, new.obstacle


def _check_size(data: MapData) -> None:
    for unit, (across, down), limit in (
        ("tiles", (data.width, data.height), limits.MAP_SIDE),
        ("pixels a tile", data.tile_size, limits.PICTURE_SIDE),
    ):
        if not (1 <= across <= limit and 1 <= down <= limit):
            raise DataError(
                f"{lookup.title(data)}: has {across}x{down} {unit}. The limit is 1 to {limit:,}."
            )
    for layer in data.layers:
        if isinstance(layer, TileLayer) and layer.tiles.shape != (data.height, data.width):
            raise DataError(
                f'{lookup.title(data)}: layer "{layer.name}" is not the size of the map.'
            )
