"""What a save holds. It is written as MessagePack, and checked against these types when read."""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.fields import Byte
from ecs_tiles.formats.scene_file import CameraSettings
from ecs_tiles.input import InputState
from ecs_tiles.render.camera_state import CameraState

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0)]
Real = Annotated[float, Meta(ge=-1e12, le=1e12)]
Offset = Annotated[int, Meta(ge=-(2**31), le=2**31)]
Side = Annotated[int, Meta(ge=0, le=limits.PICTURE_SIDE)]

Value = Any
"""Anything that a game keeps, as `Writer` spells it."""

SYMPTOMS = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
"""What Python raises on meeting data of the wrong shape."""


@contextmanager
def error_context(where: object) -> Iterator[None]:
    """Turn a symptom of bad data into a `DataError` that begins with `where`."""
    try:
        yield
    except SYMPTOMS as error:
        raise fault(where, error) from None


def fault(where: object, error: Exception) -> DataError:
    if not isinstance(error, DataError):
        error = DataError(f"is not valid ({str(error)[:200]}).")
    return type(error)(*(f"{where}: {cause}" if where else cause for cause in error.faults))


class NeedsMigration(DataError):
    """A save has things that the game no longer has. A load goes on, so as to list them all."""

    @classmethod
    def of_all(cls, errors: Iterable[DataError]) -> Self:
        return cls(*(fault for error in errors for fault in error.faults))


def needs_migration(cause: str, name: str) -> NeedsMigration:
    lines = f'save.rename("{name}", "NEW NAME") or save.drop("{name}")'
    return NeedsMigration(f"{cause} Add a migration with {lines}.")


def pack(document: object) -> bytes:
    return msgspec.msgpack.encode(document, enc_hook=np.generic.item)


