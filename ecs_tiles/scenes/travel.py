"""Taking units from one scene to another.

A traveller leaves an empty entity behind, and moves back into it when it returns. So whatever
referred to it in that scene still does. Each scene numbers its own entities, so the ids that a
traveller holds are translated. The id of a unit in another scene becomes one that no entity has.
"""

from collections.abc import Container
from contextlib import suppress

import numpy as np

from ecs_tiles.components import Controlled, Position, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.references import change_ids, fields_with_ids
from ecs_tiles.errors import DataError, EntityError, hint
from ecs_tiles.physics.movers import Gait
from ecs_tiles.render.camera import jump_to
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.map import has_cell, position_of
from ecs_tiles.world import World, engine_of, scene_of

IdMaps = list[dict[str, int]]
"""For each unit that has travelled, or that a traveller refers to: its id in each scene."""


def arrival_point(world: World, arrive: str | Cell) -> tuple[float, float]:
    """The Position that a door's `arrive` means in the scene that it leads to."""
    scene = scene_of(world)
    tiles, where = world.map, f"{scene.path}: a door arrives"
    if not isinstance(arrive, str):
        if not has_cell(tiles, arrive[0], arrive[1]):
            raise DataError(f"{where} at {arrive}, which is off the map.")
        return float(arrive[0]) * tiles.tile_width, float(arrive[1]) * tiles.tile_height
    if not arrive:
        if scene.start is None:
            raise DataError(f"{where} with no `arrive`, and the scene has no player's start.")
        return scene.start
    with suppress(DataError):
        return position_of(tiles, tiles.object(arrive))
    try:
        position = world.get(world.find(arrive), Position)
    except EntityError:
        names = [item.name for item in tiles.objects] + [unit.name for unit in scene.spawn]
        near = hint(arrive, filter(None, names))
        raise DataError(f'{where} at "{arrive}", but nothing has that name.{near}') from None
    return position.x, position.y


def carry(
    id_maps: IdMaps,
    source: tuple[str, World],
    destination: tuple[str, World],
    travellers: list[int],
    position: tuple[float, float],
    first_visit: bool,
    verbatim: Container[int | None],
) -> list[int]:
    """Move the travellers, keeping the same component objects, and give their ids there.

    The ids that those in `verbatim` hold are not translated.
    """
    (origin_name, origin), (target_name, target) = source, destination
    if first_visit and any(origin.has(entity, Controlled) for entity in travellers):
        for stand_in, _ in target.query(Controlled):  # It is there for playing the scene alone.
            target.despawn(stand_in)

    entities = engine_of(target).entities
    known = {ids[origin_name]: ids for ids in id_maps if origin_name in ids}

    def ids_of(entity: int) -> dict[str, int]:
        if entity not in known:
            id_maps.append(known.setdefault(entity, {origin_name: entity}))
        return known[entity]

    def translate(entity: int) -> int:
        if target_name not in (ids := ids_of(entity)):
            target.despawn(ids.setdefault(target_name, target.spawn()))
        return ids[target_name]

    replaced = {}
    for entity in travellers:
        ids = ids_of(entity)
        if not target.exists(ids.setdefault(target_name, entity if first_visit else 0)):
            replaced[ids[target_name]] = new = target.spawn()
            ids[target_name] = new
    if any(replaced):  # Those who came earlier know these travellers by a stand-in id.
        for kind in list(filter(fields_with_ids, entities.context.owners)):
            for holder, (part,) in target.query(kind):
                target.add(holder, change_ids(part, lambda held: replaced.get(held, held)))

    arrived = [known[entity][target_name] for entity in travellers]
    for entity, there in zip(travellers, arrived, strict=True):
        _keep_heading(engine_of(origin).entities, entity, entities, there)
        kinds: list[type[object]] = list(map(type, engine_of(origin).entities.components(entity)))
        # Velocity goes first, since losing Controlled or a behaviour would change it.
        parts = [origin.remove(entity, k) for k in sorted(kinds, key=lambda k: k is not Velocity)]
        if entity not in verbatim:
            parts = [change_ids(part, translate) for part in parts]
        with entities.unchecked():  # A refusal now would lose the unit.
            entities.add(there, *parts)
        if at := entities.find(there, Position):
            at.x, at.y = position

    entities.hooks.relocated(np.array(list(map(entities.slot, arrived)), np.int64), "door")
    engine_of(target).placement.ground()  # That registers them in the grid.
    target.camera.view = origin.camera.view
    for camera, twin in zip(engine_of(origin).cameras, engine_of(target).cameras, strict=False):
        if camera.target in travellers:
            jump_to(twin, arrived[travellers.index(camera.target)])
    return arrived


def _keep_heading(origin: Entities, entity: int, target: Entities, there: int) -> None:
    """A Sprite that aims goes on pointing the way that it last moved."""
    old = origin.side_table(Gait).records[origin.slot(entity)]
    new = target.side_table(Gait).records[target.slot(there)]
    new["x"], new["y"] = old["x"], old["y"]
