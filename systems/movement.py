"""MovementSystem: applies Velocity, and keeps every unit on the map and in the grid."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.boxes import Extent, extents, moved
from ecs_tiles.physics.facing import face
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.motion import Motion, moving_by
from ecs_tiles.physics.movers import Movers, velocity_of
from ecs_tiles.physics.outlines import Obstacles
from ecs_tiles.physics.overlaps import overlaps_wall
from ecs_tiles.physics.placement import put
from ecs_tiles.physics.pushes import Pushes
from ecs_tiles.physics.tile_steps import step_to_nearest, take_steps
from ecs_tiles.physics.walking import Walk, mover_of, slide, walk_out
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes


@inline
def move(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    units: Movers,
    slot: Any,
    dt: float,
) -> Walk:
    """The rule for one unit: walk, then leave the old cell of the grid and register in the new."""
    position = units.position[slot]
    push = units.push[slot]
    mover = mover_of(ground, units, slot, True)
    (x, y), wish = extents(ground, units, slot, position.x, position.y), velocity_of(units, slot)
    speed_x, speed_y, tiled = wish[0] + push.x, wish[1] + push.y, units.has_tile_step[slot]
    pushed, free = push.x != 0 or push.y != 0, True
    if (speed_x or speed_y) and overlaps_wall(ground, shapes, x, y, mover.crossing):
        end, free = walk_out(ground, shapes, mover, x, y, speed_x * dt, speed_y * dt), False
    elif tiled and not pushed:
        end, wish, free = take_steps(
            ground, shapes, others, mover, units.tile_step[slot], x, y, wish, dt
        )
    if free:
        end = walk(ground, shapes, others, units, slot, x, y, speed_x * dt, speed_y * dt)
    face(units.direction[slot], wish[0], wish[1])
    if tiled and pushed:
        step_to_nearest(units.tile_step[slot], moved(x, end.x), moved(y, end.y))
    put(ground, units, slot, end.x, end.y)
    return end


@inline
def walk(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    units: Movers,
    slot: Any,
    x: Extent,
    y: Extent,
    dx: float,
    dy: float,
) -> Walk:
    """Where a step takes a unit: clamped to the map and, with a Body, stopped short."""
    to_x, to_y = clamp(ground.x, x.position + dx), clamp(ground.y, y.position + dy)
    if not units.has_body[slot]:
        return Walk(to_x, to_y, 0, 0)
    return slide(ground, shapes, others, mover_of(ground, units, slot, True), x, y, to_x, to_y)


RULE = moving_by(walk, move)


class MovementSystem(BuiltInSystem):
    def _run(self, dt: float, units: Movers, ground: Ground, motion: Motion) -> None:
        motion.move_all(RULE, ground, units, dt)

    def state(self) -> dict[str, NDArray[Any]]:
        return self._resources[Pushes].state()

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        self._resources[Pushes].restore(state)
