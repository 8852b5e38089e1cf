"""MovementSystem: applies Velocity, and keeps every unit on the map and in the grid."""

from typing import Any

from ecs_tiles.components import Facing
from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.ground import Ground, crossing_of
from ecs_tiles.physics.invalidation import MovementCache
from ecs_tiles.physics.movers import Movers, not_finite, velocity_of
from ecs_tiles.physics.placement import put
from ecs_tiles.physics.rounds import in_two_rounds
from ecs_tiles.physics.tile_steps import take_steps
from ecs_tiles.physics.walking import Walk, slide
from ecs_tiles.tilemap.axes import clamp

UP, RIGHT, DOWN, LEFT = map(int, Facing)


@inline
def move(ground: Ground, units: Movers, slot: Any, dt: float) -> None:
    """The rule for one unit: walk, then leave the old cell of the grid and register in the new."""
    if units.has_tile_step[slot]:
        end, heading_x, heading_y = take_steps(ground, units, slot, dt)
        face(units.direction[slot], heading_x, heading_y)
    else:
        end = walk(ground, units, slot, dt)
    units.last_move[slot].bump_x, units.last_move[slot].bump_y = end.bump_x, end.bump_y
    put(ground, units, slot, end.x, end.y)


@inline
def walk(ground: Ground, units: Movers, slot: Any, dt: float) -> Walk:
    """Where a unit's Velocity takes it: clamped to the map and, with a Body, stopped short."""
    position = units.position[slot]
    speed_x, speed_y = velocity_of(units, slot)
    face(units.direction[slot], speed_x, speed_y)
    x = clamp(ground.x, position.x + speed_x * dt)
    y = clamp(ground.y, position.y + speed_y * dt)
    if units.has_body[slot]:
        return slide(ground, units.body[slot], crossing_of(ground, units, slot), position, x, y)
    return Walk(x, y, 0, 0)


@inline
def face(direction: Any, x: float, y: float) -> None:
    """Turn along the faster axis. On a tie, keep a facing that still fits."""
    sideways, upright = RIGHT if x > 0 else LEFT, DOWN if y > 0 else UP
    if abs(x) != abs(y):
        direction.facing = sideways if abs(x) > abs(y) else upright
    elif x != 0 and direction.facing != upright:
        direction.facing = sideways


move_all = in_two_rounds(walk, move)


class MovementSystem(BuiltInSystem):
    def _run(self, dt: float, units: Movers, ground: Ground, cache: MovementCache) -> None:
        if slot := move_all(ground, units, *cache.begin_tick(ground, units, dt), dt):
            raise not_finite(self._entities, slot)
