"""Typed events. An event is any object; its class picks the handlers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar

from ecs_tiles.ecs.changes import Counter
from ecs_tiles.ecs.hooks import Hook

E = TypeVar("E")
Sides = tuple[type[Any] | None, type[Any] | None]


@dataclass(frozen=True)
class Filter:
    """A handler that hears only of events whose `entity`, or `other`, has a component."""

    handler: Callable[[Any], object]
    having: type[Any] | None
    other: type[Any] | None
    find: Callable[[int, type[Any]], object]

    def __call__(self, event: Any) -> None:
        if self.having and self.find(event.entity, self.having) is None:
            return
        if not self.other or self.find(event.other or 0, self.other) is not None:
            self.handler(event)


def filtered(
    kind: type[E],
    handler: Callable[[E], object],
    having: type[Any] | None,
    other: type[Any] | None,
    find: Callable[[int, type[Any]], object],
) -> Callable[[E], object]:
    """The handler, inside a Filter if either component is given."""
    if not all(each is None or isinstance(each, type) for each in (having, other)):
        raise TypeError("`having` and `other` each take one class of component.")
    if other and is_dataclass(kind) and "other" not in [field.name for field in fields(kind)]:
        raise TypeError(f"{kind.__name__} has no `other` to filter by.")
    return Filter(handler, having, other, find) if having or other else handler


class Events:
    def __init__(self) -> None:
        self.handlers: dict[type[Any], tuple[Callable[[Any], object], ...]] = {}
        self.subscriptions = Counter()
        self.subscribed: Hook[[type[Any]]] = Hook()
        """Called with the class of event, when a handler has been added."""

    def on(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Call `handler` with every event of this class, after the handlers added before it."""
        if not isinstance(kind, type) or not callable(handler):
            raise TypeError("on() takes an event class and a function to call with each event.")
        self.handlers[kind] = (*self.handlers.get(kind, ()), handler)
        self.subscriptions.count += 1
        self.subscribed(kind)

    def off(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Stop calling `handler`. It is safe to do so from any handler."""
        others = self.handlers.get(kind, ())
        if rest := tuple(o for o in others if (o.handler if type(o) is Filter else o) != handler):
            self.handlers[kind] = rest
        else:
            self.handlers.pop(kind, None)

    def wanted(self, kind: type[Any]) -> bool:
        """Whether anyone listens. A system skips the work of finding events that nobody wants."""
        return kind in self.handlers

    def sides(self, kinds: Iterable[type[Any]]) -> set[Sides]:
        """For each handler, the components that it asks of `entity` and of `other`."""
        handlers = (handler for kind in kinds for handler in self.handlers.get(kind, ()))
        return {
            (each.having, each.other) if type(each) is Filter else (None, None) for each in handlers
        }

    def emit(self, event: object) -> None:
        """Call the handlers now."""
        kind = type(event)
        handlers = self.handlers.get(kind, ())
        for handler in handlers:
            now = self.handlers.get(kind, ())
            if now is handlers or handler in now:
                handler(event)
