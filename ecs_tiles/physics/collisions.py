"""Moving the units that may meet outlines, one after another by id, and by short stages."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ecs_tiles.components import Course
from ecs_tiles.ecs.access import Has, Ids, Read, Write
from ecs_tiles.ecs.table import SideTable
from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import record
from ecs_tiles.physics.boxes import Extent, extents
from ecs_tiles.physics.broad_phase import first_unit, next_unit
from ecs_tiles.physics.cell_walls import all_open
from ecs_tiles.physics.census import Census
from ecs_tiles.physics.facing import face
from ecs_tiles.physics.ground import Ground, crossing_of
from ecs_tiles.physics.movers import (
    FIRST,
    LAST,
    OUTLINE,
    Blocker,
    Movers,
    is_valid,
    note_gait,
    set_aside,
    velocity_of,
)
from ecs_tiles.physics.outlines import Obstacles, gives_way, set_obstacle
from ecs_tiles.physics.placement import put
from ecs_tiles.physics.rounds import Tick
from ecs_tiles.physics.shoving import (
    Chain,
    Reach,
    cells_near,
    excess,
    gather,
    pair_of,
    runs_into_heavier,
    shove,
)
from ecs_tiles.physics.walking import PROBE, Walk
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

OUTLINES = "outlines"
"""The feature of having any Body of the `box` or `round` shape."""
LONGEST_STAGE = 4.0
"""In pixels. Near other units, a longer step is taken in stages."""
MOST_STAGES = 4096


class Pressure(SideTable):
    """How a crowd affects a unit's walk. Each number is from 0 to 1."""

    saved_as = "pressure"
    dtype = record(
        ("share", np.float64),  # The part of its speed that it has lost.
        ("swerve", np.float64),  # How much of that goes into stepping right, past oncoming units.
        ("flow", np.float64),  # How freely it, or the crowd ahead of it, is moving.
    )


class CrowdTables(NamedTuple):
    ids: Ids
    has_course: Has[Course]
    course: Read[Course]
    blocker: Write[Blocker]
    pressure: Write[Pressure]


@kernel_for(OUTLINES)
def set_aside_near(ground: Ground, units: Movers, census: Census, dt: float) -> None:
    """Keep for last the outlined bodies, and every `cell` body that may reach one in this tick."""
    few_others = len(census.firm) + len(census.crowd) <= 2 * len(census.outlined)
    tile = fmin(ground.x.tile, ground.y.tile)
    for slots in (census.firm, census.crowd):
        for slot in slots:
            if few_others or units.sweep[slot].when or _speed(units, slot) * dt > tile / 2:
                set_aside(units, slot, LAST)
    for slot in census.outlined[: 0 if few_others else len(census.outlined)]:
        block = cells_near(ground, units, slot, census.reach, fmax(ground.x.tile, ground.y.tile))
        at = first_unit(ground, units.link, block)
        while at.slot:
            if units.link[at.slot].holds or at.slot == slot:
                set_aside(units, at.slot, LAST)
            at = next_unit(ground, units.link, block, at)


