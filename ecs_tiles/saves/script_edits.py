"""What a migration does to the names in saved scripts."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ecs_tiles.components.script_steps import STEPS
from ecs_tiles.saves.document import Value
from ecs_tiles.scripts.step_names import PLACES

Node = list[Any]

BUILT_IN_STEPS = {kind.__name__ for kind in STEPS.named.values()} | {"Tweening"}
"""Their labels. Migrations skip these, so renaming a unit type `pan` leaves `Pan` steps alone."""


def steps_in(owners: Iterable[dict[str, Value]]) -> Iterator[Node]:
    """The steps, and the tweens under way, in the saved fields of some scripts or Togethers."""
    lists = (fields.get(key) for fields in owners for key in ("steps", "running", "tweens"))
    for node in (node for items in lists if isinstance(items, list) for node in items[-1]):
        yield node
        if node[1] == "Together":
            yield from steps_in([node[2]])


def rename_units(steps: Iterable[Node], renamed: Callable[[Any], Any]) -> None:
    for _, label, fields in steps:
        for key in fields.keys() & {"who", *(PLACES[k] for k in PLACES if k.__name__ == label)}:
            fields[key] = renamed(fields[key])


def rename_fields(steps: Iterable[Node], renamed: Callable[[str], str | None]) -> None:
    """A step whose field is dropped becomes a Wait of the same length."""
    for node in steps:
        if node[1] in ("Set", "Tween", "Tweening"):
            if field := renamed(str(node[2].get("field"))):
                node[2]["field"] = field
            elif node[1] != "Tweening":
                node[1:] = "Wait", {"seconds": node[2].get("seconds", 0.0)}


def drop_steps(steps: Iterable[Node], labels: Collection[str]) -> None:
    """Each becomes a Wait of no time, since a script knows its place by index."""
    for node in steps:
        if node[1] in labels:
            node[1:] = "Wait", {"seconds": 0.0}
