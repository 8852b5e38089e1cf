"""Running a user's function, compiled, over slots of the entities' tables."""

from collections.abc import Callable, Mapping, Sequence
from types import CodeType, FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numba
import numpy as np

from ecs_tiles.jit.compiler import ROOT, Program
from ecs_tiles.jit.handles import Handle, as_compiled, handle_maker
from ecs_tiles.jit.interrupts import interruptible
from ecs_tiles.jit.types import Ints, Slots

PROGRAMS_KEPT = 16
"""Compiled versions kept of one function. Each set of helpers and enum members needs its own."""

# The slots are all in the tables, so this loop is the one part that goes without checks.
SOURCE = """
def loop(slots, ids, progress, {names}):
    for index in range(len(slots)):
        slot = progress[0] = unsigned(slots[index])
        function({arguments})
"""

Kinds = Mapping[str, type[Any]]
"""The packed component that each parameter stands for."""


class Loop(NamedTuple):
    program: Program
    dispatcher: Any
    handles: dict[type[Any], Handle]

    def written(self) -> list[type[Any]]:
        """The components to which the function assigns."""
        return [kind for kind, handle in self.handles.items() if handle in self.program.written]

    def run(self, slots: Slots, ids: Ints, progress: Ints, values: Mapping[str, Any]) -> None:
        """`values` has the tables' records too. `progress[0]` is kept at the slot being visited."""
        arguments = slots, ids, progress, *map(as_compiled, values.values())
        try:
            if not self.dispatcher.overloads:
                with interruptible():
                    self.dispatcher(slots[:0], *arguments[1:])
            self.dispatcher(*arguments)
        except Exception as error:
            if progress[0]:
                raise
            raise TypeError(self._cause(values, error)) from None
        finally:
            self.program.values.clear()

    def _cause(self, values: Mapping[str, Any], error: Exception) -> str:
        """Why the loop could not be compiled."""
        title = title_of(self.program.values[ROOT])
        for name, value in values.items():
            try:
                numba.typeof(as_compiled(value))
            except Exception:
                kind = type(value).__name__
                return f'{title}: "{name}" is a {kind}, which compiled code cannot take.'
        return self.program.fault or f"{title}: {error}"


_loops: WeakKeyDictionary[CodeType, dict[object, list[Loop]]] = WeakKeyDictionary()


def loop_for(
    function: FunctionType, parameters: Sequence[str], kinds: Kinds, given: Sequence[str]
) -> Loop:
    """A cached loop if still valid, or else a new one. A parameter not `given` gets the id."""
    loops = _loops.setdefault(function.__code__, {}).setdefault((*given, *kinds.values()), [])
    for loop in loops:
        if not loop.program.fault and loop.program.adopt(function):
            return loop
    program, handles = Program(function), {kind: Handle.of(kind) for kind in kinds.values()}
    program.adopt(function)
    scope = {"function": program.function, "unsigned": np.uint64}
    arguments = []
    for name in parameters:
        if name in kinds:
            scope[f"handle_{name}"] = handle_maker(handles[kinds[name]])
            arguments.append(f"handle_{name}(given_{name}, slot)")
        else:
            arguments.append(f"given_{name}" if name in given else "ids[slot]")
    names = ", ".join(f"given_{name}" for name in given)
    exec(SOURCE.format(names=names, arguments=", ".join(arguments)), scope)
    loop = Loop(program, numba.njit(no_cfunc_wrapper=True)(scope["loop"]), handles)
    loops[:] = [loop, *loops[: PROGRAMS_KEPT - 1]]
    return loop


def title_of(function: Callable[..., object]) -> str:
    code = function.__code__
    return f"{function.__name__} ({code.co_filename}, line {code.co_firstlineno})"
