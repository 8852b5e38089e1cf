"""What a world's files say at one moment, read and checked without touching that world."""

from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ecs_tiles.components import GridCell, Patrol, Sprite
from ecs_tiles.errors import DataError, ErrorList, abridged
from ecs_tiles.formats.convert import build
from ecs_tiles.formats.fields import SEQUENCES, field_types
from ecs_tiles.formats.map_data import ImageLayer, MapData, Picture
from ecs_tiles.formats.scene_file import SceneFile, Spawn
from ecs_tiles.navigation.routes import waypoints
from ecs_tiles.render import pictures
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.saves.map_merge import Terrain
from ecs_tiles.saves.unit_merge import Components
from ecs_tiles.scenes.loading import assemble
from ecs_tiles.scenes.object_spawns import takes_entity
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.world import World, engine_of


@dataclass
class LoadedScene:
    """A world that was made without a scene file has only `types`."""

    types: UnitTypes
    scene: SceneFile | None = None
    tiles: TileMap | None = None
    terrain: Terrain | None = None
    """A copy of `tiles` that play cannot edit."""
    spawns: list[Spawn] = field(default_factory=list)
    units: list[Components] = field(default_factory=list)
    """What each of `spawns` begins with."""
    ids: list[int] = field(default_factory=list)
    """The ids by which `units` refer to one another."""
    bindings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, world: World, visited: bool) -> "LoadedScene":
        """Read a world's files into a trial world. Every fault in them is raised here."""
        loaded = cls(UnitTypes())
        with abridged(), ErrorList() as errors:
            if (scene := engine_of(world).scene) and (
                trial := assemble(scene.path, World, errors, visited)
            ):
                with trial:
                    loaded = cls._of(trial)
            loaded.types = loaded.types.read(engine_of(world).unit_types.loaded, errors)
        return loaded

    @classmethod
    def _of(cls, trial: World) -> "LoadedScene":
        scene = engine_of(trial).scene
        assert scene is not None
        spawned, tiles = scene.spawned, trial.map
        for entity, (patrol,) in trial.query(Patrol):
            try:
                waypoints(tiles, patrol.route, patrol.loop)
            except DataError as error:
                raise spawned[entity].place.fault(str(error)) from None
        units = [
            {type(part): deepcopy(part) for part in parts if type(part) is not GridCell}
            for parts in map(engine_of(trial).entities.components, spawned)
        ]
        return cls(
            types=engine_of(trial).unit_types,
            scene=scene,
            tiles=tiles,
            terrain=Terrain.of(tiles),
            spawns=list(spawned.values()),
            units=units,
            ids=list(spawned),
            bindings=trial.input.bindings,
        )

    def units_as(self, entities: Mapping[int, int]) -> list[Components]:
        """`units`, referring to one another by the ids that `entities` gives their indexes."""
        ids = {trial: entities.get(index, 0) for index, trial in enumerate(self.ids)}

        def translated(value: Any) -> Any:
            if isinstance(value, SEQUENCES):
                return type(value)(map(translated, value))
            return ids.get(value, value) if isinstance(value, int) else value

        units = deepcopy(self.units)
        for spawn, unit in zip(self.spawns, units, strict=True):
            for part in unit.values() if spawn.object_id else ():
                kind: Any = type(part)
                for name in field_types(kind):
                    if takes_entity(kind, name):
                        object.__setattr__(part, name, translated(getattr(part, name)))
        return units

    def sprites(self) -> list[Sprite]:
        """Those of its types and spawns that can be drawn, each look once."""
        found = [unit[Sprite] for unit in self.units if Sprite in unit]
        for unit in self.types.values():
            if (fields := unit.parts.get(Sprite)) and fields.get("sheet"):
                found.append(build(Sprite, fields, unit.place.at("sprite")))
        return list({look_of(sprite): sprite for sprite in found}.values())

    def check_pictures(self, world: World) -> None:
        """Decode them all: a half-written picture has a sound header."""
        with ErrorList() as errors:
            for sprite in self.sprites():
                with errors.caught():
                    read_sheet(sprite, "sprite").pixels()
            for picture in set(pictures_of((self.tiles or world.map).data)):
                with errors.caught():
                    pictures.load(picture)


def look_of(sprite: Any) -> tuple[Any, ...]:
    """The fields of a Sprite that decide how its sheet is cut."""
    return tuple(getattr(sprite, name) for name in sprite._layout.shared)


def sprites_in_use(world: World) -> list[Sprite]:
    """A copy of one Sprite for each look that the world's units have."""
    with (entities := engine_of(world).entities):
        table, slots = entities.table(Sprite), entities.slots(Sprite)
    holders = dict(zip(table.records["shared"][slots].tolist(), slots.tolist(), strict=True))
    return [copy(table.handles[slot]) for slot in holders.values()]


def files_of(sprite: Sprite) -> set[Path]:
    return {Path(p).absolute() for p in (sprite.sheet, sprite.mask) if isinstance(p, str | Path)}


def pictures_of(data: MapData) -> Iterator[Picture]:
    owners: list[Any] = [layer for layer in data.layers if isinstance(layer, ImageLayer)]
    for tileset in data.tilesets:
        owners += tileset, *tileset.tiles.values()
    return (owner.picture for owner in owners if owner.picture)
