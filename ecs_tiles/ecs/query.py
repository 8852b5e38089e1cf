"""A query's answer, kept in order of entity id and patched rather than rebuilt."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, takewhile
from operator import itemgetter
from typing import Any
from weakref import ref

import esper

from ecs_tiles.ecs.component import Kinds

Match = tuple[int, tuple[Any, ...]]


class Loop(compress):  # type: ignore[type-arg]
    """One pass over an answer. It is a `compress` so that it takes no Python call to step."""

    __slots__ = ("__weakref__", "ids", "matches")
    ids: list[int]
    matches: list[Match]


class Query:
    def __init__(self, kinds: Kinds, without: Kinds, database: Mapping[int, object]) -> None:
        self._exists = database.__contains__
        self.kinds = kinds
        self.without = without
        self._loops: set[ref[Loop]] = set()
        """The loops under way."""
        self.reset()

    def reset(self) -> None:
        """Forget the answer. Loops under way keep theirs."""
        self._ids: list[int] = []  # Negated where an entity has dropped out.
        self._matches: list[Match] = []
        self._dropped = 0
        self._touched: set[int] = set()
        self._seen: int | None = None  # The highest id that has been looked at.

    def end_loops(self) -> None:
        for loop in self._under_way():
            loop.matches.clear()
        self._loops.clear()

    def loop(self, entities: dict[int, int]) -> Iterator[Match]:
        """Bring the answer up to date with `entities`, which go by ascending id, and go over it."""
        newest = next(reversed(entities), 0)
        if self._seen is None:
            self._build()
        elif self._touched or newest > self._seen or self._dropped > 16 + len(self._ids) // 4:
            self._patch(entities, self._seen)
        self._seen = newest
        # Nothing tells us of a plain `esper.delete_entity` under the loop, so each step looks.
        loop = Loop(self._matches, map(self._exists, self._ids))
        loop.ids, loop.matches = self._ids, self._matches
        self._loops.add(ref(loop, self._loops.discard))
        return loop

    def drop(self, entity: int) -> None:
        """Take an entity out of the answer, and out of the loops under way."""
        self._touched.discard(entity)
        if self._ids:
            self._dropped += _replace(self._ids, self._matches, entity, None)
        if self._loops:
            for loop in self._under_way():
                _replace(loop.ids, loop.matches, entity, None)

    def touch(self, entities: Iterable[int], kind: type[Any]) -> None:
        """Note that entities have gained, lost or replaced a component."""
        if self._seen is None or not (kind in self.kinds or kind in self.without):
            return
        for entity in entities:
            match = self._match(entity)
            if match is None:
                self.drop(entity)
            elif entity <= self._seen:
                self._touched.add(entity)
                for loop in self._under_way():  # They must not hand out a replaced component.
                    _replace(loop.ids, loop.matches, entity, match)

    def _under_way(self) -> list[Loop]:
        return [loop for weak in [*self._loops] if (loop := weak()) is not None]

    def _build(self) -> None:
        found = sorted(esper.get_components(*self.kinds), key=itemgetter(0))
        for kind in self.without:
            found = [match for match in found if not esper.has_component(match[0], kind)]
        self._ids = [entity for entity, _ in found]
        self._matches = list(found)

    def _patch(self, entities: dict[int, int], seen: int) -> None:
        in_use = any(loop.matches is self._matches for loop in self._under_way())
        if in_use or self._dropped > 16 + len(self._ids) // 4:
            kept = list(map((0).__lt__, self._ids))
            self._ids = list(compress(self._ids, kept))
            self._matches = list(compress(self._matches, kept))
            self._dropped = 0
        newcomers = list(takewhile(seen.__lt__, reversed(entities)))
        for entity in [*sorted(self._touched), *reversed(newcomers)]:
            if match := self._match(entity):
                index = bisect_left(self._ids, entity, key=abs)
                stop = index + (self._ids[index : index + 1] in ([entity], [-entity]))
                self._ids[index:stop] = [entity]
                self._matches[index:stop] = [match]
        self._touched.clear()

    def _match(self, entity: int) -> Match | None:
        has, get = esper.has_component, esper.component_for_entity
        for kind in self.without:
            if has(entity, kind):
                return None
        for kind in self.kinds:
            if not has(entity, kind):
                return None
        return entity, tuple([get(entity, kind) for kind in self.kinds])


def _replace(ids: list[int], matches: list[Match], entity: int, match: Match | None) -> bool:
    """Change an entity's match, or with None drop it. False if it has none."""
    index = bisect_left(ids, entity, key=abs)
    found = index < len(ids) and ids[index] == entity
    if found:
        ids[index], matches[index] = (entity, match) if match else (-entity, (0, ()))
    return found
