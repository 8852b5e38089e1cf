"""Taking scripts from step to step.

A script sleeps until its `elapsed` reaches its `wake`, so one that waits costs an addition a tick.
When a step ends, the time that is left over goes to the next.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Any

import numpy as np

from ecs_tiles.components import Identity, Script
from ecs_tiles.components.script_steps import Signal, Tween, WaitFor, parts_of
from ecs_tiles.ecs.access import Write
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.ecs.system import Resources
from ecs_tiles.errors import DataError
from ecs_tiles.events import Signalled
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ROUNDING
from ecs_tiles.input import Input
from ecs_tiles.jit.kernel import kernel_for
from ecs_tiles.jit.types import Slots
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.scripts.actions import Actions
from ecs_tiles.scripts.alignment import realign
from ecs_tiles.scripts.claims import Claims
from ecs_tiles.scripts.glides import Glides
from ecs_tiles.scripts.listeners import Listeners, awaited
from ecs_tiles.scripts.step_names import StepNames
from ecs_tiles.scripts.tweens import Tweens

SCRIPTS = "scripts"
MOST_LAPS = 100
"""How often a loop may come round in one tick."""
AT_ONCE = -math.inf


@dataclass
class TickState:
    """What matters only while the scripts are having their turn in one tick."""

    released: deque[int] = field(default_factory=deque)
    """The entities whose scripts a signal has released."""
    signalling: list[tuple[int, int]] = field(default_factory=list)
    """A heap of `(-depth, entity)`, for the scripts that have come to a Signal step."""
    depths: Counter[int] = field(default_factory=Counter)
    """How many signals in a chain led to a script's release. The deepest signals first, so that
    one signal has all its effects before the next."""
    running: int = 0
    laps: Counter[int] = field(default_factory=Counter)
    lap_began: dict[int, float] = field(default_factory=dict)
    """The seconds that were left of the tick when a script began its first step."""
    left_over: float = 0.0
    """The seconds that are left of it for the script that is running, and any that it releases."""


class Interpreter:
    def __init__(
        self,
        resources: Resources,
        world: Callable[[], Any],
        names_in_files: Callable[[], Iterable[str]],
    ) -> None:
        self._entities = entities = resources[Entities]
        self._events, self._world, self._table = resources[Events], world, entities.table(Script)
        self._records = resources.getter(Write[Script])
        self._names = StepNames(resources, names_in_files)
        self._claims = Claims(resources[Steering], self._events, resources[Input])
        self._actions = Actions(resources, self._names, self._claims)
        self._listeners, self._glides = Listeners(entities), resources[Glides]
        self._tweens = Tweens(entities, self._glides)
        self._is_changed = Derived(
            self._table.shared, lambda its: its["running"] not in (None, its["steps"]), np.bool_
        )
        self._arrivals: list[int] = entities.slots(Script).tolist()
        """The slots that have gained a Script since the last look, and maybe others."""
        self._table.logs.append(self._arrivals)
        self._turn = TickState()

    def tick(self, dt: float) -> None:
        entities = self._entities
        self._glides.moves.clear()
        self._listeners.prune()
        slots = entities.slots(Script)
        if (is_changed := self._is_changed.array()).any():
            self._arrivals += slots[is_changed[self._table.records["shared"][slots]]].tolist()
        self._take_in()
        self._claims.update()
        due = np.empty_like(slots := entities.slots(Script))
        if count := pass_time(self._records(), slots, dt, due):
            self._run(entities.ids[due[:count]].tolist())
            self._claims.set_off(dt)
            self._claims.update()
        self._tweens.apply()

    def signal(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"A signal's name is text, not {name!r}.")
        self._release(name)
        self._events.emit(Signalled(None, name))

    def after_load(self) -> None:
        self._arrivals[:] = self._entities.slots(Script).tolist()

    def _take_in(self) -> None:
        """See to the scripts that are new, or whose steps are."""
        while self._arrivals:
            if script := self._table.handles[slot := self._arrivals.pop()]:
                self._adopt(script)
                self._listeners.add(self._entities.ids.item(slot), script)

    def _adopt(self, script: Script) -> None:
        if script.running != script.steps:
            Script.__post_init__(script)  # Its steps may have been assigned.
            if script.running is not None and not realign(script):
                self._claims.call_off_walks(script)
            script.running, script.wake = script.steps, AT_ONCE
            if (strangers := self._names.strangers(script.steps)) != script.strangers:
                script.strangers = strangers

    def _run(self, due: list[int]) -> None:
        """Signals go last, so that a script that reaches its WaitFor in this tick hears them."""
        self._turn = turn = TickState()
        try:
            for entity in due:
                self._resume(entity, poll=True)
            while turn.released or turn.signalling:
                if turn.released:
                    self._resume(turn.released.popleft())
                else:
                    self._resume(heappop(turn.signalling)[1], may_signal=True)
        finally:
            self._turn = TickState()

    def _resume(self, entity: int, poll: bool = False, may_signal: bool = False) -> None:
        """Take a script as far as it can go. Any call to the game's code may replace it."""
        turn, script = self._turn, self._entities.find(entity, Script)
        turn.running = entity
        while script is not None:
            self._adopt(script)
            script.wake, index, turn.left_over = AT_ONCE, script.step, script.elapsed
            if not 0 <= index < len(script.steps):
                return self._end(entity, script)
            parts, signals = parts_of(script.steps[index]), []
            if not (script.begun or may_signal) and Signal in map(type, parts):
                return heappush(turn.signalling, (-turn.depths[entity], entity))
            try:
                if not script.begun:
                    signals = self._begin(entity, script, parts)
                elif poll:
                    if not script.walking:
                        self._actions.end_walks(parts, entity, script)
                    self._poll(entity, script, parts, script.elapsed)
            except DataError as error:
                raise self._fault(entity, script, error) from None
            goes_on = self._is_on(entity, script) and self._is_over(entity, script, parts)
            goes_on = goes_on and self._move_on(entity, script)
            for name in signals:
                sender = entity if self._entities.exists(entity) else None
                self._events.emit(Signalled(sender, name))
            if not (goes_on and self._is_on(entity, script)):
                return None
            poll = may_signal = False
        return None

    def _is_on(self, entity: int, script: Script) -> bool:
        return self._entities.find(entity, Script) is script

    def _begin(self, entity: int, script: Script, parts: Sequence[Any]) -> list[str]:
        """Start a step. Gives its signals: emit them once the script can hear a handler's reply."""
        script.begun, signals, tweens = True, [], []
        if script.step == 0:
            self._turn.lap_began[entity] = script.elapsed
        for number, part in enumerate(parts):
            if number in script.finished or (number and not self._is_on(entity, script)):
                continue
            if type(part) is Signal:
                self._release(part.name)
                signals.append(part.name)
            elif not (unit := self._names.unit(getattr(part, "who", ""), entity, script)):
                continue
            elif hasattr(part, "start"):
                part.start(self._world(), unit)
            elif type(part) is not Tween:
                script.length = max(self._actions.start(part, unit, entity, script), script.length)
            elif tween := self._tweens.start(part, unit, entity):
                script.length = max(script.length, part.seconds)
                tweens.append(tween)
        if tweens:
            script.tweens = tuple(tweens)
        self._poll(entity, script, parts, 0.0)
        return signals

    def _poll(self, entity: int, script: Script, parts: Sequence[Any], took: float) -> None:
        """Update the game's own steps. One that ends now has lasted `took` seconds."""
        for number in _polled(script, parts):
            if self._is_on(entity, script):
                unit = self._names.unit(getattr(parts[number], "who", ""), entity, script)
                if not unit or parts[number].update(self._world(), unit, max(script.elapsed, 0.0)):
                    script.finished += (number,)
                    script.length = max(script.length, took)

    def _is_over(self, entity: int, script: Script, parts: Sequence[Any]) -> bool:
        """Whether the step has ended. If not, this sets when the script next wakes."""
        wake = self._tweens.advance(entity, script) if script.tweens else math.inf
        if script.elapsed + ROUNDING < script.length:
            wake = min(wake, script.length)
        if _polled(script, parts):
            wake = AT_ONCE
        if wake == math.inf and not (script.walking or awaited(script)):
            return True
        script.wake = wake
        return False

    def _move_on(self, entity: int, script: Script) -> bool:
        """Go to the next step. False for a loop that takes no time: it waits for the next tick."""
        script.step, script.elapsed = script.step + 1, script.elapsed - script.length
        script.begun, script.length, turn, goes_on = False, 0.0, self._turn, True
        if script.finished:
            script.finished = ()
        if script.loop and script.step == len(script.running or ()):
            script.step, turn.laps[entity] = 0, turn.laps[entity] + 1
            if script.elapsed == turn.lap_began.get(entity) or turn.laps[entity] >= MOST_LAPS:
                script.elapsed, goes_on = 0.0, False
        self._listeners.add(entity, script)
        return goes_on

    def _release(self, name: str) -> None:
        self._take_in()
        name, turn = fold(name), self._turn
        for entity in self._listeners.take(name):
            script = self._entities.find(entity, Script)
            if script and (heard := [part for part, its in awaited(script).items() if its == name]):
                script.length = max(script.length, script.elapsed - turn.left_over)
                script.wake = AT_ONCE
                if script.running and type(script.running[script.step]) is WaitFor:
                    self._move_on(entity, script)  # The next step may wait for the next signal.
                else:
                    script.finished += tuple(heard)
                if turn.laps[entity] < MOST_LAPS:
                    turn.released.append(entity)
                    turn.depths[entity] = turn.depths[turn.running] + 1

    def _end(self, entity: int, script: Script) -> None:
        """The object is left as new, so that a game can add it again."""
        if self._is_on(entity, script):
            self._entities.remove(entity, Script)
        script.step, script.elapsed, script.length, script.running = 0, 0.0, 0.0, None
        script.begun = script.walking = script.holding = False
        if script.finished or script.tweens:
            script.finished = script.tweens = ()

    def _fault(self, entity: int, script: Script, error: DataError) -> DataError:
        """End a script that cannot go on, and say where it was."""
        identity = self._entities.find(entity, Identity) or Identity()
        unit = identity.name or identity.type or f"Entity {entity}"
        place = Location(unit).at("script").at("steps").at(script.step)
        self._end(entity, script)
        return DataError(*(f"{place}: {fault}" for fault in error.faults))


def _polled(script: Script, parts: Sequence[Any]) -> list[int]:
    own = [number for number, part in enumerate(parts) if hasattr(part, "update")]
    return [number for number in own if number not in script.finished]


@kernel_for(SCRIPTS)
def pass_time(scripts: Write[Script], slots: Slots, dt: float, due: Slots) -> int:
    """List the scripts that wake, and count them."""
    count = 0
    for slot in slots:
        script = scripts[slot]
        script.elapsed += dt
        due[count] = slot
        count += int(script.elapsed + ROUNDING >= script.wake)
    return count
