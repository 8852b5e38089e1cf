"""Hooks: how one feature learns of what another has done, without either importing the other."""

from collections.abc import Callable
from typing import Any, Generic, Literal, ParamSpec

from ecs_tiles.jit.types import Slots

P = ParamSpec("P")

Relocation = Literal["teleport", "door", "load", "reload"]


class Hook(list[Callable[P, object]], Generic[P]):
    """A list of listeners. Calling it calls each of them, in the order in which they were added."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self:
            listener(*args, **kwargs)


class Hooks:
    def __init__(self) -> None:
        self.despawning: Hook[[int]] = Hook()
        """An entity is going. Its packed components are still in their tables."""
        self.removed: Hook[[int, type[Any]]] = Hook()
        """The entity in a slot has lost a packed component, and lives on."""
        self.relocated: Hook[[Slots, Relocation]] = Hook()
        """The units in these slots stand somewhere that they did not walk to."""
        self.map_changed: Hook[[]] = Hook()
        """The map and the pictures have been read again. The map may have another size."""
        self.compacting: Hook[[int, int]] = Hook()
        """The entities from one slot up to another are about to move to lower slots."""
        self.cleared: Hook[[]] = Hook()
        """`esper.clear_database` has removed every entity, and their ids will be used again."""
