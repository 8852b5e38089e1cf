"""What a Bar measures."""

from typing import Any

from ecs_tiles.ecs.component import PACKED, name_of
from ecs_tiles.ecs.field_paths import no_field, split_path
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.names import fold


def gauged_field(of: str, where: str) -> tuple[type[Any], str]:
    """The component and the field that text such as "health.hp" names."""
    kind, field = split_path(of, where)
    if not field:
        raise no_field(of, where)
    if kind not in PACKED:
        raise DataError(f"{where}: {kind.__name__} must be declared with @component(packed=True).")
    numbers = {fold(f.name): f.name for f in kind._layout.fields if not (f.shape or f.enum)}
    if fold(field) not in numbers:
        near = hint(field, numbers)
        raise DataError(f'{where}: {name_of(kind)} has no number "{field}".{near}')
    return kind, numbers[fold(field)]
