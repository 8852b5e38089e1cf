"""Which scripts are waiting for which signals."""

from collections import defaultdict

from ecs_tiles.components import Script
from ecs_tiles.components.script_steps import WaitFor, parts_of
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.names import fold


def awaited(script: Script) -> dict[int, str]:
    """The signals that its step has yet to hear, by part. The step need not have begun."""
    steps, finished = script.running or (), script.finished
    parts = parts_of(steps[script.step]) if 0 <= script.step < len(steps) else ()
    return {
        index: fold(part.name)
        for index, part in enumerate(parts)
        if type(part) is WaitFor and index not in finished
    }


class Listeners:
    """A cache, so that a signal costs nothing for those who don't wait for it.

    It has every script that waits, and may have some that no longer do.
    """

    def __init__(self, entities: Entities) -> None:
        self._entities, self._scripts = entities, entities.table(Script)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._added = 0

    def add(self, entity: int, script: Script) -> None:
        for name in awaited(script).values():
            self._by_name[name].add(entity)
            self._added += 1

    def take(self, name: str) -> list[int]:
        entities = self._by_name.pop(name, ())
        self._added -= len(entities)
        return sorted(entities)

    def prune(self) -> None:
        """Forget those that are gone, once they may be many."""
        if self._added > 1024 + 4 * self._scripts.size:
            self._by_name.clear()
            for slot in self._entities.slots(Script).tolist():
                self.add(self._entities.ids.item(slot), self._scripts.handles[slot])
            self._added = 0
