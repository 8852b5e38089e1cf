"""Collects pictures into one tileset, lays them out as maps, and writes both for Tiled."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
from picture import CELL, ZOOM, Field, Picture

COLUMNS = 32
TILE = CELL * ZOOM
Cell = tuple[int, int]
Solid = bool | str
Properties = Mapping[str, bool | int | str]
BASE = 10
"""The row of a cell's pixels where a footprint begins. Any lower, and a unit that stood behind
the object would be sorted in front of it."""


class Shape(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    ellipse: bool = False


def add(parent: Element, tag: str, **values: object) -> Element:
    return SubElement(
        parent, tag, {key: str(value) for key, value in values.items() if value != ""}
    )


def describe(parent: Element, properties: Properties) -> None:
    if properties:
        holder = add(parent, "properties")
        for name, value in properties.items():
            kind = {bool: "bool", int: "int"}.get(type(value), "")
            add(holder, "property", name=name, type=kind, value="true" if value is True else value)


def write(root: Element, path: Path) -> None:
    indent(root, " ")
    with path.open("wb") as file:
        ElementTree(root).write(file, "UTF-8", xml_declaration=True)
        file.write(b"\n")


def cut(frames: Sequence[Picture], col: int, row: int) -> list[Field]:
    """One cell of each frame, or of the first alone if nothing moves there."""
    parts = [frame.pixels[row * CELL :, col * CELL :][:CELL, :CELL] for frame in frames]
    return parts if any((part != parts[0]).any() for part in parts) else parts[:1]


def between(start: Cell, end: Cell) -> list[Cell]:
    return [(col, row) for col, row in np.linspace(start, end, 64).round().astype(int)]


def footprint(pixels: Field, mark: str) -> list[Shape]:
    """The collision shapes of a cell, round the lowest rows of what is drawn in it."""
    rows, cols = np.nonzero(pixels[BASE:, :, 3] == 255)
    base = Shape(cols.min(), BASE, np.ptp(cols) + 1, rows.max() + 1, ellipse=mark == "o")
    return [base, Shape(5, 0, 6, BASE)] if mark == "|" else [base]


class Tileset:
    """Objects keep their shape on the sheet, which is how the engine tells what stands together."""

    def __init__(self) -> None:
        self.pixels: dict[int, Field] = {}
        self.solid: dict[int, Solid] = {}
        self.shapes: dict[int, list[Shape]] = {}
        self.one_way: dict[int, str] = {}
        self.stands: dict[int, int] = {}
        self.feet: set[int] = set()
        self.animations: dict[int, tuple[list[Field], int]] = {}
        self.known: dict[tuple[bytes, Solid], int] = {}
        self.taken = np.zeros((256, COLUMNS), bool)

    def reserve(self, width: int, height: int) -> int:
        """The id at the top left of the first free block."""
        blocks = np.lib.stride_tricks.sliding_window_view(self.taken, (height, width))
        row, col = np.argwhere(~blocks.any((2, 3)))[0]
        self.taken[row : row + height, col : col + width] = True
        return int(row * COLUMNS + col)

    def new_shelf(self) -> None:
        """Keep what is added next apart from all that came before."""
        self.taken[: max(self.pixels) // COLUMNS + 1] = True

    def store(self, tile: int, parts: list[Field], solid: Solid, period: int = 280) -> int:
        self.pixels[tile] = parts[0]
        if solid:
            self.solid[tile] = solid
        if len(parts) > 1:
            self.animations[tile] = (parts[1:], period)
        return tile

    def tile(self, parts: list[Field], solid: Solid = False) -> int:
        """The id of a single tile, which is added if it is new."""
        key = (b"".join(part.tobytes() for part in parts), solid)
        if key not in self.known:
            self.known[key] = self.store(self.reserve(1, 1), parts, solid)
        return self.known[key]

    def stamp(self, *frames: Picture, solid: str = "", period: int = 240) -> dict[Cell, int]:
        """Add an object. `period` is in milliseconds.

        `solid` marks the cells of its lowest rows: a dot is open and # is all wall. The footprint
        of _ is a box, of o an ellipse, and of | a box with a rail up to the cell above.
        """
        width, height = frames[0].width // CELL, frames[0].height // CELL
        rows = ["." * width] * (height - len(solid.split())) + solid.split()
        first = self.reserve(width, height)
        stamp = {}
        for row, col in np.ndindex(height, width):
            if np.any(parts := cut(frames, col, row)):
                tile = first + row * COLUMNS + col
                mark = rows[row][col]
                stamp[col, row] = self.store(tile, parts, mark != ".", period)
                if mark in "_o|":
                    self.shapes[tile] = footprint(parts[0], mark)
        # A gap in a column, as under a windmill's sail, hides where the tiles above it stand.
        for (col, row), tile in stamp.items():
            if any((col, below) not in stamp for below in range(row, height)):
                self.stands[tile] = height - 1 - row
        self.feet |= {tile for (_, row), tile in stamp.items() if row == height - 1}
        return stamp

    def save(self, folder: Path) -> None:
        self.new_shelf()
        reels = {
            tile: [tile, *(self.tile([part]) for part in parts)]
            for tile, (parts, _) in self.animations.items()
        }
        rows = max(self.pixels) // COLUMNS + 1
        picture = Picture(COLUMNS * CELL, rows * CELL)
        for tile, pixels in self.pixels.items():
            picture.pixels[tile // COLUMNS * CELL :, tile % COLUMNS * CELL :][:CELL, :CELL] = pixels
        picture.save(folder / "tiles.png")
        root = add(
            Element("file"),
            "tileset",
            version="1.10",
            name="tiles",
            tilewidth=TILE,
            tileheight=TILE,
            tilecount=rows * COLUMNS,
            columns=COLUMNS,
        )
        add(root, "image", source="tiles.png", width=COLUMNS * TILE, height=rows * TILE)
        for tile in sorted({*self.solid, *self.one_way, *self.stands, *self.animations}):
            element = add(root, "tile", id=tile)
            properties = {
                "solid": tile not in self.shapes and self.solid.get(tile),
                "one_way": self.one_way.get(tile),
                "stands": self.stands.get(tile),
            }
            describe(element, {name: value for name, value in properties.items() if value})
            if tile in self.shapes:
                group = add(element, "objectgroup", draworder="index")
                for number, (*box, ellipse) in enumerate(self.shapes[tile], 1):
                    sides = {
                        name: side * ZOOM for name, side in zip(Shape._fields, box, strict=False)
                    }
                    shape = add(group, "object", id=number, **sides)
                    if ellipse:
                        add(shape, "ellipse")
            if tile in self.animations:
                animation = add(element, "animation")
                for frame in reels[tile]:
                    add(animation, "frame", tileid=frame, duration=self.animations[tile][1])
        write(root, folder / "tiles.tsx")


class Level:
    """Tile layers and objects. A second sorted layer lets the trees of a wood overlap."""

    SORTED = ("Scenery", "Thicket")

    def __init__(self, tiles: Tileset, width: int, height: int) -> None:
        self.tiles, self.width, self.height = tiles, width, height
        self.layers = {
            name: np.full((height, width), -1) for name in ("Ground", "Detail", *self.SORTED)
        }
        self.objects = Element("objectgroup", name="Units")
        self.units: list[tuple[str, Cell]] = []

    def lay(self, frames: Sequence[Picture], solid: Field, water: Field) -> None:
        """Cut a painting of the whole map into the ground's tiles."""
        self.tiles.new_shelf()
        for row, col in np.ndindex(self.height, self.width):
            kind: Solid = True if solid[row, col] else "water" if water[row, col] else False
            self.layers["Ground"][row, col] = self.tiles.tile(cut(frames, col, row), kind)
        self.tiles.new_shelf()

    def put(self, stamp: dict[Cell, int], col: int, row: int, *layers: str) -> bool:
        """Place an object by its bottom left cell, on the first of the layers that has room."""
        top = row - max(down for _, down in stamp)
        cells = {
            (top + down, col + across): tile
            for (across, down), tile in stamp.items()
            if 0 <= top + down < self.height and 0 <= col + across < self.width
        }
        for name in layers or self.SORTED:
            if all(self.layers[name][cell] < 0 for cell in cells):
                for cell, tile in cells.items():
                    self.layers[name][cell] = tile
                return True
        return False

    def place(self, stamp: dict[Cell, int], *cells: Cell, layer: str = "") -> None:
        """As `put`, for objects that must not be left out."""
        for col, row in cells:
            if not self.put(stamp, col, row, *layer.split()):
                raise ValueError(f"no room at {col}, {row}")

    def obstacles(self, col: int, row: int) -> set[Solid]:
        tiles = (int(layer[row, col]) for layer in self.layers.values())
        return {self.tiles.solid[tile] for tile in tiles if tile in self.tiles.solid}

    def mark(self, name: str, kind: str, x: float, y: float, **size: int) -> Element:
        place = {"x": int(x * TILE), "y": int(y * TILE), **size}
        return add(self.objects, "object", id=len(self.objects) + 1, name=name, type=kind, **place)

    def unit(
        self, kind: str, cell: Cell, properties: Properties | None = None, name: str = ""
    ) -> None:
        """A point at the centre of a cell: a unit, or with no kind just a named place."""
        element = self.mark(name, kind, cell[0] + 0.5, cell[1] + 0.5)
        describe(element, properties or {})
        add(element, "point")
        self.units.append((kind, cell))

    def area(self, name: str, col: int, row: int, width: int, height: int) -> None:
        self.mark(name, "", col, row, width=width * TILE, height=height * TILE)

    def route(self, name: str, *cells: Cell) -> None:
        col, row = cells[0]
        points = " ".join(f"{(x - col) * TILE},{(y - row) * TILE}" for x, y in cells)
        if any(self.obstacles(*cell) for leg in pairwise(cells) for cell in between(*leg)):
            raise ValueError(f"{name}: the route is blocked")
        add(self.mark(name, "", col + 0.5, row + 0.5), "polyline", points=points)

    def check(self) -> None:
        """Refuse a map with a cut-off pocket, or a unit in a wall or on another."""
        cells = [(col, row) for row, col in np.ndindex(self.height, self.width)]
        unreached = {cell for cell in cells if not self.obstacles(*cell)}
        frontier = [self.units[0][1]]
        while frontier:
            col, row = frontier.pop()
            near = unreached & {(col + 1, row), (col - 1, row), (col, row + 1), (col, row - 1)}
            unreached -= near
            frontier += near
        places = [cell for _, cell in self.units]
        misplaced = [
            (kind, cell)
            for kind, cell in self.units
            if self.obstacles(*cell) != ({"water"} if kind == "duck" else set())
            or places.count(cell) > 1
        ]
        for name in self.SORTED:
            upper, lower = self.layers[name][:-1], self.layers[name][1:]
            if np.isin(upper[lower == upper + COLUMNS], list(self.tiles.feet)).any():
                raise ValueError(f"{name}: two objects would be taken for one")
        if unreached or misplaced:
            raise ValueError(f"cut off: {sorted(unreached)}; misplaced: {misplaced}")

    def save(self, path: Path) -> None:
        layers = {name: tiles for name, tiles in self.layers.items() if (tiles >= 0).any()}
        size = {"width": self.width, "height": self.height}
        root = add(
            Element("file"),
            "map",
            version="1.10",
            orientation="orthogonal",
            renderorder="right-down",
            **size,
            tilewidth=TILE,
            tileheight=TILE,
            infinite=0,
            nextlayerid=len(layers) + 2,
            nextobjectid=len(self.objects) + 1,
        )
        add(root, "tileset", firstgid=1, source="tiles.tsx")
        for number, (name, tiles) in enumerate(layers.items(), 1):
            layer = add(root, "layer", id=number, name=name, **size)
            describe(layer, {"depth": "sorted"} if name in self.SORTED else {})
            rows = ",\n".join(",".join(map(str, row + 1)) for row in tiles)
            add(layer, "data", encoding="csv").text = f"\n{rows}\n"
        self.objects.set("id", str(len(layers) + 1))
        root.append(self.objects)
        write(root, path)
