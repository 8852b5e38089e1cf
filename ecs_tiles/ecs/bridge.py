"""One esper context: making it current, and noticing what plain esper calls did to it."""

from collections.abc import Iterator
from itertools import count
from typing import ClassVar

import esper


class Unused:
    """No entity has this. esper answers a query for it with the same list until a change."""


class Context:
    """A `with` block makes it current. It stays so, unless the block lies inside another's.

    So a system that touches a second world finds its own current again afterwards.
    """

    _numbers: ClassVar[Iterator[int]] = count(1)
    _entered: ClassVar[list["Context"]] = []

    def __init__(self) -> None:
        self.name = f"ecs_tiles.{next(self._numbers)}"
        self.closed = False
        self.token: object = None
        """While `esper.get_component(Unused)` is this, the context is current and unchanged."""
        with self:
            self.accept()

    def accept(self) -> None:
        """Take the context as it is now for known."""
        self.token = esper.get_component(Unused)

    def __enter__(self) -> None:
        if self.closed:
            raise RuntimeError("This World is closed.")
        if esper.current_world != self.name:
            esper.switch_world(self.name)
        self._entered.append(self)

    def __exit__(self, *error: object) -> None:
        entered = self._entered
        entered.pop()
        if entered and esper.current_world != entered[-1].name and not entered[-1].closed:
            esper.switch_world(entered[-1].name)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.token = None
            if esper.current_world == self.name:
                esper.switch_world("default")
            esper.delete_world(self.name)


def use_up_ids(number: int) -> None:
    """Run the current context's id counter forward. esper has no way to set it."""
    create, delete = esper.create_entity, esper.delete_entity
    for _ in range(number):
        delete(create(), True)
