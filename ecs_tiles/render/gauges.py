"""What a Bar measures."""

from typing import Any

from ecs_tiles.ecs.component import NAMED, PACKED, named
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.names import fold


def gauged_field(of: str, where: str) -> tuple[type[Any], str]:
    """The component and the field that text such as "health.hp" names."""
    component, dot, field = str(of).strip().partition(".")
    if not dot:
        raise DataError(
            f'{where}: expected a component and a field, such as "health.hp", not "{of}".'
        )
    if (kind := named(component)) is None:
        raise DataError(f'{where}: there is no component "{component}".{hint(component, NAMED)}')
    if kind not in PACKED:
        raise DataError(f"{where}: {kind.__name__} must be declared with @component(packed=True).")
    numbers = {fold(f.name): f.name for f in kind._layout.fields if not (f.shape or f.enum)}
    if fold(field) not in numbers:
        raise DataError(f'{where}: {component} has no number "{field}".{hint(field, numbers)}')
    return kind, numbers[fold(field)]
