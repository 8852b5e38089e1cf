"""A scene's `[map]` table: rows of characters, and a legend that says what each stands for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ecs_tiles.errors import ErrorList, hint
from ecs_tiles.formats import limits
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.fields import Byte
from ecs_tiles.formats.map_data import (
    Color,
    Depth,
    MapData,
    Measure,
    Picture,
    Tile,
    TileLayer,
    Tileset,
    tiles_in,
)
from ecs_tiles.formats.names import fold

Side = Annotated[int, Meta(ge=1, le=limits.PICTURE_SIDE)]
Count = Annotated[int, Meta(ge=0, le=2**24)]

LAYERS = {
    "Ground": Depth.BELOW,
    "Detail": Depth.BELOW,
    "Scenery": Depth.SORTED,
    "Above": Depth.ABOVE,
}


@dataclass
class Symbol:
    """What a character stands for. It shows one of `tile`, `picture` and `color`, or nothing."""

    tile: Count | list[Count] | None = None
    """A tile of the tileset, counted from 0; or a list of them, to animate."""
    seconds: Annotated[float, Meta(ge=0.001, le=3600)] = 0.25
    """How long each tile of an animation shows."""
    picture: Path | None = None
    """A picture of its own, of any size. Its bottom-left corner is on the cell's."""
    color: str | list[Byte] | None = None
    """A plain colour: a name, "#rrggbb", or red, green and blue."""
    solid: bool | str = False
    """True for a wall, or another kind of obstacle, such as "water"."""
    one_way: Literal["up", "right", "down", "left"] | None = None
    """The only way in which a Body can enter it, such as "down" for a ledge."""
    depth: Depth = Depth.BELOW
    """Whether it is drawn below units, sorted with them, or above them."""
    stands: Count = 0
    """For the upper part of sorted scenery: how many rows down its base is."""
    on: str | None = None
    """The character whose tile lies under it. For a spawn or scenery, "." by default."""
    spawn: str | None = None
    """A unit type to put there."""


@dataclass
class RowMap:
    rows: str | list[str]
    """One character a cell. A space is an empty cell."""
    tile_size: Side | tuple[Side, Side] = 32
    """In pixels: one number, or width and height."""
    tileset: Path | None = None
    """The picture that tiles are cut from."""
    margin: Count = 0
    """Pixels round the tileset's edge."""
    spacing: Count = 0
    """Pixels between its tiles."""
    legend: dict[str, Count | Symbol] = field(default_factory=dict)
    """What each character is: a tile's number, or a table. "#" and "." have defaults."""


DEFAULT_LEGEND = {"#": Symbol(color="#5a5266", solid=True), ".": Symbol(color="#4f7d4a")}

Placed = tuple[str, tuple[int, int], Location]
"""A unit type, its cell, and the place in the legend that asks for it."""


def read_rows(
    table: RowMap, place: Location, measure: Measure, rgba: Callable[[Any], Color]
) -> tuple[MapData, list[Placed]]:
    """The map, and the units that its legend puts on it.

    The tileset "legend" has its characters' tiles, and another is named after the picture.
    """
    legend = {
        char: entry if isinstance(entry, Symbol) else Symbol(tile=entry)
        for char, entry in table.legend.items()
    }
    legend |= {char: symbol for char, symbol in DEFAULT_LEGEND.items() if char not in legend}
    cells = _cells(table.rows, place.at("rows"))
    size = (table.tile_size,) * 2 if isinstance(table.tile_size, int) else table.tile_size
    tileset = Tileset(name="legend", tile_size=(size[0], size[1]))
    sheet = Picture(table.tileset, measure(table.tileset)) if table.tileset else None
    layers = {name: np.zeros(cells.shape, np.uint32) for name in LAYERS}
    gids = {char: gid for gid, char in enumerate(legend, 1)}
    tileset.tiles = {gid - 1: Tile() for gid in gids.values()}
    placed: list[Placed] = []

    with ErrorList() as errors:
        for char in sorted(set(map(chr, np.unique(cells))) - {" ", *legend}):
            row, col = np.argwhere(cells == ord(char))[0]
            errors.add(f'{place.at("rows")}: "{char}" at ({col}, {row}) is not in the legend.')
        for char, symbol in legend.items():
            here = place.at("legend").at(f'"{char}"')
            with errors.caught():
                if len(char) != 1:
                    raise here.fault("a key of the legend is one character.")
                tile = _tile(symbol, table, tileset, sheet, here, measure)
                if not tile.picture:
                    tile.color = _color(symbol.color, here.at("color"), rgba)
                tile.class_name = char
                tileset.tiles[gids[char] - 1] = tile
                where = cells == ord(char)
                under = symbol.on or ("." if symbol.spawn or symbol.depth != Depth.BELOW else "")
                if under and under not in legend:
                    raise here.at("on").fault(f"not in the legend.{hint(under, legend)}")
                name = {Depth.SORTED: "Scenery", Depth.ABOVE: "Above"}.get(symbol.depth)
                layers["Ground"][where] = gids.get(under, 0)
                layers[name or ("Detail" if under else "Ground")][where] = gids[char]
                if symbol.spawn:
                    spots = np.argwhere(where).tolist()
                    placed += [(symbol.spawn, (col, row), here) for row, col in spots]

    data = MapData(
        width=cells.shape[1],
        height=cells.shape[0],
        tile_size=tileset.tile_size,
        source=Path(place.file),
        tilesets=[tileset],
        layers=[TileLayer(name=name, tiles=layers[name], depth=LAYERS[name]) for name in LAYERS],
    )
    if sheet and table.tileset:
        columns, rows = tiles_in(sheet, data.tile_size, table.margin, table.spacing)
        data.tilesets.append(
            Tileset(
                name=table.tileset.stem + " 2" * (fold(table.tileset.stem) == tileset.name),
                first_gid=data.free_gid,
                tile_size=data.tile_size,
                picture=sheet,
                columns=columns,
                count=columns * rows,
                margin=table.margin,
                spacing=table.spacing,
            )
        )
    return data, sorted(placed, key=lambda unit: unit[1][::-1])


