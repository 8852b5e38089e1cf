"""What a world's files say now, read and checked without touching that world."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from ecs_tiles.components import Patrol, Sprite
from ecs_tiles.errors import DataError, ErrorList, abridged
from ecs_tiles.formats.map_data import ImageLayer, MapData, Picture
from ecs_tiles.formats.scene_file import SceneFile
from ecs_tiles.navigation.routes import waypoints
from ecs_tiles.render import pictures
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.saves.baseline import Baseline
from ecs_tiles.saves.blueprints import Description
from ecs_tiles.saves.validation import files_of, sheets_in_use, sprite_with
from ecs_tiles.scenes.loading import assemble
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.world import World, engine_of, scene_of


@dataclass
class LoadedScene:
    """A world that was made without a scene file has only new types."""

    baseline: Baseline
    scene: SceneFile | None = None
    bindings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, world: World, visited: bool) -> "LoadedScene":
        """Read a world's files into a trial world. Every fault in them is raised here."""
        engine = engine_of(world)
        loaded = cls(copy(engine.baseline))
        loaded.baseline.types = UnitTypes()
        with abridged(), ErrorList() as errors:
            if engine.scene and (trial := assemble(engine.scene.path, World, errors, visited)):
                with trial:
                    loaded = cls._of(trial)
            loaded.baseline.types = loaded.baseline.types.read(engine.unit_types.loaded, errors)
        return loaded

    @classmethod
    def _of(cls, trial: World) -> "LoadedScene":
        scene = scene_of(trial)
        for entity, (patrol,) in trial.query(Patrol):
            try:
                waypoints(trial.map, patrol.route, patrol.loop)
            except DataError as error:
                raise scene.spawned[entity].place.fault(str(error)) from None
        return cls(engine_of(trial).baseline, scene, trial.input.bindings)

    def check_pictures(self, world: World) -> None:
        """Decode every picture, those set in play too: a half-written file has a valid header."""
        described = set().union(*map(files_of, sprites_of(engine_of(world).baseline.description())))
        given = [sprite for sprite in sprites_in_use(world) if not files_of(sprite) <= described]
        with ErrorList() as errors:
            for sprite in [*sprites_of(self.baseline.description()), *given]:
                with errors.caught():
                    read_sheet(sprite, "sprite").pixels()
            for picture in set(pictures_of(self.baseline.map.tiles.data)):
                with errors.caught():
                    pictures.load(picture)


def sprites_of(description: Description) -> list[Sprite]:
    """Those of a scene's types and spawns that can be drawn."""
    spawns = (description.parts_of(s) for s in description.spawns if Sprite in s.parts)
    looks = (parts.get(Sprite) for parts in (*description.types.values(), *spawns))
    distinct = {repr(fields): fields for fields in looks if fields and fields.get("sheet")}
    return [Sprite(**fields) for fields in distinct.values()]


def sprites_in_use(world: World) -> list[Sprite]:
    with (entities := engine_of(world).entities):
        return list(map(sprite_with, sheets_in_use(entities)))


def pictures_of(data: MapData) -> Iterator[Picture]:
    owners: list[Any] = [layer for layer in data.layers if isinstance(layer, ImageLayer)]
    for tileset in data.tilesets:
        owners += tileset, *tileset.tiles.values()
    return (owner.picture for owner in owners if owner.picture)
