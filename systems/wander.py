"""WanderSystem: short strolls and pauses, at random."""

import math
from typing import Any

import numpy as np

from ecs_tiles.components import Steered, Velocity, Wander
from ecs_tiles.ecs.access import Write
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.jit.intrinsics import prefetch
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Slots
from ecs_tiles.navigation.clearance import is_clear
from ecs_tiles.navigation.fixtures import BY_CELLS, Fixtures
from ecs_tiles.navigation.graphs import Graphs
from ecs_tiles.navigation.heading import (
    NEAR,
    Agent,
    Walkers,
    agent_of,
    drive,
    head_for,
)
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.physics.ground import Ground, cell_under, held_by_another
from ecs_tiles.physics.overlaps import overlaps_wall, way_out
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

STROLL = 5
"""The longest stroll, in tiles."""
SHORTEST_PAUSE, LONGEST_PAUSE = 0.4, 2.0
"""In seconds."""
LONGEST_SLEEP = 0.25
"""The most seconds between a walking unit's looks ahead. Skipping ticks makes crowds cheap."""
ATTEMPTS = 6
AHEAD = 6
"""Records are prefetched this many units ahead, since they lie far apart in memory."""
BITS = 0xFFFF_FFFF


class WanderSystem(BuiltInSystem):
    _runs_for = Wander

    def _run(
        self,
        dt: float,
        ground: Ground,
        walkers: Walkers,
        wanders: Write[Wander],
        steering: Steering,
        clock: Clock,
        graphs: Graphs,
    ) -> None:
        slots = steering.slots(Wander)
        if len(taken := steering.taken_over(Wander)):  # They will not be where they meant to be.
            walkers.steered["sleep"][taken] = 0.0
        seed, tick, awake = int(clock.seed) % (BITS - 4), clock.tick & BITS, np.empty_like(slots)
        if count := wake(walkers.steered, walkers.velocity, slots, awake, dt):
            shapes, fixtures = graphs.shapes(), graphs.fixtures()
            wander(ground, shapes, fixtures, walkers, wanders, awake[:count], seed, tick, dt)


@kernel_for("steering")
def wake(
    steered: Write[Steered], velocities: Write[Velocity], slots: Slots, awake: Slots, dt: float
) -> int:
    """Give each unit its Velocity afresh. List those that are due for a look, and count them."""
    count = 0
    for index in range(len(slots)):
        its, velocity = steered[np.uint64(slots[index])], velocities[np.uint64(slots[index])]
        velocity.x, velocity.y = its.x, its.y
        its.sleep -= dt
        awake[np.uint64(count)] = slots[index]
        count += not its.sleep > 0
    return count


@kernel_for("steering")
def wander(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    wanders: Write[Wander],
    slots: Slots,
    seed: int,
    tick: int,
    dt: float,
) -> None:
    moment = scramble(scramble(seed) ^ tick)
    for index in range(len(slots)):
        unit = slots[index]
        later = slots[min(index + AHEAD, len(slots) - 1)]
        prefetch(wanders, later)
        prefetch(walkers.position, later)
        prefetch(walkers.velocity, later)
        prefetch(walkers.body, later)
        prefetch(walkers.last_move, later)
        prefetch(walkers.ids, later)
        me, its, steered = agent_of(ground, walkers, unit, 0), wanders[unit], walkers.steered[unit]
        home, goal = its["home"], its["goal"]
        chance = scramble(moment ^ scramble(walkers.ids[unit] & BITS))
        if not home[0] >= 0:
            home[0], home[1] = me.x, me.y
        if not goal[0] >= 0:
            goal[0], goal[1] = pick_stroll(ground, shapes, fixtures, walkers, its, me, chance)
        elif me.bumped or has_landed(its, me, steered):
            goal[0] = -1.0
        dx, dy = goal[0] - me.x, goal[1] - me.y
        left = math.sqrt(dx * dx + dy * dy)
        # A goal further off than any stroll is left over from before a teleport or a chase.
        longest = (STROLL + 1) * max(ground.x.tile, ground.y.tile)
        x = y = 0.0
        if goal[0] >= 0 and left < longest:
            x, y = head_for(me, goal[0], goal[1], its.speed, dt)
        drive(walkers, unit, x, y)
        if x == 0 and y == 0 and me.pace == 0:
            goal[0] = goal[1] = -1.0
            longer = (LONGEST_PAUSE - SHORTEST_PAUSE) * chance / BITS
            steered.sleep = SHORTEST_PAUSE + longer * (not me.bumped)
        elif not me.tiled:
            if its.radius > 0:  # Sliding along a wall must not carry it over the edge.
                left = min(left, its.radius - from_home(its, me.x, me.y))
            steered.sleep = min(left / its.speed - dt, LONGEST_SLEEP)


