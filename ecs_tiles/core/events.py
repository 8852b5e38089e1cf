"""Typed events. An event is any object; its class picks the handlers."""

from collections.abc import Callable
from typing import Any, TypeVar

E = TypeVar("E")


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
        if rest := tuple(other for other in self.handlers.get(kind, ()) if other != handler):
            self.handlers[kind] = rest
        else:
            self.handlers.pop(kind, None)

    def wanted(self, kind: type[Any]) -> bool:
        """Whether anyone listens. A system skips the work of finding events that nobody wants."""
        return kind in self.handlers

    def emit(self, event: object) -> None:
        """Call the handlers now."""
        kind = type(event)
        handlers = self.handlers.get(kind, ())
        for handler in handlers:
            now = self.handlers.get(kind, ())
            if now is handlers or handler in now:
                handler(event)
