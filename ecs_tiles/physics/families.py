"""Families: who is attached to whom, and keeping children where their parents are."""

import math
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.components import Attached, Body, Position
from ecs_tiles.ecs.access import Access, Has, Ids, Read, Write
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.ids import slot_of
from ecs_tiles.jit.intrinsics import fmax, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import ArrayOf, Records, Slots, record
from ecs_tiles.physics.children_index import ChildrenIndex
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.movers import Movers
from ecs_tiles.physics.placement import Placement, put
from ecs_tiles.tilemap.axes import clamp

FAMILIES = "families"
"""The feature that these kernels are for."""
DEEPEST = 64
"""The most ancestors that a unit may have."""

KIN = record(
    ("x", np.float64),  # The offset from its root.
    ("y", np.float64),
    ("parent", np.int32),  # These are slots, and 0 for a unit that is nobody's child.
    ("root", np.int32),
    ("model", np.int32),  # Whose frame it shows, if not its own.
    ("before", np.int32),  # Its neighbours in the order in which its family is drawn.
    ("after", np.int32),
    ("depth", np.int32),
)
Kin = Annotated[Records, ArrayOf(KIN)]


class Relatives(NamedTuple):
    ids: Ids
    has_position: Has[Position]
    attached: Read[Attached]


class Families:
    def __init__(self, placement: Placement) -> None:
        self._placement, self._entities = placement, (entities := placement.entities)
        self.table, self.index = entities.table(Attached), ChildrenIndex(entities)
        self.reach = 0.0
        """No child is further than this from its root, on either axis."""
        links, bodies = (self.table.writes, self.table.members), entities.table(Body)
        self._changes = Changes(*links, entities.table(Position).members)
        self._bodies = Changes(*links, bodies.writes, bodies.members)
        self._relatives = Access(entities, Relatives)
        self._attached = Access(entities, Write[Attached])
        self._kin, self._children = np.zeros(0, KIN), np.zeros(0, np.int64)
        self._orphans, self._tangled = self._children, 0
        self._members_seen = 0
        entities.hooks.relocated.append(self._on_relocated)
        entities.checks[Attached] = self.check

    def kin(self) -> Kin:
        """Each slot's `KIN`, up to date. It is only a cache, so drawing may ask for it."""
        entities = self._entities
        if len(self._kin) != len(entities.ids):
            self._kin, self._children = np.zeros(len(entities.ids), KIN), self._children[:0]
            self._changes.reset()
        if self._changes.take() and (self.table.size or len(self._children)):
            were, self._children = self._children, entities.slots(Attached)
            orphans = np.empty(len(self._children), np.int64)
            count, self._tangled, self.reach = trace(
                self._relatives(), entities.end, were, self._children, self._kin, orphans
            )
            self._orphans = orphans[:count]
        return self._kin

    def anchor(self, entity: int) -> tuple[int, float, float]:
        """The unit that an entity is drawn in step with, which may be itself, and its offset."""
        entities = self._entities
        entities.sync()
        if self.table.size and (own := self.kin()[entities.slot_of.get(entity, 0)])["root"]:
            return entities.ids.item(own["root"]), float(own["x"]), float(own["y"])
        return entity, 0.0, 0.0

    def with_relatives(self, entities: Iterable[int]) -> list[int]:
        """These, and then the rest of their families."""
        given, found = list(entities), self._entities.find
        roots = [self._ancestors(e)[-1] for e in given if found(e, Attached)]
        return list(dict.fromkeys([*given, *roots, *self.index.descendants([*given, *roots])]))

    def has_work(self) -> bool:
        """Whether there are children, or the last has been let go since the last `update`."""
        return self.table.size > 0 or self.table.members.count != self._members_seen

    def update(self) -> None:
        """Despawn the children of those who are gone, and place the rest."""
        entities = self._entities
        self.kin()
        if len(self._orphans):
            entities.despawn(self._orphans)
            self.kin()
        if slot := self._tangled:
            self.table.handles[slot].parent = 0
            raise ValueError(f"{_tangle(entities.ids[slot])} It has been let go.")
        self._members_seen = self.table.members.count
        self.index.refresh()
        if self.table.size:
            self._carry(self._children)

    def _carry(self, children: Slots) -> None:
        units, ids = self._placement.movers(), self._entities.ids
        ground, attached = self._placement.ground(), self._attached.uncounted()
        carry(ground, units, ids, attached, self.kin(), children)

    def suspend_blocking(self) -> None:
        """A child's Body would stand in its parent's way. It blocks again once it is let go."""
        if not self._bodies.take():
            return
        bodies, end = self._entities.table(Body), self._entities.end
        records, is_child = bodies.records[:end], self.kin()["root"][:end] > 0
        changing = bodies.has[:end] & np.where(is_child, records["blocks"], records["carried"])
        if len(slots := np.flatnonzero(changing)):
            records["carried"][slots], records["blocks"][slots] = is_child[slots], ~is_child[slots]
            bodies.writes.count += 1

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if self.table.size and cause != "load":
            own, entities = self.kin()[slots], self._entities
            if moved := entities.ids[slots[(own["before"] | own["after"]) > 0]].tolist():
                family = np.sort([entities.slot_of[each] for each in self.with_relatives(moved)])
                self._carry(family[self.table.has[family]])

    def check(self, entity: int, attached: Attached) -> None:
        if not all(map(math.isfinite, attached.offset)):
            raise ValueError(f"Attached.offset is not finite: {attached.offset}.")
        if attached.parent:
            self._entities.slot(attached.parent)
            line = self._ancestors(attached.parent)
            if entity in line or len(line) > DEEPEST:
                raise ValueError(_tangle(entity or "that is new"))

    def _ancestors(self, entity: int) -> list[int]:
        """It, its parent, and so on."""
        line = [entity]
        while len(line) <= DEEPEST and (link := self._entities.find(line[-1], Attached)):
            if not self._entities.exists(link.parent):
                break
            line.append(link.parent)
        return line


