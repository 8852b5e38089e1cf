"""Finding units by the names that data uses."""

import numpy as np

from ecs_tiles.components import Identity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.errors import EntityError, hint
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.types import Slots


def slots_named(entities: Entities, name: str) -> Slots:
    """The units with this name or, if there are none, those of this type or one that extends it."""
    table, wanted = entities.table(Identity), fold(name)
    slots = entities.slots(Identity)
    shared = table.records["shared"][slots]
    values = [fields or ("", "", ()) for fields in table.shared.values]
    by_name = np.array([fold(its) == wanted for _, its, _ in values], np.bool_)[shared]
    by_type = [wanted in map(fold, (kind, *bases)) for kind, _, bases in values]
    found: Slots = slots[by_name if by_name.any() else np.array(by_type, np.bool_)[shared]]
    return found


def one_named(entities: Entities, name: str) -> int:
    entities.sync()
    slots = slots_named(entities, name)
    if len(slots) > 1:
        raise EntityError(f'"{name}" could be any of {len(slots)} units. Give one a name.')
    if not len(slots):
        values = entities.table(Identity).shared.values
        known = {word for fields in values if fields for word in fields[:2] if word}
        near = hint(name, sorted(word for word in known if fold(word) != fold(name)))
        raise EntityError(f'No unit has the name or type "{name}".{near}')
    return int(entities.ids[slots[0]])
