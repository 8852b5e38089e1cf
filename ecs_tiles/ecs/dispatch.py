"""Typed events. An event is any object; its class picks the handlers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

E = TypeVar("E")


@dataclass(frozen=True)
class Choosy:
    """A handler that hears only of events whose `entity` has a component."""

    handler: Callable[[Any], object]
    having: type[Any]
    find: Callable[[int, type[Any]], object]

    def __call__(self, event: Any) -> None:
        if self.find(event.entity, self.having) is not None:
            self.handler(event)


class Events:
    def __init__(self) -> None:
        self.handlers: dict[type[Any], tuple[Callable[[Any], object], ...]] = {}

    def on(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Call `handler` with every event of this class, after the handlers added before it."""
        if not isinstance(kind, type) or not callable(handler):
            raise TypeError("on() takes an event class and a function to call with each event.")
        self.handlers[kind] = (*self.handlers.get(kind, ()), handler)

    def off(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Stop calling `handler`. It is safe to do so from any handler."""
        others = self.handlers.get(kind, ())
        if rest := tuple(o for o in others if (o.handler if type(o) is Choosy else o) != handler):
            self.handlers[kind] = rest
        else:
            self.handlers.pop(kind, None)

    def wanted(self, kind: type[Any]) -> bool:
        """Whether anyone listens. A system skips the work of finding events that nobody wants."""
        return kind in self.handlers

    def audience(self, kinds: Iterable[type[Any]]) -> set[type[Any]] | None:
        """The components of which an entity needs one to be heard of, or None if any is."""
        handlers = [handler for kind in kinds for handler in self.handlers.get(kind, ())]
        choosy = [handler.having for handler in handlers if type(handler) is Choosy]
        return set(choosy) if len(choosy) == len(handlers) else None

    def emit(self, event: object) -> None:
        """Call the handlers now."""
        kind = type(event)
        handlers = self.handlers.get(kind, ())
        for handler in handlers:
            now = self.handlers.get(kind, ())
            if now is handlers or handler in now:
                handler(event)
