"""The bridge to esper: the one place that knows how esper keeps its data.

It reads esper's dictionaries and sets its id counter, and patches nothing. esper has one current
context for the whole process, so one lock covers every World.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, starmap, takewhile
from threading import RLock
from typing import Any, ClassVar

import esper
import numpy as np

from ecs_tiles.jit.intrinsics import python_api
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Int32s, Ints, Slots

LOCK = RLock()

_dict_next = python_api("PyDict_Next", "intc", 4)
_list_item = python_api("PyList_GetItem", "intp", 2)
_int_value = python_api("PyLong_AsSsize_t", "intp", 1)


class Unused:
    """No entity has this. esper keeps its answer to a query for it until something changes."""


class Context:
    """One esper context. A `with` block holds the lock, and makes the context current.

    It stays current afterwards, unless the block lies inside another's. So a system that touches a
    second world finds its own current again.
    """

    _numbers: ClassVar[Iterator[int]] = count(1)
    _entered: ClassVar[list["Context"]] = []
    _closing: ClassVar[list[str]] = []

    def __init__(self) -> None:
        self.name = f"ecs_tiles.{next(self._numbers)}"
        self.closed = False
        self.depth = 0
        """How many of its `with` blocks are open."""
        with self:
            self.database: dict[int, dict[type[Any], Any]] = esper._entities
            """Each entity's components by class, in order of id. Only read it."""
            self.owners: dict[type[Any], set[int]] = esper._components
            """The entities that have each class of component. Only read it."""
            self.doomed: set[int] = esper._dead_entities
            """The entities that esper will delete at the next tick. Only read it."""
            self._counter = esper._entity_count
            self.accept()

    def __enter__(self) -> None:
        if self.closed:
            raise RuntimeError("This World is closed.")
        LOCK.acquire()
        self._entered.append(self)
        self.depth += 1
        if esper.current_world is not self.name:
            esper.switch_world(self.name)

    def __exit__(self, *error: object) -> None:
        entered = self._entered
        entered.pop()
        self.depth -= 1
        if entered and esper.current_world is not entered[-1].name and not entered[-1].closed:
            esper.switch_world(entered[-1].name)
        if self._closing:
            self._delete_closed()
        LOCK.release()

    def close(self) -> None:
        """The garbage collector may call this at any moment, so it can leave the work for later."""
        if not self.closed:
            self.closed, self._token = True, object()
            self._closing.append(self.name)
            if LOCK.acquire(blocking=False):
                if not self._entered:
                    self._delete_closed()
                LOCK.release()

    def _delete_closed(self) -> None:
        while self._closing:
            if esper.current_world == (name := self._closing.pop()):
                esper.switch_world("default")
            esper.delete_world(name)

    def is_as_known(self) -> bool:
        """Whether it is current, and no plain esper call has changed it since `accept`."""
        return not esper._cache_dirty and esper._get_component_cache.get(Unused) is self._token

    # The rest needs the context to be current.

    def accept(self) -> None:
        """Note that the tables agree with esper's database as it is now."""
        self._token = esper.get_component(Unused)

    def was_cleared(self) -> bool:
        """Whether `clear_database` has begun the ids again since `last_id` was read or set."""
        return esper._entity_count is not self._counter

    @property
    def last_id(self) -> int:
        self.last_id = last = next(esper._entity_count) - 1
        return last

    @last_id.setter
    def last_id(self, entity: int) -> None:
        esper._entity_count = self._counter = count(entity + 1)

    def newer_than(self, entity: int) -> list[int]:
        return list(takewhile(entity.__lt__, reversed(self.database)))[::-1]

    def refill(self, ids: list[int], components: Iterable[Sequence[Any]]) -> None:
        """Replace all the entities by ones with these ascending ids. Then set `last_id`."""
        esper.clear_database()
        esper._entity_count = iter(ids)  # type: ignore[assignment]
        list(starmap(esper.create_entity, components))

    def differing(self, ids: Ints, counts: Int32s, handles: dict[type[Any], list[Any]]) -> Slots:
        """The slots whose entity is gone from esper, or has other packed components there.

        `ids` and `counts` give each slot's entity and number of packed components, and `handles`
        has each packed class's components by slot.
        """
        kinds = np.fromiter(map(id, handles), np.int64)
        lists = np.fromiter(map(id, handles.values()), np.int64)
        found, scratch = np.empty(len(ids), np.int64), np.zeros(5, np.int64)
        count = _compare_with_tables(id(self.database), ids, counts, kinds, lists, scratch, found)
        return found[:count]


@partial(kernel, holds_gil=True)
def _compare_with_tables(
    database: int, ids: Ints, counts: Int32s, kinds: Ints, lists: Ints, out: Ints, found: Slots
) -> int:
    """esper does not say what a plain call changed, and Python would be ten times slower to look.

    Objects are given by address. `PyDict_Next` writes to `out`: its place in the database and in
    an entity's components, then a key and a value, and an entity's components.
    """
    entry = np.int64(out.ctypes.data)
    item, key, value, components = entry + 8, entry + 16, entry + 24, entry + 32
    count, entity = 0, 0
    for slot in range(len(ids)):
        if ids[slot] == 0:
            continue
        if entity < ids[slot] and _dict_next(database, entry, key, components):
            entity = _int_value(out[2])
        same, out[1] = 0, 0
        while entity == ids[slot] and _dict_next(out[4], item, key, value):
            for kind in range(len(kinds)):
                if kinds[kind] == out[2]:
                    same += 1 if _list_item(lists[kind], slot) == out[3] else 2**16
                    break
        found[count] = slot
        count += (entity != ids[slot]) | (same != counts[slot])
    return count