def _cells(rows: str | list[str], place: Location) -> NDArray[np.uint32]:
    """The characters' code points, by `[row, col]`."""
    lines = dedent(rows).strip("\n").splitlines() if isinstance(rows, str) else rows
    lines = [line.rstrip() for line in lines]
    width = max(map(len, lines), default=0)
    too_many = width * len(lines) * len(LAYERS) > limits.MAP_CELLS
    if not width or max(width, len(lines)) > limits.MAP_SIDE or too_many:
        raise place.fault(f"a map of {width} by {len(lines)} tiles is empty or past the limit.")
    text = "".join(line.ljust(width) for line in lines)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(len(lines), width)


def _tile(
    symbol: Symbol,
    table: RowMap,
    tileset: Tileset,
    sheet: Picture | None,
    place: Location,
    measure: Measure,
) -> Tile:
    if sum(look is not None for look in (symbol.tile, symbol.picture, symbol.color)) > 1:
        raise place.fault("give only one of tile, picture and color.")
    if symbol.tile is not None:
        numbers = symbol.tile if isinstance(symbol.tile, list) else [symbol.tile]
        if sheet is None or not numbers:
            raise place.at("tile").fault("needs a tile's number, and a `tileset` picture in [map].")
        rects = [_rect(n, table, tileset, sheet, place.at("tile")) for n in numbers]
        tile = Tile(picture=sheet, rect=rects[0])
        for rect in rects if len(rects) > 1 else ():
            tile.animation += ((len(tileset.tiles), round(symbol.seconds * 1000)),)
            tileset.tiles[len(tileset.tiles)] = Tile(picture=sheet, rect=rect)
    elif symbol.picture:
        tile = Tile(picture=Picture(symbol.picture, measure(symbol.picture)))
    else:
        tile = Tile()
    tile.properties = {"solid": symbol.solid} if symbol.solid else {}
    tile.properties |= {"one_way": symbol.one_way} if symbol.one_way else {}
    tile.properties["stands"] = symbol.stands
    return tile


def _rect(
    number: int, table: RowMap, tileset: Tileset, sheet: Picture, place: Location
) -> tuple[int, int, int, int]:
    width, height = tileset.tile_size
    columns, rows = tiles_in(sheet, tileset.tile_size, table.margin, table.spacing)
    if number >= columns * rows:
        raise place.fault(f"there is no tile {number}: the tileset has {columns * rows}, from 0.")
    row, col = divmod(number, columns)
    left, top = col * (width + table.spacing), row * (height + table.spacing)
    return table.margin + left, table.margin + top, width, height


def _color(given: str | list[int] | None, place: Location, rgba: Callable[[Any], Color]) -> Color:
    if given is None:
        return 0, 0, 0, 0
    lacks_sign = isinstance(given, str) and re.fullmatch(r"[0-9a-fA-F]{6}", given.strip())
    try:
        return rgba(f"#{str(given).strip()}" if lacks_sign else given)
    except ValueError:
        raise place.fault(f'expected a colour like "#4f7d4a" or "green", not "{given}".') from None
