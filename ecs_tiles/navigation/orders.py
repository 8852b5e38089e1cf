"""Orders: what a behaviour asks of a unit in one tick, and how that turned out."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.table import SideTable
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import ArrayOf, Ints, Records, record
from ecs_tiles.physics.ground import Ground, on_map

ORDER = record(
    ("unit", np.int64),  # Its slot.
    ("x", np.float64),  # The Position to go to.
    ("y", np.float64),
    ("speed", np.float64),
    ("goal", np.int32),  # The index of the cell there, or -1 if it is off the map.
    ("target", np.int32),  # The slot of a unit that it is after, or 0.
    ("among", np.int32),  # If it has to pick the nearest of several targets, their list's number.
    ("steps", np.int32),  # If it has just found its way, one more than the tiles to walk.
    ("group", np.int32),  # How many have the same goal.
    ("guided", np.bool_),  # Whether to go straight to the Position, with no plan.
    ("outcome", np.uint8),
)
Orders = Annotated[Records, ArrayOf(ORDER)]
WALKING, THERE, UNPLANNED, HELD_UP, NO_WAY = range(5)


class Arrival(SideTable):
    """One more than the index of the cell that a unit was sent to, until it moves on."""

    saved_as = "arrival"
    dtype = record(("goal", np.int64))


def as_bytes(orders: Orders) -> NDArray[np.uint8]:
    """A row of bytes for each order. numpy copies these many times faster than records."""
    return orders.view(np.uint8).reshape(-1, ORDER.itemsize)


def rows_of(orders: Orders, indexes: Ints) -> Orders:
    return as_bytes(orders).take(indexes, axis=0).reshape(-1).view(ORDER)


@inline
def order_to_cell(ground: Ground, order: Any, slot: int, col: int, row: int, speed: float) -> None:
    order.unit, order.speed, order.guided, order.outcome = slot, speed, False, WALKING
    order.x, order.y = col * ground.x.tile, row * ground.y.tile
    order.goal = row * ground.y.stride + col if on_map(ground, col, row) else -1
    order.target = order.among = order.steps = 0


def count_groups(orders: Orders) -> None:
    if len(orders) > 1:
        _count_groups(orders, np.zeros(2 << len(orders).bit_length(), np.int64))
    else:
        orders["group"] = 1


@kernel_for("paths")
def _count_groups(orders: Orders, table: Ints) -> None:
    """`table` is a hash table whose entries are a goal, and in the low half its count."""
    for counting in (True, False):
        goal, place = -2, 0
        for index in range(len(orders)):
            order = orders[index]
            if order.goal != goal:
                goal = i64(order.goal)
                place = (goal * 40503 >> 4) & (len(table) - 1)
                while table[place] and table[place] >> 32 != goal:
                    place = (place + 1) & (len(table) - 1)
            if counting:
                table[place] = (goal << 32) + (table[place] & 0xFFFFFFFF) + 1
            else:
                order.group = table[place] & 0xFFFFFFFF
