"""The World as compiled code sees it, and how that spawns, despawns and finds an entity's slot.

A spawn takes the next slot and a despawn leaves the grid at once. esper and the handles are
brought up to date afterwards, by the Session.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pointers import BY_POINTER, copy_bytes, routine, store
from ecs_tiles.jit.types import (
    ArrayOf,
    Flags,
    Flags2D,
    Floats,
    Ints,
    Ints2D,
    Records,
    Slots,
    record,
)
from ecs_tiles.physics.ground import Ground, unregister
from ecs_tiles.physics.kd_tree import NODE, POINT
from ecs_tiles.physics.movers import Movers
from ecs_tiles.physics.placement import place
from ecs_tiles.physics.pushes import FASTEST, PushList
from ecs_tiles.physics.regions import Boxes, Standing

COUNTS = record(
    ("end", np.int64),  # One past the last slot in use.
    ("room", np.int64),  # How far `end` may go before Python has to make room.
    ("placed", np.int64),  # The spawns from this slot on are not yet in the grid.
    ("newest", np.int64),  # The last id that was given out.
    ("deaths", np.int64),
    ("pushes", np.int64),
    ("callback", np.int64),  # The address of the function that has Python make a call.
    ("stale", np.bool_),  # Whether the grid has to be brought up to date by Python.
    ("reach", np.float64),  # See `Nearby.reach`.
    ("dt", np.float64),
    ("time", np.float64),
    ("tick", np.int64),
    ("seed", np.int64),
    ("rng", np.uint64, 4),
)
SELECTION = record(
    ("size", np.int64),  # About how many entities have its components.
    ("count", np.int64),  # How many `members` are listed, and up to which slot.
    ("listed", np.int64),
    ("tree", np.int64),  # Its row in `points` and `nodes`.
    ("in_tree", np.int64),  # How many of the members the tree was built from.
    ("asked", np.int64),  # The calls of `nearest` so far.
    ("waste", np.int64),  # The work that a newer tree would have saved.
)
RECENT = 256
"""A power of two."""
ON_MAP = 0
"""The selection of those with a Position."""


class Placing(Movers):
    """The same tables, but asking for them places no teleported unit."""


class State(NamedTuple):
    """A *selection* is a set of components that the function asks for. A *site* is a call in it."""

    counts: Annotated[Records, ArrayOf(COUNTS)]
    ids: Ints
    """By slot, or 0 where the entity is gone."""
    keys: Ints
    """Like `ids`, but ascending throughout, for a binary search."""
    recent: Slots
    """By id modulo `RECENT`: the slot of one that the function has lately been given."""
    doomed: Flags
    """Those that esper will delete at the next tick."""
    tables: Ints
    """The address of each component's records."""
    wanted: Flags2D
    """By selection and slot: whether the entity has the components, or had them."""
    members: Ints2D
    selections: Annotated[Records, ArrayOf(SELECTION)]
    points: Annotated[Records, ArrayOf(POINT, 2)]
    nodes: Annotated[Records, ArrayOf(NODE, 2)]
    stack: Ints
    found: Slots
    squares: Floats
    prefabs: Ints2D
    """By site, the first and last + 1 of the `columns` that a spawn there writes."""
    columns: Ints2D
    """Each is an array's address, the size of its items, and the address of one to copy."""
    born: Ints
    """By slot, the site that spawned the entity."""
    dead: Ints
    """The ids that have been despawned."""
    pushes: PushList
    solid: Flags2D
    ground: Ground
    standing: Standing
    boxes: Boxes
    movers: Placing


Current = Annotated[State, BY_POINTER]
"""Read its fields afresh after any call into Python, which replaces them."""


@routine
def publish(address: int, state: State) -> None:
    highest = 0
    for slot in range(state.counts[0].end):
        state.keys[slot] = highest = max(highest, state.ids[slot])
    store(address, state)


@inline
def id_in(state: Current, slot: int) -> int:
    """The entity in a slot, or 0. It is quick to find again by its id."""
    entity = state.ids[np.uint64(slot)]
    state.recent[np.uint64(entity & (RECENT - 1))] = slot
    return int(entity)


@inline
def slot_of(state: Current, entity: int) -> int:
    """0 if there is no such entity."""
    slot = state.recent[np.uint64(entity & (RECENT - 1))]
    return int(slot) if entity and state.ids[np.uint64(slot)] == entity else _search(state, entity)


@routine
def _search(state: Current, entity: int) -> int:
    keys, end = state.keys, state.counts[0].end
    before, span = 0, end  # For any real id, `keys[before]` stays below it.
    while span > 1:
        half = span >> 1
        before += half if keys[np.uint64(before + half)] < entity else 0
        span -= half
    found = entity > 0 and before + 1 < end and id_in(state, before + 1) == entity
    return before + 1 if found else 0


@routine
def despawn(state: Current, entity: int) -> None:
    slot, counts = slot_of(state, entity), state.counts[0]
    if slot and not state.doomed[slot]:
        unregister(state.ground, state.standing.link, slot)
        state.ids[slot] = 0
        state.dead[counts.deaths] = entity
        counts.deaths += 1


@routine
def push(state: Current, entity: int, x: float, y: float, seconds: float, earlier: int) -> bool:
    """Write a push, after `earlier` that are not yet counted. False if Python must see to it."""
    index = state.counts[0].pushes + earlier
    in_range = abs(x) < FASTEST and abs(y) < FASTEST and 0 < seconds < FASTEST
    on_map = state.wanted[ON_MAP, slot_of(state, entity)]
    if not (in_range and on_map and index < len(state.pushes)):
        return False
    new = state.pushes[index]
    new.entity, new.x, new.y, new.seconds = entity, x, y, seconds
    return True


@routine
def clone(state: Current, site: int) -> int:
    """Spawn a copy of a site's prefab, and give its slot. 0 without a prefab, or without room."""
    counts, first, last = state.counts[0], state.prefabs[site, 0], state.prefabs[site, 1]
    slot, columns = int(counts.end), state.columns
    if first == last or slot >= counts.room:
        return 0
    for index in range(first, last):
        size = columns[index, 1]
        copy_bytes(columns[index, 0] + slot * size, columns[index, 2], size)
    counts.end, counts.newest = slot + 1, counts.newest + 1
    state.ids[slot] = state.keys[slot] = counts.newest
    state.born[slot] = site
    return slot


@routine
def place_spawns(state: Current) -> bool:
    """Put the new units in the grid. False at one whose Position is not finite."""
    counts, movers = state.counts[0], state.movers
    for slot in range(counts.placed, counts.end):
        if state.ids[slot] and state.wanted[ON_MAP, slot]:
            position = movers.position[slot]
            if not place(state.ground, movers, slot, position.x, position.y):
                return False
        counts.placed = slot + 1
    return True
