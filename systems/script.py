"""ScriptSystem: carries out the steps of Scripts."""

from ecs_tiles.components import Claimed, Script
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.jit.types import Slots
from ecs_tiles.scripts.interpreter import Interpreter
from ecs_tiles.scripts.tweens import end_glides


class ScriptSystem(BuiltInSystem):
    """A world makes its Interpreter, and the tables for that, only once it has a Script."""

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tables = self._entities.tables
        self._entities.hooks.relocated.append(self._on_relocated)

    def _has_work(self) -> bool:
        scripts, claims = self._tables.get(Script), self._tables.get(Claimed)
        return bool((scripts and scripts.size) or (claims and claims.size))

    def _run(self, dt: float, interpreter: Interpreter) -> None:
        interpreter.tick(dt)

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if cause == "load" and self._has_work():
            self._resources[Interpreter].after_load()
        elif cause == "door" and self._has_work():
            scripts = self._entities.table(Script).handles
            for script in filter(None, (scripts[slot] for slot in slots)):
                end_glides(script)  # They lead to places on the map that it has left.
