"""The stages of a tick and of a frame, on esper's priorities."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

import esper

from ecs_tiles.ecs.bridge import Context
from ecs_tiles.errors import hint
from ecs_tiles.formats.names import fold

S = TypeVar("S")
Stage = Literal["input", "update", "late", "overlay"]
System = esper.Processor | Callable[[Any, Any], object]

STAGES = ("input", "update", "late", "overlay")
# Far apart, so that any priority that an esper user is likely to pick stays within `update`.
PRIORITIES = {
    "begin": 2_000_000,
    "input": 1_000_000,
    "update": 0,
    "movement": -1_000_000,
    "late": -2_000_000,
    "camera": -3_000_000,
    "render": -4_000_000,
}


class Pipeline:
    """Tick systems are esper's processors, and are given `dt`; overlays are given the surface.

    A function is also given the world, which `world` returns without keeping it alive.
    """

    def __init__(self, context: Context, world: Callable[[], Any]) -> None:
        self._context = context
        self._world = world
        self.entries: list[tuple[str, System, esper.Processor]] = []
        """Each system as it was added: its stage, itself, and the processor that runs it."""
        self._ticking = False
        self._added: list[esper.Processor] = []
        self._removed: list[esper.Processor] = []

    def add(self, system: System, stage: str) -> None:
        if fold(stage) not in STAGES:
            raise ValueError(f'There is no stage "{stage}".{hint(stage, STAGES)}')
        self.insert(system, fold(stage))

    def insert(self, system: System, stage: str) -> None:
        """`add`, also to the places between the stages, which belong to built-in systems."""
        with self._context:
            processor = system if self._suits_esper(system, stage) else self.stand_in(system)
            assert isinstance(processor, esper.Processor)
            if stage in PRIORITIES:
                processor.priority = PRIORITIES[stage]
                if self._ticking or self._added:
                    self._added.append(processor)
                else:
                    esper.add_processor(processor, processor.priority)
        self.entries = [*self.entries, (stage, system, processor)]

    def remove(self, system: System | type[esper.Processor]) -> None:
        """Remove a system, or every system of a class."""
        found = [entry for entry in self.entries if system in (entry[1], type(entry[1]))]
        self.entries = [entry for entry in self.entries if entry not in found]
        self._removed += [entry[2] for entry in found if entry[0] in PRIORITIES]

    def find(self, kind: type[S]) -> S:
        for _, system, _ in self.entries:
            if isinstance(system, kind):
                return system
        raise LookupError(f"This world has no {kind.__name__}.")

    def _suits_esper(self, system: System, stage: str) -> bool:
        """Whether esper can run the system itself, and tell it from the others."""
        if not isinstance(system, esper.Processor) or not _takes_argument(system.process):
            return False
        # esper keeps the priority on the instance, which another world may have at another stage.
        if stage in PRIORITIES and vars(system).get("priority") not in (None, PRIORITIES[stage]):
            return False
        waiting = type(system) in map(type, self._added)
        return not waiting and esper.get_processor(type(system)) is None

    def stand_in(self, system: System) -> esper.Processor:
        """A processor of a new class, which runs the system."""
        call: Callable[[Any], object]
        if isinstance(system, esper.Processor):
            run: Callable[..., object] = system.process
            call = run if _takes_argument(run) else lambda argument: run()
        elif callable(system) and not isinstance(system, type):
            world = self._world
            call = lambda argument: system(world(), argument)  # noqa: E731
        else:
            raise TypeError("A system is an esper.Processor instance, or a function (world, dt).")
        # esper knows processors by class, so each stand-in has a class of its own.
        name = getattr(system, "__name__", type(system).__name__)
        kind = type(name, (esper.Processor,), {"process": staticmethod(call)})
        return cast(esper.Processor, kind())

    def tick(self, dt: float) -> None:
        self._ticking = True
        try:
            esper.process(dt)
        finally:
            self._ticking = False

    def apply_changes(self) -> None:
        """Call this from a tick's first processor.

        If esper's list changed any later in the tick, it would skip a processor or run one twice.
        """
        while self._added:
            processor = self._added.pop(0)
            esper.add_processor(processor, processor.priority)
        while self._removed:
            esper.remove_processor(type(self._removed.pop()))

    def draw(self, surface: Any, alpha: float) -> None:
        """Run a frame. The system that renders is one of esper's, but does nothing in a tick."""
        for stage, _, processor in self.entries:
            if stage == "render":
                cast(Any, processor).draw(surface, alpha)
            elif stage == "overlay":
                processor.process(surface)


def _takes_argument(process: Callable[..., object]) -> bool:
    plain = inspect.ismethod(process) and inspect.isfunction(process.__func__)
    if plain and process.__code__.co_argcount > 1:  # Many times quicker than a signature.
        return True
    return bool(inspect.signature(process).parameters)
