"""What each built-in step does as it begins."""

import math
from collections.abc import Sequence
from typing import Any

from ecs_tiles.components import Clip, Direction, Facing, Position, Script, Sprite
from ecs_tiles.components.script_steps import (
    Despawn,
    Face,
    Hold,
    LookAt,
    Pan,
    Play,
    Release,
    Set,
    Wait,
    Walk,
)
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.field_paths import field_path
from ecs_tiles.ecs.system import Resources
from ecs_tiles.errors import DataError
from ecs_tiles.events import ClipEnded
from ecs_tiles.formats.convert import Location, convert
from ecs_tiles.formats.map_data import MapObject
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ROUNDING
from ecs_tiles.render.cameras import Cameras
from ecs_tiles.render.sheet_cache import SheetCache
from ecs_tiles.render.sheets import no_clip
from ecs_tiles.scripts.claims import Claims
from ecs_tiles.scripts.step_names import StepNames
from ecs_tiles.tilemap.axes import cell_under_feet
from ecs_tiles.tilemap.map import TileMap, axes_of, position_of


class Actions:
    def __init__(self, resources: Resources, names: StepNames, claims: Claims) -> None:
        self._entities, self._tiles = resources[Entities], resources[TileMap]
        self._events, self._clock = resources[Events], resources[Clock]
        self._camera, self._sheets = resources[Cameras][0], resources[SheetCache]
        self._names, self._claims = names, claims

    def start(self, part: Any, unit: int, owner: int, script: Script) -> float:
        """Gives the seconds that it lasts, if that is known. One that cannot be done takes none."""
        entities = self._entities
        match part:
            case Wait(seconds):
                return seconds
            case Face(Facing() as way):
                self._face(unit, way)
            case LookAt(target):
                self._look_at(unit, self._names.unit_or_object(target, owner, script))
            case Despawn():
                entities.despawn(unit)
            case Set(field, to):
                path = field_path(field, "set")
                if (component := entities.find(unit, path.kind)) is not None:
                    # Converting again gives each unit a list or a table of its own.
                    path.set(component, convert(to, path.type, Location("set")))
            case Hold() if entities.has(unit, Position):
                self._claims.hold(owner, script, unit)
            case Release():
                self._claims.release(unit)
            case Walk() if entities.has(unit, Position):
                self._walk(part, unit, owner, script)
            case Play() if (sprite := entities.find(unit, Sprite)) and sprite.sheet is not None:
                return self._play(part, unit, script.elapsed)
            case Pan():
                return self._pan(part, owner, script)
        return 0.0

    def end_walks(self, parts: Sequence[Any], owner: int, script: Script) -> None:
        """One that has walked up to another unit turns to it."""
        for walk in parts:
            if type(walk) is Walk and not isinstance(walk.to, tuple):
                goal = self._names.unit_or_object(walk.to, owner, script)
                if not isinstance(goal, MapObject):
                    self._look_at(self._names.unit(walk.who, owner, script), goal)

    def _face(self, unit: int, way: Facing) -> None:
        if direction := self._entities.find(unit, Direction):
            direction.facing = way
        elif self._entities.has(unit, Position):
            self._entities.add(unit, Direction(way))

    def _look_at(self, unit: int, goal: int | MapObject) -> None:
        if (at := self._entities.find(unit, Position)) and (point := self._position_of(goal)):
            x, y = point[0] - at.x, point[1] - at.y
            if abs(x) >= abs(y) and x:
                self._face(unit, Facing.RIGHT if x > 0 else Facing.LEFT)
            elif y:
                self._face(unit, Facing.DOWN if y > 0 else Facing.UP)

    def _position_of(self, goal: int | MapObject) -> tuple[float, float] | None:
        """That of a unit, or of one that stood on a map object. None for a unit that has gone."""
        if isinstance(goal, MapObject):
            return position_of(self._tiles, goal)
        return (at.x, at.y) if (at := self._entities.find(goal, Position)) else None

    def _walk(self, walk: Walk, unit: int, owner: int, script: Script) -> None:
        if isinstance(walk.to, tuple):
            self._claims.walk(owner, script, unit, walk.to, walk.speed, walk.nearest)
        elif point := self._position_of(goal := self._names.unit_or_object(walk.to, owner, script)):
            cell = cell_under_feet(axes_of(self._tiles), *point)
            nearest = walk.nearest or not isinstance(goal, MapObject)
            self._claims.walk(owner, script, unit, cell, walk.speed, nearest)

    def _pan(self, pan: Pan, owner: int, script: Script) -> float:
        if isinstance(pan.target, tuple):
            self._camera.pan_to(pan.target, pan.seconds)
        elif isinstance(goal := self._names.unit_or_object(pan.target, owner, script), MapObject):
            self._camera.pan_to(self._tiles.feet(goal), pan.seconds)
        elif self._entities.find(goal, Position):
            self._camera.pan_to(goal, pan.seconds)
        else:
            return 0.0
        return pan.seconds

    def _play(self, play: Play, unit: int, elapsed: float) -> float:
        """The clip keeps the script's time, so that one follows another with no frame between."""
        entities, dt = self._entities, self._clock.dt
        if (seconds := self._length(unit, play.clip)) is None:
            raise DataError(no_clip(play.clip, self._sheets[entities.slot_of[unit]][0].clips))
        before = entities.find(unit, Clip)
        length = before and not before.loop and self._length(unit, before.name)
        entities.add(unit, Clip(play.clip, play.loop, elapsed - dt))  # This tick is yet to count.
        if before and length and before.elapsed + dt + ROUNDING >= length:
            self._events.emit(ClipEnded(unit, before.name))
        return 0.0 if play.loop or seconds == math.inf else seconds

    def _length(self, unit: int, clip: str) -> float | None:
        entities = self._entities
        if (runs := self._sheets[entities.slot_of[unit]][0].clips.get(fold(clip))) is None:
            return None
        run = runs[(entities.find(unit, Direction) or Direction()).facing]
        fps = entities.get(unit, Sprite).fps
        return sum(run.durations) or (len(run.cuts) / fps if fps > 0 else math.inf)
