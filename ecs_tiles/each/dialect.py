"""Which of the World's names a compiled function may use, and what it has used."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ecs_tiles.components import Position
from ecs_tiles.each import calls, spawns
from ecs_tiles.each.state import State, id_in
from ecs_tiles.ecs.component import NAMED, PACKED
from ecs_tiles.errors import DataError
from ecs_tiles.jit.handles import FarHandle, far_handle_maker
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.world_calls import Call, Operand

Compiled = tuple[Any, ...]
"""A function, and then its arguments."""


class Component(NamedTuple):
    """A packed class in a site's arguments, by its place in `WorldDialect.components`."""

    table: int


@dataclass
class Usage:
    """What a compiled function uses of the World. A *site* is one call in its source."""

    sites: list[Call] = field(default_factory=list)
    selections: list[frozenset[int]] = field(default_factory=lambda: [frozenset([0])])
    trees: list[int] = field(default_factory=list)
    """The selections that `nearest` is asked for."""
    overridden: dict[int, list[int]] = field(default_factory=dict)
    """By site, the components to which a spawn gives values that it works out."""
    used: set[str] = field(default_factory=set)


class WorldDialect:
    """The Dialect of one compiled function. Its methods have the signatures of the World's."""

    state: type[Any] = State

    def __init__(self) -> None:
        self.components: list[type[Any]] = [Position]
        self.usage = Usage()

    def paths(self) -> Collection[str]:
        return ["world.grid", "world.clock", "world.map", *METHODS, *calls.VALUES]

    def named(self) -> Collection[type[Any]]:
        return [Position, *(kind for kind in NAMED.values() if kind in PACKED)]

    def getter(self, path: str) -> Callable[..., Any] | None:
        self.usage.used.add(path)
        return calls.VALUES.get(path)

    def translate(self, call: Call) -> tuple[int, Callable[..., Any], list[Any]]:
        if call.path not in METHODS:
            raise TypeError("it cannot be called")
        inspect.signature(method := METHODS[call.path]).bind(self, *call.args, **call.keywords)
        function, *arguments = method(self, *call.args, **call.keywords)
        args = [self._portable(value) for value in call.args]
        keywords = {name: self._portable(value) for name, value in call.keywords.items()}
        self.usage.sites.append(call._replace(args=args, keywords=keywords))
        self.usage.used.add(call.path)
        return len(self.usage.sites) - 1, function, arguments

    def loop_parts(self, kinds: Mapping[str, type[Any]]) -> dict[str, Any]:
        return {"": id_in} | {name: _own(*self._handle(kind)) for name, kind in kinds.items()}

    def _portable(self, value: Any) -> Any:
        return Component(self._table(value)) if isinstance(value, type) else value

    def _table(self, kind: Any) -> int:
        if not isinstance(kind, type):
            raise TypeError("name a packed component's class, the same one whenever the line runs")
        return _place_in(self.components, kind)

    def _handle(self, kind: type[Any]) -> tuple[int, Any]:
        return self._table(kind), _maker(FarHandle.of(kind), kind._layout.dtype.itemsize)

    def _selection(self, *kinds: Any) -> int:
        return _place_in(self.usage.selections, frozenset(map(self._table, kinds)))

    def get(self, entity: Any, kind: Any) -> Compiled:
        return calls.get, entity, self._selection(kind), *self._handle(kind)

    def has(self, entity: Any, *kinds: Any) -> Compiled:
        return calls.has, entity, self._selection(*kinds)

    def exists(self, entity: Any) -> Compiled:
        return calls.exists, entity

    def despawn(self, entity: Any) -> Compiled:
        return calls.despawn_any, entity

    def push(self, entities: Any, vx: Any, vy: Any, seconds: Any = 0.2) -> Compiled:
        return calls.push_any, entities, vx, vy, seconds

    def spawn(self, *parts: Any, at: Any = None, name: Any = "", **tables: Any) -> Compiled:
        if len(parts) != 1 or not isinstance(parts[0], str) or not isinstance(name, str):
            raise TypeError('give one unit type and any name as constant text, as in spawn("wolf")')
        try:
            overrides = spawns.read_overrides(tables)
        except DataError as error:
            raise TypeError(str(error).removeprefix("spawn: ")) from None
        self.usage.overridden[len(self.usage.sites)] = [self._table(o.kind) for o in overrides]
        return spawns.spawner(overrides, at is not None, self._handle), (0, 0) if at is None else at

    def at(self, col: Any, row: Any) -> Compiled:
        return calls.at, col, row

    def in_rect(self, x: Any, y: Any, w: Any, h: Any, *kinds: Any) -> Compiled:
        return calls.in_rect, x, y, w, h, self._selection(Position, *kinds)

    def overlapping(self, x: Any, y: Any, w: Any, h: Any, *kinds: Any) -> Compiled:
        return calls.overlapping, x, y, w, h, self._selection(Position, *kinds)

    def in_radius(self, x: Any, y: Any, r: Any, *kinds: Any) -> Compiled:
        return calls.in_radius, x, y, r, self._selection(Position, *kinds)

    def nearest(self, origin: Any, *kinds: Any, within: Any = None) -> Compiled:
        _place_in(self.usage.trees, selection := self._selection(Position, *kinds))
        return calls.nearest, origin, selection, within

    def feet(self, entity: Any) -> Compiled:
        return calls.feet, entity

    def line_of_sight(self, a: Any, b: Any, *, crosses: Any = ("ground",)) -> Compiled:
        if type(crosses) is Operand or crosses != ("ground",):
            raise TypeError("compiled code has no `crosses`. Ask outside `each`")
        return calls.line_of_sight, a, b


METHODS: dict[str, Callable[..., Compiled]] = {
    f"{owner}.{name}": getattr(WorldDialect, name)
    for owner, names in {
        "world": "get has exists spawn despawn push",
        "world.grid": "at in_rect in_radius overlapping nearest feet line_of_sight",
    }.items()
    for name in names.split()
}

_maker = cache(far_handle_maker)


@cache
def _own(table: int, make: Any) -> Any:
    return inline(lambda state, slot: make(state.tables, table, slot))


def _place_in(items: list[Any], item: Any) -> int:
    if item not in items:
        items.append(item)
    return items.index(item)