@inline
def has_landed(its: Any, me: Agent, steered: Any) -> bool:
    """Whether its last step was a short one, to end on its goal. The game may have scaled it."""
    speed = math.sqrt(steered.x * steered.x + steered.y * steered.y)
    return bool(0 < speed < its.speed * 0.999 and not me.tiled)


@inline
def pick_stroll(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    its: Any,
    me: Agent,
    chance: int,
) -> tuple[float, float]:
    """A Position to stroll to, short of walls, other units and the radius; or (-1, -1)."""
    start_x, start_y, walker = me.box_x.position, me.box_y.position, me.walker
    if overlaps_wall(ground, shapes, me.box_x, me.box_y, walker.crossing):
        return way_out(ground, shapes, me.box_x, me.box_y, walker.crossing, 0.0, 0.0)
    tile, strayed = min(ground.x.tile, ground.y.tile), from_home(its, start_x, start_y)
    for attempt in range(ATTEMPTS):
        chance = scramble(chance + 1 & BITS)
        dx, dy = (chance & 1023) - 511.5, (chance >> 10 & 1023) - 511.5
        if me.tiled or chance >> 20 & 1:  # Straight strolls are what gets it along corridors.
            dx, dy = (dx, 0.0) if abs(dx) > abs(dy) else (0.0, dy)
        length = math.sqrt(dx * dx + dy * dy)
        strides = 1 + (chance >> 21) % STROLL
        if me.tiled:
            dx, dy, ahead = dx / length * ground.x.tile, dy / length * ground.y.tile, 0.0
        else:
            stride = min(tile, its.radius) / 2 if its.radius > 0 else tile / 2
            dx, dy, strides = dx / length * stride, dy / length * stride, 2 * strides
            ahead = (tile / 2 - NEAR) / stride
        # A unit outside its radius heads home. If walls prevent that, any direction will do.
        lost = strayed > its.radius + tile and attempt == ATTEMPTS - 1
        limit = max(its.radius, strayed) if its.radius > 0 and not lost else math.inf
        count = 0
        while count < strides:
            x, y = start_x + (count + 1) * dx, start_y + (count + 1) * dy
            is_on_map = clamp(ground.x, x) == x and clamp(ground.y, y) == y
            if not (is_on_map and from_home(its, x, y) <= limit):
                break
            cell = cell_under(ground, x + ahead * dx, y + ahead * dy)
            link = walkers.link[walker.slot]
            if walker.meets == BY_CELLS and held_by_another(ground, link, cell):
                break
            count += 1
        while count:
            x, y = start_x + count * dx, start_y + count * dy
            if is_clear(ground, shapes, fixtures, walker, me.box_x, me.box_y, x, y):
                return x, y
            count //= 2
    return -1.0, -1.0


@inline
def from_home(its: Any, x: float, y: float) -> float:
    dx, dy = x - its["home"][0], y - its["home"][1]
    return math.sqrt(dx * dx + dy * dy)


@inline
def scramble(bits: int) -> int:
    """A 32-bit hash. Random numbers come from seed, entity and tick, so no state needs saving."""
    bits = (bits ^ bits >> 16) * 0x21F0_AAAD & BITS
    bits = (bits ^ bits >> 15) * 0x735A_2D97 & BITS
    return bits ^ bits >> 15
