"""What each call on the World runs in compiled code.

Each takes a `call` first. It leaves errors and other rare cases to `in_python`, which
makes that same call on the real World. So every error is Python's own.
"""

import math
from typing import Any

import numpy as np

from ecs_tiles.each import queries
from ecs_tiles.each.state import ON_MAP, Current, despawn, id_in, place_spawns, push, slot_of
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pointers import (
    as_id,
    as_limit,
    as_real,
    as_whole,
    by_shape,
    call_python,
    generator,
    glue,
)
from ecs_tiles.physics import regions
from ecs_tiles.physics.ground import on_map
from ecs_tiles.tilemap.axes import clamp, tile_under

Call = tuple[Current, int, tuple[Any, ...]]
"""The state, the site, and those arguments that are not constants."""


@inline
def _callback(state: Current) -> int:
    return int(state.counts[0].callback)


@glue
def in_python(call: Call) -> int:
    return int(call_python(_callback(call[0]), (call[1], call[2])))


@inline
def slot_with(call: Call, entity: Any, selection: int) -> int:
    """The slot of an entity that has the components. If not, Python raises."""
    slot = slot_of(call[0], as_id(entity))
    if not call[0].wanted[selection, slot]:
        in_python(call)
    return slot


@inline
def get(call: Call, entity: Any, selection: int, table: int, make: Any) -> Any:
    return make(call[0].tables, table, slot_with(call, entity, selection))


@inline
def has(call: Call, entity: Any, selection: int) -> bool:
    slot = slot_of(call[0], as_id(entity))
    if not slot:
        in_python(call)
    return bool(call[0].wanted[selection, slot])


@inline
def exists(call: Call, entity: Any) -> bool:
    slot = slot_of(call[0], as_id(entity))
    return slot != 0 and not call[0].doomed[slot]


_as_many = by_shape(glue(lambda call, many: many), glue(lambda call, one: (one,)))


@glue
def despawn_any(call: Call, entities: Any) -> None:
    for entity in _as_many(call, entities):
        despawn(call[0], as_id(entity))


@glue
def push_any(call: Call, entities: Any, x: Any, y: Any, seconds: Any) -> None:
    count = 0
    for entity in _as_many(call, entities):
        if not push(call[0], as_id(entity), as_real(x), as_real(y), as_real(seconds), count):
            in_python(call)
            return
        count += 1
    call[0].counts[0].pushes += count


@inline
def _catch_up(call: Call, valid: bool) -> None:
    """Before a question: refuse it unless it is `valid`, and bring the grid up to date."""
    counts = call[0].counts[0]
    if not valid or counts.stale or (counts.placed < counts.end and not place_spawns(call[0])):
        in_python(call)


@inline
def _found(state: Current, index: int) -> int:
    return id_in(state, state.found[index])


@glue
def _listed(state: Current, count: int) -> list[int]:
    entities = [0] * count
    for index in range(count):
        entities[index] = _found(state, index)
    return entities


@inline
def _in_cell(call: Call, col: int, row: int) -> int:
    state = call[0]
    if not on_map(state.ground, col, row):
        return 0
    _catch_up(call, True)
    return queries.in_cell(state, row * state.ground.y.stride + col)


@glue
def at(call: Call, col: Any, row: Any) -> list[int]:
    return _listed(call[0], _in_cell(call, as_whole(col), as_whole(row)))


@inline
def _box(call: Call, x: Any, y: Any, w: Any, h: Any) -> regions.Region:
    x, y, w, h = as_real(x), as_real(y), as_real(w), as_real(h)
    _catch_up(call, regions.is_rectangle(x, y, w, h))
    return regions.rectangle(x, y, w, h)


@glue
def in_rect(call: Call, x: Any, y: Any, w: Any, h: Any, selection: int) -> list[int]:
    return _listed(call[0], queries.within(call[0], selection, _box(call, x, y, w, h)))


@glue
def overlapping(call: Call, x: Any, y: Any, w: Any, h: Any, selection: int) -> list[int]:
    return _listed(call[0], queries.overlapping(call[0], selection, _box(call, x, y, w, h)))


@glue
def in_radius(call: Call, x: Any, y: Any, r: Any, selection: int) -> list[int]:
    x, y, r = as_real(x), as_real(y), as_real(r)
    _catch_up(call, math.isfinite(x) and math.isfinite(y) and r >= 0)
    return _listed(call[0], queries.within(call[0], selection, regions.circle(x, y, r)))


@inline
def _standing(call: Call, entity: Any) -> tuple[float, float, int]:
    """An entity's Position and slot."""
    slot = slot_with(call, entity, np.int64(ON_MAP))  # type: ignore[arg-type]
    position = call[0].movers.position[slot]
    if not (math.isfinite(position.x) and math.isfinite(position.y)):
        in_python(call)
    return position.x, position.y, slot


@inline
def _origin_of_unit(call: Call, entity: Any) -> tuple[float, float, int]:
    (x, y, slot), ground = _standing(call, entity), call[0].ground
    return regions.foot(ground.x, x), regions.foot(ground.y, y), slot


@inline
def _origin_of_point(call: Call, point: Any) -> tuple[float, float, int]:
    x, y = point
    return as_real(x), as_real(y), 0


_origin = by_shape(_origin_of_point, _origin_of_unit)


@inline
def feet(call: Call, entity: Any) -> tuple[float, float]:
    x, y, _ = _origin_of_unit(call, entity)
    return x, y


@inline
def nearest(call: Call, origin: Any, selection: int, within: Any) -> int | None:
    state, limit, (x, y, but) = call[0], as_limit(within), _origin(call, origin)
    _catch_up(call, math.isfinite(x) and math.isfinite(y) and limit >= 0)
    slot = queries.nearest(state, selection, x, y, limit, but)
    return id_in(state, slot) if slot else None


@inline
def _cell_of_unit(call: Call, entity: Any) -> tuple[int, int]:
    (x, y, _), ground = _standing(call, entity), call[0].ground
    return tile_under(ground.x, clamp(ground.x, x)), tile_under(ground.y, clamp(ground.y, y))


@inline
def _cell_as_given(call: Call, cell: Any) -> tuple[int, int]:
    col, row = cell
    return as_whole(col), as_whole(row)


_cell = by_shape(_cell_as_given, _cell_of_unit)


@inline
def line_of_sight(call: Call, a: Any, b: Any) -> bool:
    (col, row), (end_col, end_row) = _cell(call, a), _cell(call, b)
    return queries.sees(call[0], col, row, end_col, end_row)


@inline
def rng(state: Current) -> Any:
    words = state.counts[0].rng
    return generator((words[0], words[1], words[2], words[3]))


VALUES = {
    "world.rng": rng,
    "world.clock.dt": inline(lambda state: state.counts[0].dt),
    "world.clock.time": inline(lambda state: state.counts[0].time),
    "world.clock.tick": inline(lambda state: state.counts[0].tick),
    "world.clock.seed": inline(lambda state: state.counts[0].seed),
    "world.map.solid": glue(lambda state: state.solid),
    "world.map.width": inline(lambda state: state.ground.x.tiles),
    "world.map.height": inline(lambda state: state.ground.y.tiles),
    "world.map.tile_width": inline(lambda state: int(state.ground.x.tile)),
    "world.map.tile_height": inline(lambda state: int(state.ground.y.tile)),
}
