"""Timing a world's systems, by wrapping their methods until it is stopped."""

from collections import defaultdict
from collections.abc import Callable
from time import perf_counter
from typing import Any

import esper

from ecs_tiles.world import World, engine_of

TICK = "tick"


class Stopwatch:
    def __init__(self, world: World) -> None:
        self.world, self._engine = world, engine_of(world)
        self._timed: dict[esper.Processor, tuple[str, Callable[..., object] | None]] = {}
        self._seconds: dict[object, list[float]] = defaultdict(list)
        self._tick_began = 0.0
        self._engine.ticks.before.append(self._begin_tick)
        self._engine.ticks.after.insert(0, self._end_tick)
        self.notice_systems()

    def notice_systems(self) -> None:
        """Time those too that have been added since the last call."""
        for stage, _, processor in self._engine.pipeline.entries:
            if processor not in self._timed:
                method = "draw" if stage == "render" else "process"
                self._timed[processor] = method, vars(processor).get(method)
                vars(processor)[method] = self._timing(processor, method)

    def stop(self) -> None:
        self._engine.ticks.before.remove(self._begin_tick)
        self._engine.ticks.after.remove(self._end_tick)
        for processor, (method, own) in self._timed.items():
            if own:
                vars(processor)[method] = own
            else:
                del vars(processor)[method]

    def lap(self) -> tuple[dict[str, float], dict[str, float]]:
        """Mean milliseconds since the last lap, by name: a tick's systems, and a frame's."""
        seconds, self._seconds = self._seconds, defaultdict(list)
        tick: dict[str, float] = {}
        frame: dict[str, float] = {}
        for stage, system, processor in self._engine.pipeline.entries:
            if runs := seconds.get(processor):
                times = frame if stage in ("render", "overlay") else tick
                name = getattr(system, "__name__", type(system).__name__)
                times[name] = times.get(name, 0.0) + 1000 * sum(runs) / len(runs)
        if runs := seconds.get(TICK):
            tick["the rest"] = max(1000 * sum(runs) / len(runs) - sum(tick.values()), 0.0)
        return tick, frame

    def _timing(self, processor: esper.Processor, method: str) -> Callable[..., None]:
        process = getattr(processor, method)

        def timed(*arguments: Any, **keywords: Any) -> None:
            began = perf_counter()
            process(*arguments, **keywords)
            self._seconds[processor].append(perf_counter() - began)

        return timed

    def _begin_tick(self) -> None:
        self._tick_began = perf_counter()

    def _end_tick(self) -> None:
        self._seconds[TICK].append(perf_counter() - self._tick_began)
