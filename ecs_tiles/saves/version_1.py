"""Saves of format 1, made into today's.

They do not record what the scene's files said, so everything in them counts as changed by play.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from ecs_tiles.components import Identity
from ecs_tiles.ecs.rebuild import Population
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import used_gids
from ecs_tiles.formats.names import fold
from ecs_tiles.saves.blueprints import Blueprint
from ecs_tiles.saves.classes import without_modules
from ecs_tiles.saves.document import Array, SavedGame, SavedWorld, SaveHeader, pack, unpack
from ecs_tiles.saves.labels import label_for_path
from ecs_tiles.saves.map_baseline import geometry_of
from ecs_tiles.saves.map_settings import keyed, layers_of
from ecs_tiles.saves.tile_names import names_of
from ecs_tiles.saves.values import nodes
from ecs_tiles.tilemap.area_shapes import areas_of

S = TypeVar("S", SavedWorld, SavedGame)

TRIGGERS = "CellSystem", "AreaSystem", "BumpSystem", "TouchSystem"
NOBODY = Array.of(np.zeros(0, np.int64))


def opened(contents: bytes, kind: type[S]) -> S:
    """A save of any format."""
    try:
        return unpack(contents, kind)
    except ValueError:
        if (version := unpack(contents, SaveHeader).format) > 2:
            raise DataError(f"has format version {version}. A newer ecs-tiles wrote it.") from None
        if version != 1:
            raise
    old = unpack(contents, dict[str, Any])
    return unpack(pack(_game(old) if kind is SavedGame else _world(old)), kind)


def complete(
    saved: SavedWorld, engine: Engine, files: bytes, population: Population, visitors: Iterable[int]
) -> None:
    """Fill in what only today's files can tell."""
    data, edits = engine.map.data, saved.map
    saved.files = files
    gids = {gid for cells in edits.layers.values() for gid in used_gids(cells.values.read())}
    edits.tiles = names_of(data, gids)
    edits.geometry = replace(geometry_of(data), size=edits.geometry.size)
    layers = layers_of(data)
    keys = dict(zip(keyed((layer.name, 0) for layer in layers.values()), layers, strict=True))
    edits.layers = {keys.get(name, name): cells for name, cells in edits.layers.items()}
    edits.settings = {f"layer {keys.get(k[6:], k[6:])}": own for k, own in edits.settings.items()}
    edits.added = [
        n for n in edits.layers if n in layers and not engine.baseline.map.layer_named(n)
    ]
    if areas := saved.systems.get("AreaSystem"):  # They were numbered in the order of the map.
        entities, numbers = areas["contacts"].read(np.int64).T
        names = [engine.map.objects[i].name for i in dict.fromkeys(areas_of(engine.map).area)]
        areas["contacts"] = Array.of(entities)
        areas["names"] = Array.of(np.array([*names, ""]).take(numbers, mode="clip"))
    guesses = (
        _spawned(engine.baseline.spawns, population, last) for last in sorted({0, *visitors})
    )
    saved.spawned = Array.of(np.array(max(guesses, key=np.count_nonzero), np.int64))


def _spawned(spawns: list[Blueprint], population: Population, last_id: int) -> list[int]:
    """The spawns' entities, if they were numbered on from `last_id`, or else by their names."""
    known = dict.fromkeys(population.ids.tolist(), ("", ""))
    if identities := population.packed.get(Identity):
        ids, which = population.ids[identities.owners], identities.records["shared"]
        for entity, index in zip(ids.tolist(), which.tolist(), strict=True):
            known[entity] = fold(identities.shared[index][0]), fold(identities.shared[index][1])
    named = {who: entity for entity, who in reversed(known.items()) if who[1]}
    found = []
    for entity, spawn in enumerate(spawns, last_id + 1):
        who = fold(spawn.type), fold(spawn.name)
        in_place = known.get(entity) == who or (known.get(entity) == ("", "") and who not in named)
        found.append(entity if in_place else named.get(who, 0))
    return found


def _game(old: dict[str, Any]) -> dict[str, Any]:
    _respell(old, [old["flags"]])
    worlds = {name: _world(world) for name, world in old["worlds"].items()}
    first, travellers = old["first_scene"], old["passports"]
    away = [ids[first] for ids in travellers if first in ids and len(ids) > 1]
    new = {"id_maps": travellers, "untranslated": away, "worlds": worlds}
    return old | new | {"arrivals": [], "default_flags": ["dict", []]}


def _world(old: dict[str, Any]) -> dict[str, Any]:
    entities, systems = old["entities"], old["systems"]
    tables = entities["tables"]
    shared = [v for table in tables for fields in table["shared"] for v in fields.values()]
    members = [m for table in tables for each in table["members"].values() for m in each]
    for table in tables:
        table["kind"] = label_for_path(table["kind"])
    _respell(old, [old["clock"], *members, *shared, *(value for _, value in entities["plain"])])
    entities["side_tables"] = {"last_move": entities["notes"].get("trail", {})}
    for name in systems.keys() & TRIGGERS:
        systems[name]["contacts"] = systems[name].pop("facts")
    lists = dict.fromkeys(("spawned", "unplaced", "toggled", "walled_in"), NOBODY)
    return old | lists | {"files": b"", "map": _map(old["map"])}


def _respell(old: dict[str, Any], values: list[Any]) -> None:
    for node in nodes(values):
        if node[0] in ("file", "path"):
            node[:] = "file", "scene" if node[0] == "file" else "", node[1], False
        elif node[0] in ("object", "enum"):
            node[1] = label_for_path(node[1])
    old["annotations"] = {
        label_for_path(path): {name: without_modules(hint) for name, hint in fields.items()}
        for path, fields in old["annotations"].items()
    }
    old |= {"format": 2, "version": 0}


def _map(old: dict[str, Any]) -> dict[str, Any]:
    layers: dict[str, Any] = {}
    settings = {}
    for name, (own, gids) in keyed((name, rest) for name, *rest in old["layers"]).items():
        pairs = [[k, ["tuple", v] if isinstance(v, list) else v] for k, v in own.items()]
        settings[f"layer {name}"] = ["dict", pairs]
        layers |= {name: {"where": None, "values": gids}} if gids else {}
    return {
        "geometry": {"size": old["solid"][1][::-1], "tile_size": (0, 0), "origin": (0, 0)},
        "walls": [{"where": None, "values": old[name]} for name in ("solid", "obstacle")],
        "obstacles": old["obstacles"],
        "layers": layers,
        "settings": settings,
        "added": [],
        "removed": [],
        "order": [],
        "tiles": {},
        "tilesets": {},
        "reshaped": {"where": None, "values": Array.of(np.zeros(old["solid"][1], np.bool_))},
    }
