"""Change counters. Whatever can change has one, and any number of readers can watch it."""

from collections.abc import MutableSequence
from typing import Any, Protocol


class Counted(Protocol):
    def read(self) -> int:
        """A number that has grown if anything has changed."""


class Counter:
    """A writer adds to `count`, or sets the last item of `flags`, which is quicker still."""

    __slots__ = ("_flags", "count")

    def __init__(self, flags: MutableSequence[Any] | None = None) -> None:
        self.count = 0
        self._flags = flags or [False]

    def read(self) -> int:
        if self._flags[-1]:
            self._flags[-1] = False
            self.count += 1
        return self.count


class Changes:
    """One reader's place in some counters. At first, everything counts as changed."""

    def __init__(self, *counters: Counted) -> None:
        self.counters = counters
        self.seen = -1

    def pending(self) -> int:
        """How many changes this reader has not yet taken."""
        total = -self.seen
        for counter in self.counters:
            total += counter.read()
        return total

    def take(self) -> int:
        """`pending`, after which those changes count as seen."""
        self.seen += (count := self.pending())
        return count

    def reset(self) -> None:
        """Have everything count as changed again."""
        self.seen = -1
