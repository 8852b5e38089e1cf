"""For `check`: the faults of scripts that show only beside the map and the other units."""

from collections.abc import Callable, Iterator
from typing import Any

from ecs_tiles.components import Attachments, Body, Script, Sprite
from ecs_tiles.components.script_steps import Play, Set, Tween, Walk, located
from ecs_tiles.ecs.component import name_of, needs_of
from ecs_tiles.ecs.field_paths import split_path
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.fields import field_types
from ecs_tiles.formats.names import fold
from ecs_tiles.render.sheets import no_clip, read_sheet
from ecs_tiles.scripts.step_names import names_in, nobody
from ecs_tiles.tilemap.map import has_cell
from ecs_tiles.world import World, engine_of

Components = dict[type[Any], Any]


class ScriptFaults:
    """Those of one scene. `known` has the names and types of units, and `places` the names of map
    objects, in every scene: a script may come through a door."""

    def __init__(self, world: World, known: set[str], places: set[str]) -> None:
        self._world, self._engine = world, engine_of(world)
        self._known, self._places = known, places
        self._units = self._engine.names.ids

    def find(self, written: Callable[[int], Location]) -> Iterator[str]:
        """`written` tells where a unit got its steps."""
        for entity, (script,) in self._world.query(Script):
            for part, place in located(script.steps, written(entity)):
                yield from self._names(part, place)
                yield from self._action(part, place, getattr(part, "who", "") or entity)
                yield from self._cell(part, place, getattr(part, "who", "") or entity)
        for unit in self._engine.unit_types.values():  # Code may spawn it.
            steps = (unit.parts.get(Script) or {}).get("steps", ())
            if steps and unit.origins.get((Script, "steps")) == unit.name:
                for part, place in located(steps, unit.place.at("script").at("steps")):
                    yield from self._names(part, place, may_be_elsewhere=True)
                    yield from self._action(part, place, getattr(part, "who", ""))

    def _names(self, part: Any, place: Location, may_be_elsewhere: bool = False) -> Iterator[str]:
        for field, name in names_in(part):
            known = self._known if field == "who" else self._known | self._places
            if fold(name) not in known:
                yield f"{_place_of(part, field, place)}: {nobody(name, known, field != 'who')}"
            elif len(units := self._units(name)) > 1 and not may_be_elsewhere:
                cause = f'"{name}" could be any of {len(units)} units. Give one a name.'
                yield f"{_place_of(part, field, place)}: {cause}"

    def _actor(self, who: str | int) -> Components:
        """The components of the unit that a step is for, or else of its type, if known."""
        entities, units = self._engine.entities, self._units(who) if isinstance(who, str) else [who]
        if units and entities.exists(units[0]):
            return {type(component): component for component in entities.components(units[0])}
        unit = self._engine.unit_types.get(str(who))
        if unit is None or unit.flawed:
            return {}
        try:
            made = unit.components({}, unit.place)
        except DataError:  # It leaves fields to the types that extend it.
            return {}
        return {need: None for kind in made for need in needs_of(kind)} | made

    def _action(self, part: Any, place: Location, who: str | int) -> Iterator[str]:
        if type(part) is Set and split_path(part.field, "")[0] is Attachments:
            types = self._engine.unit_types
            for name in part.to if isinstance(part.to, tuple) else ():
                if isinstance(name, str) and types.get(name) is None:
                    yield f'{place.at("to")}: no unit type is called "{name}".{hint(name, types)}'
        if not (who and type(part) in (Set, Tween, Play) and (components := self._actor(who))):
            return
        if type(part) in (Set, Tween) and (kind := split_path(part.field, "")[0]) not in components:
            yield f"{_place_of(part, 'field', place)}: the unit has no {name_of(kind)}."
        if type(part) is Play:
            if (sprite := components.get(Sprite)) is None or sprite.sheet is None:
                yield f"{_place_of(part, 'clip', place)}: the unit has no sprite."
            elif fold(part.clip) not in (clips := read_sheet(sprite).sheet.clips):
                yield f"{_place_of(part, 'clip', place)}: {no_clip(part.clip, clips)}"

    def _cell(self, part: Any, place: Location, who: str | int) -> Iterator[str]:
        if type(part) is Walk and isinstance(part.to, tuple) and not part.nearest:
            (col, row), tiles = part.to, self._world.map
            if not has_cell(tiles, col, row):
                cause = f"[{col}, {row}] is outside the {tiles.width}x{tiles.height} map."
                yield f"{_place_of(part, 'to', place)}: {cause}"
            elif (body := self._actor(who).get(Body)) and tiles.blocked(body.crosses)[row, col]:
                cause = f"[{col}, {row}] is solid. Choose another cell, or add `nearest = true`."
                yield f"{_place_of(part, 'to', place)}: {cause}"


def _place_of(part: Any, field: str, place: Location) -> Location:
    is_first = field == next(iter(field_types(type(part))))
    return place.at(name_of(type(part)) if is_first else field)
