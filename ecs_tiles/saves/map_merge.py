"""Putting a new version of a map under a running world, with the edits that play has made."""

from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Position, Wander
from ecs_tiles.formats.map_data import GID_MASK, Layer, MapData, ObjectLayer, TileLayer, used_gids
from ecs_tiles.saves.unit_merge import same
from ecs_tiles.tilemap.lookup import full_name
from ecs_tiles.tilemap.map import TileMap, replace_map
from ecs_tiles.tilemap.solids import GROUND
from ecs_tiles.world import World, engine_of


class Terrain(NamedTuple):
    """A copy of all that play can edit in a map."""

    data: MapData
    kinds: list[str]
    codes: NDArray[np.uint8]
    """Each cell's index into `kinds`."""

    @classmethod
    def of(cls, tiles: TileMap) -> "Terrain":
        return cls(deepcopy(tiles.data), [GROUND, *tiles.obstacles], _codes(tiles))

    def matches(self, other: "Terrain") -> bool:
        return self._contents() == other._contents()

    def _contents(self) -> list[Any]:
        layers = [vars(layer).copy() for layer in self.data.layers]
        for layer in layers:
            if "tiles" in layer:
                layer["tiles"] = layer["tiles"].tobytes()
        return [vars(self.data) | {"layers": layers}, self.kinds, self.codes.tobytes()]


def _codes(tiles: TileMap) -> NDArray[np.uint8]:
    kinds = np.minimum(tiles.obstacle, len(tiles.obstacles) - 1)
    return np.where(tiles.solid, kinds + 1, np.uint8(0))


def carry_edits(old: Terrain, live: TileMap, new: TileMap) -> None:
    """Make the edits in `new` that have turned `old` into `live`."""
    if old.codes.shape != live.solid.shape:
        return
    _carry_fields(old.data.properties, live.properties, new.properties)
    befores, afters = _by_name(old.data), _by_name(new.data)
    for key, layer in _by_name(live.data).items():
        before, after = befores.get(key), afters.get(key)
        if before is None and after is None and isinstance(layer, TileLayer):
            before, after = replace(layer, tiles=0 * layer.tiles), _added(layer, live, new)
        if before is None or after is None:
            continue
        _carry_fields(vars(before), vars(layer), vars(after))
        if isinstance(layer, TileLayer):
            _carry_tiles(before, layer, after, live, new)
        elif isinstance(layer, ObjectLayer):
            was, now = ({item.id: item for item in each.objects} for each in (before, after))
            for item in layer.objects:
                if item.id and item.id in was and item.id in now:
                    _carry_fields(vars(was[item.id]), vars(item), vars(now[item.id]))

    codes, kinds = _codes(live), [GROUND, *live.obstacles]
    renumbered = np.array([kinds.index(kind) if kind in kinds else -1 for kind in old.kinds])
    edited = codes != renumbered[old.codes]
    for code in np.unique(codes[edited]).tolist():
        _, (rows, cols) = _places(edited & (codes == code), live, new)
        if len(rows):
            new.set_obstacle(cols[0], rows[0], kinds[code])
            for array in new.solid, new.obstacle:
                array[rows, cols] = array[rows[0], cols[0]]


def _added(layer: TileLayer, live: TileMap, new: TileMap) -> TileLayer:
    """Give the new map an empty twin of a layer that code has added, and its tilesets."""
    tilesets = new.data.tilesets
    for tileset, _ in filter(None, map(live.data.locate, used_gids(layer.tiles))):
        if all(known.name != tileset.name for known in tilesets):
            tilesets.append(replace(tileset, first_gid=new.data.free_gid))
    new.layers.append(twin := replace(layer, tiles=np.zeros(new.solid.shape, np.uint32)))
    return twin


def _by_name(data: MapData) -> dict[tuple[Any, ...], Any]:
    layers: dict[tuple[Any, ...], Layer] = {}
    for layer in data.layers:
        key: tuple[Any, ...] = type(layer), full_name(layer)
        while key in layers:
            key = *key, "again"
        layers[key] = layer
    return layers


def _carry_fields(old: dict[str, Any], live: dict[str, Any], new: dict[str, Any]) -> None:
    for name, value in live.items():
        if name not in ("tiles", "objects") and not (name in old and same(old[name], value)):
            new[name] = value


def _carry_tiles(
    before: TileLayer, layer: TileLayer, after: TileLayer, live: TileMap, new: TileMap
) -> None:
    here, there = _places(layer.tiles != before.tiles, live, new)
    used, which = np.unique(layer.tiles[here], return_inverse=True)
    gids = np.array([_renumbered(gid, live.data, new.data) for gid in used.tolist()], np.int64)
    gids = gids[which]
    # Where the file has changed the cell too, `solid` must stop following the file's tile.
    contested = (gids >= 0) & (after.tiles[there] != before.tiles[here])
    for row, col, gid in zip(*(part[contested].tolist() for part in (*there, gids)), strict=True):
        new.set_tile(after, col, row, gid)
    after.tiles[there] = np.where(gids >= 0, gids, after.tiles[there])


def _renumbered(gid: int, old: MapData, new: MapData) -> int:
    """The same tile's gid in the new map, or -1 if it has none."""
    if (located := old.locate(gid)) is None:
        return -1 if gid else 0
    for tileset in new.tilesets:
        if tileset.name == located[0].name and tileset.has(located[1]):
            return gid & ~GID_MASK | tileset.first_gid + located[1]
    return -1


def _places(cells: NDArray[np.bool_], old: TileMap, new: TileMap) -> tuple[Any, Any]:
    """The rows and columns of those `cells` that are still on the map: in `old`, and in `new`."""
    here = np.argwhere(cells)
    there = here + np.subtract(old.data.origin, new.data.origin)[::-1]
    kept = ((there >= 0) & (there < new.solid.shape)).all(axis=1)
    return tuple(here[kept].T), tuple(there[kept].T)


def relocated(point: Any, old: MapData, new: MapData) -> Any:
    """A Position's x and y, or rows of them, on the same cells of the new map."""
    shift = np.subtract(old.origin, new.origin) * new.tile_size
    return np.multiply(point, np.divide(new.tile_size, old.tile_size)) + shift


def change_map(world: World, new: TileMap) -> None:
    """Units stay on their cells."""
    entities, old = engine_of(world).entities, world.map.data
    if any(
        getattr(old, n) != getattr(new.data, n) for n in ("width", "height", "tile_size", "origin")
    ):
        slots, at = entities.slots(Position), entities.table(Position).records
        places = np.column_stack([at["x"][slots], at["y"][slots]])
        at["x"][slots], at["y"][slots] = relocated(places, old, new.data).T
        wanders = entities.table(Wander).records
        homely = wanders["home"][:, 0] >= 0
        wanders["home"][homely] = relocated(wanders["home"][homely], old, new.data).clip(0)
        entities.hooks.relocated(slots, "reload")
    replace_map(world.map, new)