def unpack(contents: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(contents, type=kind)
    except msgspec.DecodeError as error:
        raise ValueError(error) from None


def digest_of(document: object) -> str:
    return hashlib.sha256(pack(document)).hexdigest()[:32]


@lru_cache(64)
def _dtype(name: str) -> np.dtype[Any]:
    if not re.fullmatch(r"[<|][biufcSU][1-9]\d{0,5}", name):
        raise ValueError(f"no such type: {name}")
    return np.dtype(name)


class Array(Struct, array_like=True):
    dtype: str
    shape: tuple[Count, ...]
    data: memoryview

    @classmethod
    def of(cls, array: NDArray[Any]) -> Self:
        """It may share the array's memory, so pack it before that changes."""
        if array.dtype.kind not in "biufcSU":
            raise DataError(f"an array of {array.dtype} cannot be saved.")
        flat = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).reshape(-1)
        return cls(flat.dtype.str, array.shape, flat.view(np.uint8).data)

    def read(self, dtype: Any = None, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
        """The array, not to be written to. It must have the `dtype` and `shape` that are given."""
        found = _dtype(self.dtype)
        if math.prod(self.shape) * found.itemsize != len(self.data):
            raise ValueError("an array is not of its stated size")
        if dtype is not None and found != dtype:
            raise DataError(f"was saved as {found}, and is now {np.dtype(dtype)}.")
        if shape is not None and self.shape != shape:
            raise DataError(f"was saved with the shape {self.shape}, and is now {shape}.")
        array = np.frombuffer(self.data, found).reshape(self.shape)
        return array.view(np.uint8) != 0 if found.kind == "b" else array

    def read_ids(self, count: int | None = None) -> NDArray[np.int64]:
        return self.read(np.int64, (self.shape[0] if count is None else count,))


class Picture(Struct, array_like=True):
    size: tuple[Side, Side]
    rgba: bytes
    has_alpha: bool
    color_key: tuple[Byte, Byte, Byte, Byte] | None
    opacity: Byte | None


class SavedTable(Struct):
    """One packed component."""

    kind: str
    owners: Array
    """For each entity, whether it has one."""
    columns: dict[str, Array]
    members: dict[str, list[Value]]
    """For each enum field, the members that its column is an index into."""
    shared: list[dict[str, Value]]
    """The distinct sets of `Shared` fields, in order of first use."""
    which: Array | None
    """Each owner's index into `shared`."""


class SavedEntities(Struct):
    ids: Array
    last_id: Annotated[int, Meta(ge=0, le=limits.ENTITY_IDS)]
    doomed: list[int]
    tables: list[SavedTable]
    plain: list[tuple[Count, Value]]
    """Components that are not packed, each after its entity's index into `ids`."""
    side_tables: dict[str, dict[str, Array]]
    """The columns of side tables, except those that are all zero."""


class Geometry(Struct, frozen=True):
    size: tuple[Side, Side]
    tile_size: tuple[Side, Side]
    origin: tuple[Offset, Offset]


class Cells(Struct):
    """The cells of one grid that play has edited, row by row."""

    where: Array | None
    """A bit for each cell of the map, or None for them all."""
    values: Array
    before: Array | None = None
    """For tiles: what the file had there."""


class MapEdits(Struct):
    """How a map differs from its file. One that was made in code differs in everything."""

    geometry: Geometry
    walls: tuple[Cells, Cells] | None
    """`solid` and `obstacle`."""
    obstacles: list[str]
    layers: dict[str, Cells]
    added: list[str]
    """The `layers` that code has added."""
    removed: list[str]
    order: list[str]
    """That of all the layers, if play has changed it."""
    tiles: dict[int, tuple[str, str]]
    """For each gid in `layers` and `settings`: its tileset's name, and its id there."""
    tilesets: dict[str, Value]
    """The picture of each tileset that code has added."""
    settings: dict[str, Value]
    """For the map and its layers, objects and tiles: the fields that differ."""
    reshaped: Cells | None = None
    """The cells whose collision shapes differ, and for each whether `set_obstacle` filled it."""


class SavedSpawn(Struct, array_like=True):
    type: str
    name: str
    at: tuple[int, int] | None
    object_id: int
    position: tuple[Real, Real]
    parts: list[Value]


class SavedFiles(Struct):
    """What the scene's files said of its units, by which a load tells what play has changed."""

    map_checksum: int
    camera: CameraSettings
    types: dict[str, list[Value]]
    spawns: list[SavedSpawn]
    defaults: list[Value]
    """Those of the components' classes."""
    needs: dict[str, list[str]]
    """The `needs` of each of those classes."""
    loads: list[Value]
    """What `load_units` had been given."""
    sources: dict[str, int]
    """For each type, a checksum of which files it and its bases came from."""


class SavedWorld(Struct):
    format: Literal[2]
    version: Count
    """The game's: how many migrations it had."""
    scene: str
    files: bytes
    """A packed `SavedFiles`. If today's is the same, there is nothing to merge."""
    spawned: Array
    """The entity that each spawn made."""
    clock: Value
    rng: Value
    camera: CameraState
    map: MapEdits
    entities: SavedEntities
    unplaced: Array
    """Entities that have come or changed since the grid was last brought up to date."""
    toggled: Array
    """Those whose `Body.blocks` has changed since then."""
    walled_in: Array
    """Those that stood in a wall."""
    systems: dict[str, dict[str, Array]]
    input: InputState | None
    pictures: list[Picture]
    annotations: dict[str, dict[str, str]]
    """For each dataclass, how its fields were declared."""
    other_cameras: tuple[CameraState, ...] = ()


class SavedGame(Struct):
    format: Literal[2]
    version: Count
    first_scene: str
    scene: str
    seed: Value
    flags: Value
    default_flags: Value
    id_maps: list[dict[str, int]]
    trip: tuple[str, str | tuple[int, int], list[int]] | None
    arrivals: list[tuple[str, str]]
    """Where `trip` and the doors made in play lead, if that existed at the time of the save."""
    untranslated: list[int]
    """See `SceneSet.untranslated`."""
    worlds: dict[str, SavedWorld]
    pictures: list[Picture]
    annotations: dict[str, dict[str, str]]
    fade: tuple[Count, Count] = (0, 0)
    """The fields of `Fade`."""


class SaveHeader(Struct):
    """The fields that can be read from a save of any format."""

    format: int = 1
    first_scene: str | None = None
    """Only a Game's has one."""
