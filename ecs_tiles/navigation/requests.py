"""Requests for plans, sorted so that those which need the same are planned together."""

import math
from typing import Annotated

import numpy as np

from ecs_tiles.jit.intrinsics import fmin, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import ArrayOf, Ints, Records, record
from ecs_tiles.navigation.fixtures import NOBODY, Fixtures
from ecs_tiles.navigation.heading import Walkers, agent_of, is_bulky
from ecs_tiles.navigation.orders import Orders
from ecs_tiles.physics.boxes import CONTACT, Extent, span
from ecs_tiles.physics.ground import Ground

REQUEST = record(
    ("crossing", np.int64),  # These four are the unit's `Profile`.
    ("meets", np.int64),
    ("half_x", np.float64),
    ("half_y", np.float64),
    ("field", np.int64),  # A goal's cell, or TARGET or AMONG plus a number; or ALONE or DETOUR.
    ("done", np.bool_),
)
"""What an order that lacks a plan needs."""
Requests = Annotated[Records, ArrayOf(REQUEST)]
TARGET, AMONG, ALONE, DETOUR = (kind << 32 for kind in range(1, 5))

BY_GOAL = 0
"""Pass this as `everyone`, the number of all orders, to get a field for even the smallest group."""
SMALLEST_GROUP, MOST_GROUPS = 4, 32
"""A goal gets a field if at least 4 units have it, and they are at least 1 in 32 of all."""


@kernel_for("paths")
def describe_requests(
    ground: Ground,
    fixtures: Fixtures,
    walkers: Walkers,
    orders: Orders,
    everyone: int,
    shaped: bool,
    requests: Requests,
) -> None:
    for index in range(len(orders)):
        order, request = orders[index], requests[index]
        me = agent_of(ground, walkers, order.unit, 0)
        request.crossing = me.walker.crossing
        request.meets = me.walker.meets if len(fixtures.at) else NOBODY
        if request.meets and is_bulky(me):
            for fixture in fixtures.units:  # An idle chaser must not plan round itself.
                request.meets *= fixture.slot != order.unit
        exact = shaped or request.meets != NOBODY
        request.half_x = rounded_half(me.box_x, exact)
        request.half_y = rounded_half(me.box_y, exact)
        shared = order.group >= SMALLEST_GROUP and order.group * MOST_GROUPS >= everyone
        goal = TARGET + i64(order.target) if order.target else i64(order.goal)
        request.field = AMONG + i64(order.among) if order.among else goal if shared else ALONE
        request.done = False
        if walkers.course[order.unit].detour and order.goal >= 0:
            request.field = DETOUR
        request.field = goal if everyone == BY_GOAL else request.field


@inline
def rounded_half(box: Extent, exact: bool) -> float:
    """Half a box's size, that size rounded up to whole tiles or, if `exact`, to whole pixels."""
    tiles = span(box) * box.axis.tile / 2
    return fmin(math.ceil(fmin(2 * (box.half - CONTACT), 1e9)) / 2, tiles) if exact else tiles


@kernel_for("paths")
def take_alike(requests: Requests, start: int, taken: Ints) -> tuple[int, int]:
    """List the requests like the one at `start`. Gives their number, and the next one to do."""
    first, count, onward = requests[start], 0, len(requests)
    for index in range(start, len(requests)):
        other = requests[index]
        same_size = (other.half_x == first.half_x) & (other.half_y == first.half_y)
        same_profile = same_size & (other.crossing == first.crossing) & (other.meets == first.meets)
        if same_profile & (other.field == first.field):
            other.done, taken[count], count = True, index, count + 1
        elif not other.done:
            onward = min(onward, index)
    return count, onward
