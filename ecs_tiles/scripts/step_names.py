"""Finding the units and the places that steps name."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ecs_tiles.components import Identity, Script
from ecs_tiles.components.script_steps import LookAt, Pan, Steps, Walk, parts_of
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import Resources
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.map_data import MapObject
from ecs_tiles.formats.names import fold
from ecs_tiles.navigation.targets import Names
from ecs_tiles.tilemap.map import TileMap

PLACES = {Walk: "to", Pan: "target", LookAt: "target"}
"""The fields that name a unit or a map object. A field called `who` names a unit."""


def names_in(part: Any) -> Iterator[tuple[str, str]]:
    """Each of a step's fields that gives a name, and that name."""
    for field in ("who", PLACES.get(type(part), "")):
        if isinstance(name := getattr(part, field, ""), str) and name:
            yield field, name


class StepNames:
    """A name that matches nothing is either a despawned unit's, which is skipped, or a typo.

    It is a typo if no file has it, and no unit had it as the script began or at any step since.
    """

    def __init__(self, resources: Resources, names_in_files: Callable[[], Iterable[str]]) -> None:
        self._entities, self._tiles = resources[Entities], resources[TileMap]
        self._names, self._in_files = resources[Names], names_in_files
        self._identities = identities = self._entities.table(Identity)
        self._recent, self._name_changes = set[str](), Changes(identities.shared.changes)

    def strangers(self, steps: Steps) -> tuple[str, ...]:
        """The names in some steps that no unit has had, as far as can be told."""
        parts = (part for each in steps for part in parts_of(each))
        names = {fold(name) for part in parts for _, name in names_in(part)}
        return tuple(sorted(names - self._recent_names())) if names else ()

    def unit(self, who: str | int, owner: int, script: Script) -> int:
        """0 if it has gone."""
        found = self.unit_or_object(who, owner, script, objects=False)
        assert isinstance(found, int)
        return found

    def unit_or_object(
        self, name: str | int, owner: int, script: Script, objects: bool = True
    ) -> int | MapObject:
        if not isinstance(name, str):
            return name if self._entities.exists(name) else 0 if name else owner
        if not name:
            return owner
        if len(units := self._names.ids(name)) > 1:
            raise DataError(f'"{name}" could be any of {len(units)} units. Give one a name.')
        if units:
            if fold(name) in script.strangers:
                script.strangers = tuple(each for each in script.strangers if each != fold(name))
            return units[0]
        if objects:
            with suppress(DataError):
                return self._tiles.object(name)
        if fold(name) in script.strangers and fold(name) not in map(fold, self._in_files()):
            known = {*self._in_files(), *self._recent_names()}
            known |= {item.name for item in self._tiles.objects if objects}
            raise DataError(nobody(name, known, objects))
        return 0

    def _recent_names(self) -> set[str]:
        """The names and types of the living, and of most that have lately been despawned."""
        if self._name_changes.take():
            identities = filter(None, self._identities.shared.values)
            self._recent = {
                fold(n) for kind, name, bases in identities for n in (kind, name, *bases)
            }
        return self._recent


def nobody(name: str, known: Iterable[str], objects: bool = False) -> str:
    what = "unit or map object" if objects else "unit"
    return f'no {what} has the name or type "{name}".{hint(name, sorted({*known} - {""}))}'
