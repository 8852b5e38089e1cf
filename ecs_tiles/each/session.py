"""Session: Python's side of one run of a compiled function that takes the World."""

import ctypes
import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any, cast

import numpy as np

from ecs_tiles.collector import collector_paused
from ecs_tiles.components import Body
from ecs_tiles.each.dialect import Component, WorldDialect
from ecs_tiles.each.spawns import TRUE_AT, Prefab, address
from ecs_tiles.each.state import COUNTS, RECENT, SELECTION, Placing, State, publish
from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.component import PACKED
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import Resources
from ecs_tiles.formats import limits
from ecs_tiles.jit.loops import Loop
from ecs_tiles.jit.pointers import size_of
from ecs_tiles.jit.types import Ints2D
from ecs_tiles.jit.world_calls import Operand
from ecs_tiles.physics.grid import nearby_of
from ecs_tiles.physics.kd_tree import DEEPEST, NODE, POINT
from ecs_tiles.physics.placement import Placement
from ecs_tiles.physics.pushes import PUSH, Pushes
from ecs_tiles.physics.regions import Boxes, Standing
from ecs_tiles.scenes.children import Children
from ecs_tiles.scenes.spawning import Spawner
from ecs_tiles.scenes.unit_types import UnitTypes


def record_writes(entities: Entities, loop: Loop) -> None:
    """Count what a loop may have assigned, and give the ids in `Shared` fields their indexes."""
    for kind, fields in loop.written.items():
        table = entities.table(kind)
        table.writes.count += 1
        if table.layout.id_field in fields:
            shared = table.records["shared"]
            if len(slots := np.flatnonzero(shared < 0)):
                table.shared.set_ids(slots, ~shared[slots])


