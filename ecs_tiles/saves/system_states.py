"""The state that systems keep of their own, behind `state()` and `restore(state)`."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.physics.triggers import Trigger
from ecs_tiles.saves.document import Array, error_context
from ecs_tiles.systems import __all__ as BUILT_IN

Columns = dict[str, NDArray[Any]]


class Stateful(Protocol):
    """A system that remembers something between ticks."""

    def state(self) -> Columns: ...
    def restore(self, state: Columns) -> None: ...


def write_systems(engine: Engine, triggers: bool) -> dict[str, dict[str, Array]]:
    return {
        name: {key: Array.of(np.asarray(part)) for key, part in sorted(system.state().items())}
        for name, system in _stateful(engine)
        if triggers or not isinstance(system, Trigger)
    }


def read_systems(
    engine: Engine, saved: Mapping[str, Mapping[str, Array]]
) -> list[tuple[Stateful, Columns]]:
    """Each system's state. A system that is new since the save is left as it is."""
    systems = dict(_stateful(engine))
    states = []
    for name, arrays in saved.items():
        with error_context(name):
            if name not in systems and name in BUILT_IN:  # The game has taken it out.
                continue
            if name not in systems:
                raise DataError(
                    "has state in the save. Add that system before loading, or a migration with"
                    f' save.drop("{name}").'
                )
            system, state = systems[name], {key: array.read() for key, array in arrays.items()}
            now = _copied(system.state())
            for key in sorted(now.keys() & state.keys()):
                # An array that is made from an empty list has no type of its own.
                if now[key].size and state[key].size and _form(state[key]) != _form(now[key]):
                    raise DataError(f"{key}: has changed its type since the save.")
            try:  # Only the system can tell whether it will take this.
                system.restore(_copied(state))
            finally:
                system.restore(now)
            states.append((system, _copied(state)))
    return states


def _stateful(engine: Engine) -> Iterator[tuple[str, Stateful]]:
    names: list[str] = []
    for _, system, _ in engine.pipeline.entries:
        if callable(getattr(system, "state", None)) and callable(getattr(system, "restore", None)):
            names.append(name := type(system).__name__)
            count = names.count(name)
            yield name if count == 1 else f"{name} {count}", cast(Stateful, system)


def _form(array: NDArray[Any]) -> object:
    """The dtype of text depends on its length."""
    return array.dtype.kind if array.dtype.kind in "SU" else array.dtype, array.shape[1:]


def _copied(state: Columns) -> Columns:
    return {key: np.array(array) for key, array in state.items()}
