"""Scene files: a map, the unit types to use on it, and who stands where."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats.convert import Location, as_table, convert, read_fields
from ecs_tiles.formats.fields import LEVEL, NonNegative, Positive, field_types
from ecs_tiles.formats.file_kinds import BY_SUFFIX
from ecs_tiles.formats.level_paths import split_level
from ecs_tiles.formats.levels import Levels
from ecs_tiles.formats.names import fold, meant
from ecs_tiles.formats.rows import RowMap
from ecs_tiles.formats.toml import read_toml

MAP_SUFFIXES = (".json", *(suffix for suffix, kind in BY_SUFFIX.items() if "map" in kind.uses))

RoomSide = Annotated[float, Meta(ge=1, le=2**29)]
ScreenPixel = Annotated[int, Meta(ge=-(2**20), le=2**20)]


@dataclass
class CameraSettings:
    follow: str | None = None
    """A spawn's name, or the one unit of that type. Without it, the one controlled unit."""
    mode: Literal["follow", "drag"] | None = None
    """By default the camera follows, if it has anyone to follow."""
    focus: tuple[ScreenPixel, ScreenPixel] | None = None
    """The screen point for the followed unit's feet."""
    zoom: Annotated[float, Meta(ge=1 / 8, le=32)] = 1.0
    """Screen pixels to a world pixel."""
    dead_zone: tuple[NonNegative, NonNegative] = (0.0, 0.0)
    """The size of a box in which the unit can move and the camera doesn't, in pixels."""
    smoothing: NonNegative = 0.0
    """The seconds in which the camera closes about two thirds of its lag."""
    bounds: str | tuple[float, float, Positive, Positive] | None = None
    """What the view stays inside: a map object's name, or x, y, width and height in pixels."""
    rooms: str | tuple[RoomSide, RoomSide] | None = None
    """To show a room at a time: the class of the map objects that are rooms, or a room's size."""
    room_glide: NonNegative = 0.4
    """The seconds that it takes from one room to the next."""


@dataclass
class Spawn:
    """Any other key is a component, which overrides the type's."""

    type: str = ""
    """The unit type. Without one, it has only a Position and the components given here."""
    at: tuple[int, int] | None = None
    """The cell: column and row."""
    name: str = ""
    """What the camera, chasers and `world.find` can call it."""
    level: str = ""
    """If the map has levels: the one that it is in."""

    def __post_init__(self) -> None:
        self.overrides: dict[str, Any] = {}
        self.place = Location("")
        self.object_id = 0
        """That of the map object that it stands for, or 0."""

    def written_at(self, place: Location, overrides: dict[str, Any] | None = None) -> "Spawn":
        self.place, self.overrides = place, overrides or {}
        return self


@dataclass
class SceneFile:
    map: Annotated[Path, LEVEL] | RowMap | None = None
    """A Tiled map or world, an LDtk project, or a table with rows of characters and a legend."""
    units: list[Path] = field(default_factory=list)
    """Unit files, or folders of them."""
    solid: list[str] = field(default_factory=list)
    """Tile or object layers that are walls."""
    obstacles: dict[str, list[str]] = field(default_factory=dict)
    """Layers that are another kind of obstacle, by kind: `{ water = ["Lake"] }`."""
    below: list[str] = field(default_factory=list)
    """Layers drawn behind all units, as they are by default."""
    sorted: list[str] = field(default_factory=list)
    """Layers that units pass in front of and behind."""
    above: list[str] = field(default_factory=list)
    """Layers drawn over all units."""
    camera: CameraSettings = field(default_factory=CameraSettings)
    """What the camera follows, and how."""
    input: dict[str, list[str]] = field(default_factory=dict)
    """Actions, and the keys and buttons for each: `{ jump = ["space", "pad b"] }`."""
    spawn: list[Spawn] = field(default_factory=list)
    """Units to place, besides the map's own."""

    def __post_init__(self) -> None:
        self.file = self.path = Path()
        """The path is the file's, followed by `#LEVEL` if it is a level."""
        self.levels: Levels | None = None
        """Once loaded: all those of its map, if that has any."""
        self.level = self.start_level = ""
        """`start_level` is what the file means without a `#`. It is found when first needed."""
        self.spawned: dict[int, Spawn] = {}
        """Once loaded: what each entity was spawned from."""
        self.start: tuple[float, float] | None = None
        """Once loaded: the Position at which its controlled unit began."""
        self.flawed: set[str] = set()
        """The keys that could not be read. Checks that depend on them are skipped."""
        self.lost: set[str] = set()
        """The names and types of the units that faults kept from being spawned."""


def read_scene(path: Path, errors: ErrorList) -> SceneFile:
    """A scene file, or a bare map as a scene. What is faulty is noted and left out."""
    scene = SceneFile()
    scene.path, (scene.file, scene.level) = path, split_level(path)
    place = Location(file := scene.file)
    table = {"map": file} if file.suffix.lower() in MAP_SUFFIXES else read_toml(file, "scene")
    spellings = Counter(map(fold, table))
    for key, value in table.items():
        try:
            if spellings[fold(key)] > 1:
                raise place.at(key).fault("given twice, in different letter case.")
            if fold(key) == "spawn":
                _read_spawns(scene, value, place.at(key), errors)
            else:
                vars(scene).update(read_fields({key: value}, SceneFile, place))
        except DataError as error:
            errors.found += error.faults
            scene.flawed.add(meant(key, field_types(SceneFile)))
    if scene.map is None and "map" not in scene.flawed:
        errors.add(f'{file}: a scene needs a map: map = "file.tmx", or a [map] table.')
    return scene


def _read_spawns(scene: SceneFile, tables: Any, place: Location, errors: ErrorList) -> None:
    tables = [tables] if isinstance(tables, dict) else convert(tables, list, place)
    for index, table in enumerate(tables):
        here, own = place.at(index), {}
        try:
            overrides = dict(as_table(table, here))
            own = {key: overrides.pop(key) for key in table if _is_spawns_own(key, table[key])}
            scene.spawn.append(convert(own, Spawn, here).written_at(here, overrides))
        except DataError as error:
            errors.found += error.faults
            scene.lost |= {value for value in own.values() if isinstance(value, str)}


def _is_spawns_own(key: str, value: Any) -> bool:
    """A game may have a component called `level`, but that is never given as text."""
    return fold(key) in ("type", "at", "name") or (fold(key) == "level" and isinstance(value, str))