def among_outlines(move: Callable[..., Walk]) -> Callable[..., int]:
    """From the rule for one unit, a kernel for those that were set aside."""

    @kernel_for(OUTLINES)
    def last_round(
        ground: Ground,
        shapes: Shapes | None,
        units: Movers,
        tables: CrowdTables,
        census: Census,
        scratch: Obstacles,
        chain: Chain,
        tick: Tick,
    ) -> int:
        """Gives a slot with a number that is not finite, or 0."""
        invalid, reach = 0, census.reach
        others, spare = scratch[: len(scratch) // 2], scratch[len(scratch) // 2 :]
        for slots in (census.firm, census.crowd):
            for slot in slots:
                if units.sweep[slot].when != LAST:
                    continue
                position, last = units.position[slot], units.last_move[slot]
                units.sweep[slot].when = FIRST
                if not is_valid(ground, units, slot):
                    invalid = slot
                    continue
                last.bump_x = last.bump_y = 0
                if drifts(ground, shapes, units, tables, slot, tick):
                    continue
                stages, dt, step = plan_stages(
                    ground, shapes, units, tables, reach, slot, tick.dt, others
                )
                for _ in range(stages):
                    began, tile_step = chain[0], units.tile_step[slot]
                    began.slot, began.x, began.y = slot, position.x, position.y
                    stepping = tile_step.col, tile_step.row, tile_step.speed
                    count = near = 0
                    if step:
                        count, near = gather(ground, units, slot, reach, step, 0, others)
                    soft = near > 0 and gives_way(units, slot)
                    shoves = near > 0 and not soft
                    while True:
                        end = move(ground, shapes, others[:count], units, slot, dt)
                        firm = count
                        if shoves:
                            length = shove(ground, shapes, units, reach, chain, spare)
                            count = add_jammed(ground, units, chain[:length], others, count)
                            shoves = False
                        if count == firm:
                            break
                        tile_step.col, tile_step.row, tile_step.speed = stepping
                        put(ground, units, slot, began.x, began.y)
                    note_bumps(units, tables, slot, end, others)
                    if end.x == began.x and end.y == began.y:
                        break
                    # Any deeper, and the solver could not part the two in this tick.
                    if soft and runs_into_heavier(ground, units, reach, chain):
                        break
                note_gait(units, slot, tick.time)
        return invalid

    return last_round


@inline
def drifts(
    ground: Ground, shapes: Shapes | None, units: Movers, tables: CrowdTables, slot: int, tick: Tick
) -> bool:
    """A short cut for most of a crowd: a slow step in the open. The solver registers the unit."""
    position = units.position[slot]
    push = units.push[slot]
    speed_x, speed_y = velocity_of(units, slot)
    x, y = extents(ground, units, slot, position.x, position.y)
    step = fmax(abs(speed_x), abs(speed_y)) * tick.dt
    is_fast = step > fmin(x.half, y.half)
    if not gives_way(units, slot) or units.link[slot].holds or push.x or push.y or is_fast:
        return False
    wide = Extent(x.axis, x.position, x.half + step)
    tall = Extent(y.axis, y.position, y.half + step)
    if not all_open(ground, shapes, wide, tall, crossing_of(ground, units, slot)):
        return False
    dt = tick.dt * (1 - tables.pressure[slot].share)
    position.x = clamp(x.axis, x.position + speed_x * dt)
    position.y = clamp(y.axis, y.position + speed_y * dt)
    face(units.direction[slot], speed_x, speed_y)
    note_gait(units, slot, tick.time)
    return True


@inline
def plan_stages(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    tables: CrowdTables,
    reach: Reach,
    slot: int,
    dt: float,
    scratch: Obstacles,
) -> tuple[int, float, float]:
    """How many times a unit is to `move`, for how long, and how far round it to look for others.

    A slow unit of the crowd looks for nobody, since the solver will part them.
    """
    position, speed = units.position[slot], _speed(units, slot)
    x, y = extents(ground, units, slot, position.x, position.y)
    if speed == 0:
        return 0, dt, 0.0
    if gives_way(units, slot) and speed * dt <= fmin(x.half, y.half):
        pushed = units.push[slot].x != 0 or units.push[slot].y != 0
        return 1, dt if pushed else dt * (1 - tables.pressure[slot].share), 0.0
    # A tile step that is about to begin looks a whole tile ahead.
    ahead = PROBE + fmax(x.axis.tile, y.axis.tile) * units.has_tile_step[slot]
    stage = fmax(fmin(fmin(x.half, y.half), LONGEST_STAGE), 0.25)
    if speed * dt <= stage:
        return 1, dt, 2 * speed * dt + ahead
    firm, yielding = gather(ground, units, slot, reach, 2 * speed * dt + ahead, 0, scratch)
    if firm + yielding == 0:
        return 1, dt, 0.0
    dt = fmin(dt, 2 * (x.axis.tiles * x.axis.tile + y.axis.tiles * y.axis.tile) / speed)
    stages = math.ceil(fmin(speed * dt / stage, MOST_STAGES))
    return stages, dt / stages, 2 * speed * dt / stages + ahead


@inline
def _speed(units: Movers, slot: int) -> float:
    """No less than a unit's speed along either axis."""
    (x, y), push = velocity_of(units, slot), units.push[slot]
    speed = fmax(abs(x + push.x), abs(y + push.y))
    if units.has_tile_step[slot]:
        step = units.tile_step[slot]
        return fmax(speed + fmin(abs(x), abs(y)), step.speed * (step.col >= 0))
    return speed or fmin(abs(x) + abs(y), PROBE)


@inline
def add_jammed(ground: Ground, units: Movers, chain: Chain, others: Obstacles, count: int) -> int:
    """The bodies that a shove could not clear out of the way become obstacles like any other."""
    for index in range(1, len(chain)):
        if chain[index].by == 0 and excess(ground, units, chain, index)[0] > PROBE / 16:
            slot, at = chain[index].slot, units.position[chain[index].slot]
            pair = pair_of(ground, units, chain[0].slot, slot)
            set_obstacle(others[count], slot, pair, at.x, at.y, chain[0])
            count += 1
    return count


@inline
def note_bumps(units: Movers, tables: CrowdTables, slot: int, end: Walk, others: Obstacles) -> None:
    last, blocker = units.last_move[slot], tables.blocker[slot]
    if end.bump_x <= OUTLINE:
        blocker.x = tables.ids[others[OUTLINE - end.bump_x].slot]
    if end.bump_y <= OUTLINE:
        blocker.y = tables.ids[others[OUTLINE - end.bump_y].slot]
    last.bump_x = max(end.bump_x, OUTLINE) or i64(last.bump_x)
    last.bump_y = max(end.bump_y, OUTLINE) or i64(last.bump_y)
