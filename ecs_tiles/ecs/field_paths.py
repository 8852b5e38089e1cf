"""Text that names a field of a component, such as "health.hp"."""

from typing import Any, NamedTuple

from ecs_tiles.ecs.component import NAMED, named
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.fields import INTERNAL, FieldType, describe, field_types, remembered
from ecs_tiles.formats.names import fold


class FieldPath(NamedTuple):
    """One field, or all those of a component such as Position, which are then like a tuple."""

    kind: type[Any]
    names: tuple[str, ...]
    type: FieldType

    def get(self, component: Any) -> Any:
        values = tuple(getattr(component, name) for name in self.names)
        return values if len(values) > 1 else values[0]

    def set(self, component: Any, value: Any) -> None:
        for name, part in zip(self.names, value if self.names[1:] else [value], strict=True):
            setattr(component, name, part)


def split_path(text: str, where: object) -> tuple[type[Any], str]:
    """The component that the text begins with, and what follows the dot."""
    component, dot, field = str(text).strip().partition(".")
    if (kind := named(component)) is None and dot:
        raise DataError(f'{where}: there is no component "{component}".{hint(component, NAMED)}')
    if kind is None:
        raise no_field(text, where)
    return kind, field


def no_field(text: str, where: object) -> DataError:
    return DataError(
        f'{where}: expected a component and a field, such as "health.hp", not "{text}".'
    )


def field_path(text: str, where: object) -> FieldPath:
    """A field that can be assigned to."""
    kind, field = split_path(text, where)
    if kind.__dataclass_params__.frozen:
        raise DataError(f"{where}: {kind.__name__} is frozen, so its fields cannot change.")
    if path := (paths := _paths(kind)).get(fold(field)):
        return path
    if not field:
        raise no_field(text, where)
    near = hint(field, filter(None, paths))
    raise DataError(f'{where}: {text.partition(".")[0]} has no field "{field}".{near}')


@remembered
def _paths(kind: Any) -> dict[str, FieldPath]:
    types = {name: its for name, its in field_types(kind).items() if INTERNAL not in its.marks}
    paths = {fold(name): FieldPath(kind, (name,), its) for name, its in types.items()}
    if len(types) > 1 and all(its.kind is float for its in types.values()):
        together = tuple.__class_getitem__(tuple(its.hint for its in types.values()))
        paths[""] = FieldPath(kind, tuple(types), describe(together))
    return paths
