"""Naming a file for what it is, when it is not what was wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from ecs_tiles.errors import DataError

Use = Literal["scene", "map", "unit file", "picture"]


class Kind(NamedTuple):
    name: str
    remedy: str
    uses: tuple[Use, ...] = ()
    """What it can serve as."""


_EXPORT = "Export it as a PNG, and name that."
_NAME_A_MAP = "Name a map that uses it."
_AS_MAP = "Name it as a scene, or as the `map` of one."
_CONVERT = "Maps are read from Tiled and LDtk; export it for one of those."
_MAP: tuple[Use, ...] = ("scene", "map")

_BY_SUFFIXES = {
    ".aseprite .ase": Kind(
        "Aseprite's own file",
        "Export a sprite sheet from it, and name the PNG or, for a sprite, the JSON.",
    ),
    ".psd .psb": Kind("a Photoshop document", _EXPORT),
    ".kra .ora": Kind("a Krita or OpenRaster document", _EXPORT),
    ".xcf": Kind("a GIMP document", _EXPORT),
    ".pdn": Kind("a Paint.NET document", _EXPORT),
    ".pyxel .pxo .piskel": Kind("a pixel editor's own file", _EXPORT),
    ".png .jpg .jpeg .gif .bmp .webp .tga .qoi .svg .tif .tiff": Kind(
        "a picture", "Name it as a sprite's `sheet`, or use it in a tileset.", ("picture",)
    ),
    ".tmx .tmj": Kind("a Tiled map", _AS_MAP, _MAP),
    ".world": Kind("a Tiled world", _AS_MAP, _MAP),
    ".tsx .tsj": Kind("a Tiled tileset", "Name a map that uses it, or the tileset's picture."),
    ".tx .tj": Kind("a Tiled template", _NAME_A_MAP),
    ".tiled-project .tiled-session": Kind(
        "a Tiled project's settings", "Name one of the project's maps or worlds."
    ),
    ".ldtk": Kind("an LDtk project", _AS_MAP, _MAP),
    ".ldtkl": Kind("one level of an LDtk project", "Name it as PROJECT.ldtk#LEVEL."),
    ".ogmo .oel .oep": Kind("an Ogmo Editor file", _CONVERT),
    ".tscn .tres .godot": Kind("a Godot file", _CONVERT),
    ".unity .prefab": Kind("a Unity file", _CONVERT),
    ".yy .yyp": Kind("a GameMaker file", _CONVERT),
    ".rxdata .rvdata .rvdata2 .rpgproject .rmmzproject": Kind("an RPG Maker file", _CONVERT),
    ".zip .7z .rar .gz .tar": Kind("an archive", "Unpack it, and name a file from it."),
    ".yaml .yml": Kind("a YAML file", "Scenes and unit types are written in TOML."),
    ".csv": Kind("a CSV table", "Name the map that it was exported from."),
    ".py": Kind("a Python program", "Run it with python, or give it to --import."),
    ".toml": Kind("a TOML file", "Name it as a scene, or in `units`.", ("scene", "unit file")),
}
BY_SUFFIX = {suffix: kind for suffixes, kind in _BY_SUFFIXES.items() for suffix in suffixes.split()}

BY_JSON_KEY = {
    b'"jsonVersion"': BY_SUFFIX[".ldtk"],
    b'"ogmoVersion"': BY_SUFFIX[".ogmo"],
    b'"autoplayBgm"': BY_SUFFIX[".rpgproject"],
    b'"spriteSourceSize"': Kind("a sprite sheet's data", "Name it as a sprite's `sheet`."),
}
"""Many programs write `.json`. Each of these keys is near the start of one program's files."""


def kind_of(path: Path) -> Kind | None:
    if path.suffix.lower() != ".json":
        return BY_SUFFIX.get(path.suffix.lower())
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            head = file.read(4096)
    except OSError:
        return None
    return next((kind for key, kind in BY_JSON_KEY.items() if key in head), None)


@contextmanager
def read_as(use: Use, path: Path) -> Iterator[None]:
    """If the block cannot read a file, and that is of another kind, say so instead."""
    try:
        yield
    except DataError:
        if (kind := kind_of(path)) is None or use in kind.uses or not path.is_file():
            raise
        cause = f"is {kind.name}, which cannot be read as a {use}."
        raise DataError(f"{path}: {cause} {kind.remedy}") from None