class Session:
    """The compiled code works on a State. `commit` makes the World agree with that, after which
    Python may use the World, and `_open` makes a new State."""

    def __init__(
        self, world: Any, resources: Resources, loop: Loop, prefabs: dict[int, Prefab]
    ) -> None:
        self._world, self._resources, self._loop = world, resources, loop
        self._entities, self._placement = resources[Entities], resources[Placement]
        self._dialect = dialect = cast(WorldDialect, loop.program.dialect)
        self._tables = [self._entities.table(kind) for kind in dialect.components]
        self._movers = cast(Access[Placing], resources.getter(Placing))
        self._prefabs, self._types = prefabs, resources[UnitTypes]
        # These three stay where they are for the whole run.
        self._counts = np.zeros(1, COUNTS)
        self._addresses = np.zeros(len(self._tables), np.int64)
        self._memory = np.zeros(size_of(State) // 8 + 1, np.int64)
        self._memory_at = address(self._memory)
        self._state: State | None = None

    def run(self, slots: Any, ids: Any, progress: Any, values: Any) -> None:
        callback: Callable[..., int] = self._call
        self._counts["callback"] = id(callback)
        self._describe_world()
        self._keep_prefabs(lambda prefab: prefab.lasts)
        self._open(stale=not self._placement.is_settled())
        try:
            self._loop.run([slots, ids, progress, self._memory_at], values)
        finally:
            self._commit()

    def _keep_prefabs(self, test: Callable[[Prefab], bool]) -> None:
        for site in [site for site, prefab in self._prefabs.items() if not test(prefab)]:
            del self._prefabs[site]

    def _describe_world(self) -> None:
        counts, clock, used = self._counts[0], self._world.clock, self._dialect.usage.used
        counts["dt"], counts["time"], counts["tick"] = clock.dt, clock.time, clock.tick
        if "world.clock.seed" in used:
            counts["seed"] = clock.seed
        if "world.rng" in used:
            self._rng = self._world.rng  # That keeps it alive.
            bits = self._rng.bit_generator.ctypes
            parts = bits.state, bits.next_uint64, bits.next_uint32, bits.next_double
            counts["rng"] = [ctypes.cast(part, ctypes.c_void_p).value for part in parts]

    def _call(self, site: int, operands: tuple[Any, ...]) -> int:
        """Make one of the function's calls on the World itself. Gives the id, if it spawns."""
        self._commit()
        path, given, named, file, line = self._dialect.usage.sites[site]
        args = [self._filled(value, operands) for value in given]
        keywords = self._filled(named, operands)
        try:
            result = attrgetter(path.removeprefix("world."))(self._world)(*args, **keywords)
        except Exception as error:
            error.add_note(f"From {path} in {file}, line {line}.")
            raise
        spawned = path == "world.spawn"
        if spawned and site not in self._prefabs:
            self._learn(site, result, args[0], keywords)
        self._open(stale=not path.startswith("world.grid."))
        return int(result) if spawned else 0

    def _filled(self, value: Any, operands: tuple[Any, ...]) -> Any:
        if isinstance(value, dict):
            return {name: self._filled(item, operands) for name, item in value.items()}
        if type(value) is Component:
            return self._dialect.components[value.table]
        return operands[value.position] if type(value) is Operand else value

    def _learn(self, site: int, entity: int, name: str, keywords: dict[str, Any]) -> None:
        """Keep a site's first unit as its prefab, unless the next could differ in other ways."""
        tables = {key: value for key, value in keywords.items() if key not in ("at", "name")}
        overrides, parts = self._resources[Spawner].parts(name, tables)
        written = {self._tables[table].kind for table in self._dialect.usage.overridden[site]}
        computes = any(hasattr(kind, "__post_init__") for kind in overrides if kind in PACKED)
        if written <= overrides.keys() and not computes:
            self._prefabs[site] = Prefab(self._entities, self._types, entity, parts)

    def _open(self, stale: bool) -> None:
        entities, usage, resources = self._entities, self._dialect.usage, self._resources
        capacity, end = len(entities.ids), entities.end
        self._start = end
        self._keep_prefabs(lambda prefab: prefab.is_current(entities, self._types))
        counts = self._counts[0]
        counts["end"] = counts["placed"] = end
        counts["room"] = min(capacity, end + limits.ENTITIES - len(entities.slot_of))
        counts["newest"], counts["stale"] = entities.newest, stale
        counts["deaths"] = counts["pushes"] = 0
        if "world.grid.overlapping" in usage.used:
            resizes = "size" in self._loop.written.get(Body, ())
            reach = math.inf if resizes else nearby_of(self._world.grid).reach()
            counts["reach"] = max([reach, *(prefab.reach for prefab in self._prefabs.values())])
        self._addresses[:] = [address(table.records) for table in self._tables]
        doomed = np.zeros(capacity, np.bool_)
        if entities.context.doomed:
            doomed[[entities.slot_of.get(entity, 0) for entity in entities.context.doomed]] = True
        wanted, selections = self._select(capacity)
        keys, found, born, dead = np.empty((4, capacity), np.int64)
        self._state = State(
            self._counts,
            entities.ids.copy(),
            keys,
            np.zeros(RECENT, np.int64),
            doomed,
            self._addresses,
            wanted,
            np.empty(wanted.shape, np.int64),
            selections,
            np.empty((len(usage.trees), capacity), POINT),
            np.empty((len(usage.trees), 2 * capacity), NODE),
            np.empty(DEEPEST + 2, np.int64),
            found,
            np.empty(capacity),
            *self._columns(wanted),
            born,
            dead,
            np.empty(capacity * ("world.push" in usage.used), PUSH),
            self._world.map.solid,
            self._placement.last_ground,
            resources[Standing],
            resources[Boxes],
            self._movers.uncounted(),
        )
        publish(self._memory_at, self._state)

    def _select(self, capacity: int) -> tuple[Any, Any]:
        usage = self._dialect.usage
        wanted = np.ones((len(usage.selections), capacity), np.bool_)
        selections = np.zeros(len(wanted), SELECTION)
        for row, selection in zip(wanted, usage.selections, strict=True):
            for table in selection:
                row &= self._tables[table].has
        sizes = [[self._tables[table].size for table in its] for its in usage.selections]
        selections["size"] = [min(its, default=0) for its in sizes]
        selections["tree"][usage.trees] = range(len(usage.trees))
        return wanted, selections

    def _columns(self, wanted: Any) -> tuple[Ints2D, Ints2D]:
        dialect, columns = self._dialect, list[tuple[int, int, int]]()
        spans = np.zeros((len(dialect.usage.sites), 2), np.int64)
        rows = address(wanted) if self._prefabs else 0
        for site, prefab in self._prefabs.items():
            first = len(columns)
            columns += prefab.columns
            for row, selection in enumerate(dialect.usage.selections):
                if all(dialect.components[table] in prefab.records for table in selection):
                    columns.append((rows + row * wanted.shape[1], 1, TRUE_AT))
            spans[site] = first, len(columns)
        return spans, np.array(columns, np.int64).reshape(-1, 3)

    def _commit(self) -> None:
        state, self._state = self._state, None
        if state is None:
            return
        entities, counts = self._entities, self._counts[0]
        record_writes(entities, self._loop)
        if (end := int(counts["end"])) == self._start and not counts["pushes"] + counts["deaths"]:
            return
        with collector_paused():  # The deaths offset the births, so often no collection is due.
            if end > self._start:
                self._admit(state.born[self._start : end], int(counts["placed"]))
            if len(new := state.pushes[: counts["pushes"]]):
                self._resources[Pushes].add(new["entity"], new["x"], new["y"], new["seconds"])
            if counts["deaths"]:
                entities.despawn(state.dead[: counts["deaths"]].tolist())

    def _admit(self, sites: Any, placed: int) -> None:
        """Make the entities that the compiled code has spawned."""
        start, units = self._start, dict[int, Any]()
        if placed > start:
            self._movers()  # Placing them wrote to these tables.
        for site, prefab in self._prefabs.items():
            if slots := (start + (sites == site).nonzero()[0]).tolist():
                components = prefab.components(self._entities, slots, placed)
                units.update(zip(slots, zip(*components, strict=True), strict=True))
        slots = list(range(start, start + len(sites)))
        new = self._entities.admit(map(units.__getitem__, slots), slots)
        self._resources[Children].after_spawn(new)
