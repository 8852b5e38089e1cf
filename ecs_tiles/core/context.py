"""One esper context: making it current, and noticing what plain esper calls did to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import ClassVar

import esper


class Unused:
    """No entity has this. esper answers a query for it with the same list until a change."""


class Context:
    _numbers: ClassVar[Iterator[int]] = count(1)
    _running: ClassVar[list["Context"]] = []

    def __init__(self) -> None:
        self.name = f"ecs_tiles.{next(self._numbers)}"
        self.closed = False
        self.token: object = None
        """While `esper.get_component(Unused)` is this, the context is current and unchanged."""
        with self.visited():
            self.accept()

    def accept(self) -> None:
        """Take the context as it is now for known."""
        self.token = esper.get_component(Unused)

    @contextmanager
    def visited(self) -> Iterator[None]:
        """Make this the current context. It stays so, unless another is in the middle of a tick."""
        if self.closed:
            raise RuntimeError("This World is closed.")
        if esper.current_world != self.name:
            esper.switch_world(self.name)
        try:
            yield
        finally:
            if self._running and not self._running[-1].closed:
                esper.switch_world(self._running[-1].name)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keep this context current while users' code runs, even if that code uses other worlds."""
        with self.visited():
            self._running.append(self)
            try:
                yield
            finally:
                self._running.pop()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.token = None
            if esper.current_world == self.name:
                esper.switch_world("default")
            esper.delete_world(self.name)
