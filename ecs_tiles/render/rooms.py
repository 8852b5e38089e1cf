"""The rooms of a map, for a camera that shows one at a time."""

from functools import cached_property

from ecs_tiles.formats.map_data import MapObject
from ecs_tiles.formats.names import fold
from ecs_tiles.tilemap.map import TileMap

Rectangle = tuple[float, float, float, float]
"""x, y, width and height, in world pixels."""
Layout = str | tuple[float, float]
"""The class of the map objects that are rooms, or the size of each in a grid of rooms."""


class Rooms:
    def __init__(self, tiles: TileMap, layout: Layout) -> None:
        if not (
            isinstance(layout, str) or (len(layout) == 2 and all(1 <= s < 2**30 for s in layout))
        ):
            raise ValueError(
                f"Rooms are a class of map object or a size in pixels, not {layout!r}."
            )
        self._tiles, self.layout = tiles, layout

    @cached_property
    def drawn(self) -> dict[Rectangle, None]:
        """The rooms that are map objects, in the map's order."""
        wanted = fold(str(self.layout))
        items = (item for item in self._tiles.objects if fold(item.class_name) == wanted)
        boxes = (box_of(self._tiles, item) for item in items)
        return dict.fromkeys(box for box in boxes if 0 < box[2] < 2**29 and 0 < box[3] < 2**29)

    def holding(self, x: float, y: float, last: object) -> Rectangle | None:
        """The room that a point is in. Where rooms overlap, the `last` one wins."""
        if not isinstance(self.layout, str):
            (width, height), (across, down) = self.layout, self._tiles.pixel_size
            left, top = (
                min(max(x, 0), across - 1) // width * width,
                min(max(y, 0), down - 1) // height * height,
            )
            return left, top, min(width, across - left), min(height, down - top)
        if last in self.drawn and isinstance(last, tuple) and _holds(last, x, y):
            return last
        return next((room for room in self.drawn if _holds(room, x, y)), None)


def box_of(tiles: TileMap, item: MapObject) -> Rectangle:
    xs, ys = zip(*tiles.outline(item), strict=True)
    return float(min(xs)), float(min(ys)), float(max(xs) - min(xs)), float(max(ys) - min(ys))


def _holds(room: Rectangle, x: float, y: float) -> bool:
    return 0 <= x - room[0] < room[2] and 0 <= y - room[1] < room[3]