def _tangle(entity: object) -> str:
    return f"Entity {entity} cannot be attached in a cycle, or more than {DEEPEST} deep."


@kernel_for(FAMILIES)
def trace(
    units: Relatives, end: int, were: Slots, children: Slots, kin: Kin, orphans: Slots
) -> tuple[int, int, float]:
    """List the ids of orphans. Gives their number, a slot in a cycle or 0, and the reach."""
    for slot in were:
        own, root = kin[slot], kin[kin[slot].root]
        own.parent = own.root = own.model = own.before = own.after = root.before = root.after = 0
    count = tangled = deepest = 0
    for slot in children:
        wanted = units.attached[slot].parent
        parent = slot_of(units.ids[:end], wanted)
        kin[slot].parent = parent * (units.has_position[parent] & units.has_position[slot])
        orphans[count], count = units.ids[slot], count + (wanted != 0 and parent == 0)

    reach = 0.0
    for slot in children:
        own, up, model, depth, x, y = kin[slot], i64(slot), i64(slot), 0, 0.0, 0.0
        while kin[up].parent and depth <= DEEPEST:
            link = units.attached[up]
            model = i64(kin[up].parent) if link.share_frame and model == up else model
            x, y, up, depth = x + link.offset[0], y + link.offset[1], i64(kin[up].parent), depth + 1
        if depth > DEEPEST:
            tangled, depth = up, 0
        own.x, own.y, own.depth = x, y, depth
        own.root, own.model = up * (depth > 0), model * (depth > 0 and model != slot)
        reach, deepest = fmax(reach, fmax(abs(x), abs(y))), max(deepest, depth)

    for depth in range(1, deepest + 1):  # Of two on one side of a parent, the later is in front.
        for index in range(len(children)):
            first, last = children[index], children[len(children) - 1 - index]
            if kin[first].depth == depth and units.attached[first].behind:
                _insert(kin, first, kin[kin[first].parent].before, kin[first].parent)
            if kin[last].depth == depth and not units.attached[last].behind:
                _insert(kin, last, kin[last].parent, kin[kin[last].parent].after)
    return count, tangled, reach


@inline
def _insert(kin: Kin, slot: int, before: Any, after: Any) -> None:
    kin[slot].before, kin[slot].after = before, after
    kin[before].after = kin[after].before = slot
    kin[0].before = kin[0].after = 0


@kernel_for(FAMILIES)
def carry(
    ground: Ground, units: Movers, ids: Ids, attached: Write[Attached], kin: Kin, children: Slots
) -> None:
    """A child's last move is its root's, so that what it touches is swept too."""
    for slot in children:
        own, last = kin[slot], units.last_move[slot]
        attached[slot].root = ids[own.root]
        if own.root and abs(own.x) + abs(own.y) < np.inf:
            led = units.last_move[own.root]
            x, y = clamp(ground.x, led.x + own.x), clamp(ground.y, led.y + own.y)
            put(ground, units, slot, x, y)
            last.from_x = clamp(ground.x, led.from_x + own.x)
            last.from_y = clamp(ground.y, led.from_y + own.y)
            last.bump_x = last.bump_y = units.sweep[slot].until = 0
