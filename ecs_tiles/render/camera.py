"""The camera: which part of the map the view shows."""

import math
from collections.abc import Callable, Iterable
from enum import Enum, StrEnum
from numbers import Integral
from typing import Any

from ecs_tiles.errors import DataError, EntityError
from ecs_tiles.formats import limits
from ecs_tiles.portable import exp
from ecs_tiles.render.camera_moves import Pan, Point, Shake
from ecs_tiles.render.rooms import Layout, Rooms, box_of
from ecs_tiles.render.tracking import Sighting, Track, diagonal_skew, pixel_between, skew_between
from ecs_tiles.sealed import Sealed
from ecs_tiles.tilemap.map import TileMap

MIN_ZOOM, MAX_ZOOM = 1 / 8, 32.0
GLIDE = 4
"""A glide to another unit takes this many times `smoothing`."""

Bounds = str | tuple[float, float, float, float]


class Zone(Enum):
    """Where the followed unit is: in a corner the map stands still, in the centre the unit does."""

    TOP_LEFT, TOP, TOP_RIGHT = 0, 1, 2
    LEFT, CENTER, RIGHT = 3, 4, 5
    BOTTOM_LEFT, BOTTOM, BOTTOM_RIGHT = 6, 7, 8


class CameraMode(StrEnum):
    FOLLOW = "follow"
    DRAG = "drag"


class Camera(Sealed):
    """`locate` finds an entity for it, or gives None if that has no Position."""

    _settings = (
        "x",
        "y",
        "view",
        "zoom",
        "focus",
        "mode",
        "target",
        "dead_zone",
        "smoothing",
        "bounds",
        "rooms",
        "room_glide",
    )
    size: tuple[int, int]
    """The view's size in world pixels."""

    def __init__(
        self, tiles: TileMap, view: tuple[int, int], locate: Callable[[int], Sighting | None]
    ) -> None:
        self._tiles = tiles
        self._locate = locate
        self.target: int | None = None
        """The followed entity."""
        self.dead_zone = (0.0, 0.0)
        """The size of a box in which the unit can move and the camera doesn't, in world pixels."""
        self.smoothing = 0.0
        """The seconds in which the camera closes about two thirds of its lag."""
        self._tracks: tuple[Track, Track] | None = None
        self._mode = CameraMode.FOLLOW
        self._focus: tuple[int, int] | None = None
        self._zoom = 1.0
        self._corner: list[float] = [0.0, 0.0]
        self._last_corner: Point = 0.0, 0.0
        """Where the last tick began, for drawing between ticks."""
        self._ticking = False
        self._bounds: Bounds | None = None
        self._rooms: Rooms | None = None
        self.room_glide = 0.4
        """The seconds that it takes from one room to the next."""
        self._corner_before_bounds: Point | None = None
        """Where it was if new bounds have moved it in this tick. A pan begins from there."""
        self._pan: Pan | None = None
        self._shake: Shake | None = None
        self._is_aimed = False
        """Whether it has ever followed or panned. The first time, it jumps."""
        self.view = view

    @property
    def x(self) -> float:
        """The world pixel at the view's left edge. Set it when the camera follows nobody."""
        return _plain(self._corner[0])

    @x.setter
    def x(self, x: float) -> None:
        self._move(x, self._corner[1])

    @property
    def y(self) -> float:
        return _plain(self._corner[1])

    @y.setter
    def y(self, y: float) -> None:
        self._move(self._corner[0], y)

    @property
    def bounds(self) -> Bounds | None:
        """What the view stays inside: `(x, y, w, h)`, a map object's name, or None for the map."""
        return self._bounds

    @bounds.setter
    def bounds(self, bounds: str | Iterable[float] | None) -> None:
        given: Any = bounds if isinstance(bounds, str | None) else tuple(map(float, bounds))
        if self._rooms:
            raise ValueError("`rooms` sets the bounds. To set your own, first make `rooms` None.")
        self._rectangle(given)
        self._corner_before_bounds = self._corner_before_bounds or (self.x, self.y)
        self._bounds = given
        self._refit()

    @property
    def rooms(self) -> Layout | None:
        """With a class of map object, or a size, `bounds` is the room that the camera aims at."""
        return self._rooms.layout if self._rooms else None

    @rooms.setter
    def rooms(self, layout: str | Iterable[float] | None) -> None:
        given: Any = layout if isinstance(layout, str | None) else tuple(map(float, layout))
        had_rooms, self._rooms = self._rooms, None if given is None else Rooms(self._tiles, given)
        if had_rooms and given is None:
            self.bounds = None
        _follow(self, 0.0)

    @property
    def view(self) -> tuple[int, int]:
        """The size of the picture, in screen pixels."""
        return self._view

    @view.setter
    def view(self, view: tuple[int, int]) -> None:
        width, height = map(int, view)
        if not (0 < width <= limits.PICTURE_SIDE and 0 < height <= limits.PICTURE_SIDE):
            raise ValueError(f"A view is 1 to {limits.PICTURE_SIDE} pixels a side, not {view}.")
        self._view = width, height
        self._refit()

    @property
    def zoom(self) -> float:
        """Screen pixels to a world pixel. The finished picture of `size` is scaled by this."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        if not MIN_ZOOM <= zoom <= MAX_ZOOM:
            raise ValueError(f"Zoom is from {MIN_ZOOM} to {MAX_ZOOM:g}, not {zoom}.")
        for axis in (0, 1):  # About the view's centre.
            self._corner[axis] += self._view[axis] / 2 * (1 / self._zoom - 1 / zoom)
        self._zoom = float(zoom)
        self._refit()

    @property
    def focus(self) -> tuple[int, int]:
        """The screen point for the followed unit's feet. Set None for the view's centre."""
        return self._focus or (self._view[0] // 2, self._view[1] // 2)

    @focus.setter
    def focus(self, focus: tuple[int, int] | None) -> None:
        self._focus = None if focus is None else (int(focus[0]), int(focus[1]))
        self._refit()

    @property
    def mode(self) -> str:
        """Either "follow", or "drag": the mouse pulls the map, and the unit is left where it is."""
        return self._mode

    @mode.setter
    def mode(self, mode: str) -> None:
        self._mode = CameraMode(mode.lower())
        self._tracks = self._pan = self._corner_before_bounds = None
        _follow(self, 0.0)

    @property
    def zone(self) -> Zone:
        """On an axis where all within the bounds is in view, this counts as the middle."""
        return Zone(self._third(0, self.x) + 3 * self._third(1, self.y))

    def follow(self, entity: int | None) -> None:
        """Stay with an entity, or with None stay put. With smoothing, it glides to a new one."""
        start, is_new = self._glide_start(), entity not in (None, self.target)
        glides, pan = is_new and self._is_aimed and self.smoothing > 0, self._pan
        jump_to(self, entity)
        if glides:
            self._pan = Pan(start, None, GLIDE * self.smoothing, eases_in=False)
        elif entity is not None and not is_new:
            self._pan = pan
        self._place()

    def pan_to(self, target: int | Point, seconds: float = 1.0) -> None:
        """Glide to an entity and then follow it, or bring a world pixel to the focus."""
        start, point = self._glide_start(), None
        _check_amounts(seconds=seconds)
        if isinstance(target, str) or not isinstance(target, Integral | Iterable):
            raise TypeError(f"A pan goes to an entity or to a point (x, y), not to {target!r}.")
        if isinstance(target, Iterable):
            x, y = point = float(target[0]), float(target[1])
            _check_amounts(target=abs(x) + abs(y))
            self.target = self._tracks = None
            _enter_room(self, x, y, glides=False)
        else:
            jump_to(self, target)
        self._pan, self._is_aimed = Pan(start, point, float(seconds), eases_in=True), True
        self._place()

    def shake(self, pixels: float, seconds: float = 0.3) -> None:
        """Shake the picture alone, less and less. Of two shakes, the stronger goes on."""
        _check_amounts(pixels=pixels, seconds=seconds)
        if not self._shake or pixels >= self._shake.strength:
            ticks = self._shake.ticks if self._shake else 0
            self._shake = Shake(float(pixels), float(seconds), 0.0, ticks)

    def drag(self, dx: float, dy: float) -> None:
        """Pull the map by so many screen pixels."""
        x, y = self._corner
        self._move(x - float(dx) / self._zoom, y - float(dy) / self._zoom)

    def screen_to_world(self, x: float, y: float) -> tuple[float, float]:
        left, top = map(math.floor, self._corner)
        return left + float(x) / self._zoom, top + float(y) / self._zoom

    def world_to_screen(self, x: float, y: float) -> tuple[float, float]:
        left, top = map(math.floor, self._corner)
        return (float(x) - left) * self._zoom, (float(y) - top) * self._zoom

    def corner(self, alpha: float = 1.0) -> tuple[int, int]:
        """The pixel at the corner of a frame drawn `alpha` of the way through the last tick."""
        x, y = unshaken(self, alpha)
        across, down = self._shake.offset() if self._shake else (0, 0)
        return x + across, y + down

    def _glide_start(self) -> Point:
        x, y = self._corner_before_bounds or self._corner
        return float(x), float(y)  # A digest tells 1 from 1.0, and a load gives floats.

    def _move(self, x: float, y: float) -> None:
        if math.isnan(x) or math.isnan(y):
            raise ValueError(f"The camera cannot be at ({x}, {y}).")
        self._corner[:] = self._limit(0, float(x)), self._limit(1, float(y))
        self._pan = self._corner_before_bounds = None
        self._note_jump()

    def _note_jump(self) -> None:
        """A move that is made between ticks is drawn as a jump, with no interpolation."""
        if not self._ticking:
            self._last_corner = self._corner[0], self._corner[1]

    def _rectangle(self, bounds: Bounds | None) -> tuple[int, ...]:
        """Left, top, right and bottom."""
        if bounds is None:
            return 0, 0, *self._tiles.pixel_size
        if isinstance(bounds, str):
            x, y, width, height = box_of(self._tiles, self._tiles.object(bounds))
        else:
            x, y, width, height = bounds if len(bounds) == 4 else (0, 0, 0, 0)
        edges = x, y, x + width, y + height
        if not (-(2**30) < edges[0] < edges[2] < 2**30 and -(2**30) < edges[1] < edges[3] < 2**30):
            raise ValueError(
                f"Bounds are (x, y, width, height) of an area, which {bounds!r} is not."
            )
        return tuple(map(round, edges))

    def _sight(self) -> Sighting | None:
        following = self.target is not None and self._mode is CameraMode.FOLLOW
        seen = self._locate(self.target or 0) if following else None
        return seen if self.target else None  # Looking may have noticed `clear_database`.

    def _refit(self) -> None:
        width, height = (math.ceil(side / self._zoom) for side in self._view)
        self._set_parts(size=(width, height))
        try:
            edges = self._rectangle(self._bounds)
        except (DataError, ValueError):  # A new version of the map has lost that object.
            edges, self._bounds = self._rectangle(None), None
        self._least, tile = edges[:2], self._tiles.data.tile_size
        self._spare = [edges[2 + axis] - edges[axis] - self.size[axis] for axis in (0, 1)]
        self._lead = [math.floor(self.focus[a] / self._zoom) - tile[a] // 2 for a in (0, 1)]
        self._corner[:] = self._limit(0, self._corner[0]), self._limit(1, self._corner[1])
        self._place()
        self._last_corner = self._corner[0], self._corner[1]

    def _place(self) -> None:
        pan, tracks = self._pan, self._tracks
        if tracks:
            goal: Point = self._centred_on(0, tracks[0].pixel), self._centred_on(1, tracks[1].pixel)
        elif pan and pan.point:
            x, y = (pan.point[axis] - self.focus[axis] / self._zoom for axis in (0, 1))
            goal = self._limit(0, x), self._limit(1, y)
        else:
            self._pan = None
            return
        self._corner[:] = pan.toward(goal) if pan else goal
        self._note_jump()

    def _centred_on(self, axis: int, pixel: int) -> int:
        return int(self._limit(axis, pixel - self._lead[axis]))

    def _limit(self, axis: int, corner: float) -> float:
        least, spare = self._least[axis], self._spare[axis]
        if spare < 0:
            return least - (-spare // 2)
        return least if corner < least else least + spare if corner > least + spare else corner

    def _third(self, axis: int, corner: float) -> int:
        spare, way = self._spare[axis], math.floor(corner) - self._least[axis]
        return 1 if spare <= 0 else (way > 0) + (way >= spare)


def _plain(number: float) -> float:
    """A whole number is an int, which can index and slice."""
    return int(number) if number == int(number) else number


def _check_amounts(**amounts: float) -> None:
    for name, amount in amounts.items():
        if not 0 <= amount < 2**30:
            raise ValueError(f"{name} must be finite, and not negative.")


# What only the engine does with a Camera


def note_start(camera: Camera) -> None:
    camera._last_corner, camera._ticking = (camera._corner[0], camera._corner[1]), True


def track(camera: Camera, dt: float) -> None:
    """Follow, pan and shake through one tick."""
    if pan := camera._pan:
        is_done = pan.is_over and dt > 0
        camera._pan = None if is_done else pan._replace(elapsed=pan.elapsed + dt)
    if (shake := camera._shake) and dt:
        shake = shake._replace(elapsed=shake.elapsed + dt, ticks=shake.ticks + 1)
        camera._shake = shake if shake.strength else None
    _follow(camera, dt)
    camera._ticking, camera._corner_before_bounds = False, None


def jump_to(camera: Camera, entity: int | None) -> None:
    """`follow`, without a glide."""
    if entity is not None and camera._locate(entity) is None:
        raise ValueError(f"Entity {entity} cannot be followed: it is gone or has no Position.")
    camera.target, camera._is_aimed = entity, camera._is_aimed or entity is not None
    camera.mode = CameraMode.FOLLOW


def unshaken(camera: Camera, alpha: float) -> tuple[int, int]:
    """`corner`, without the shake."""
    seen, (x, y) = camera._sight(), camera._corner
    if seen is None or camera._tracks is None or camera._pan:
        (from_x, from_y), (width, height) = camera._last_corner, camera.size
        if alpha < 1 and abs(x - from_x) < width / 2 and abs(y - from_y) < height / 2:
            return pixel_between(from_x, x, alpha), pixel_between(from_y, y, alpha)
        return math.floor(x), math.floor(y)
    across, down = camera._tracks
    if seen.position != (across.position, down.position):  # It was teleported since.
        x, y = map(math.floor, seen.position)
    elif alpha < 1:
        x = across.between(seen.previous[0], alpha, 0)
        y = down.between(seen.previous[1], alpha, skew_between(seen, down, alpha))
    else:
        return math.floor(x), math.floor(y)
    return camera._centred_on(0, x), camera._centred_on(1, y)


def _follow(camera: Camera, dt: float) -> None:
    """Move toward the followed unit. If that has been teleported, jump to it."""
    seen = camera._sight()
    if seen is None:
        camera._tracks = None
        camera._place()
        return
    tracks = camera._tracks
    unbroken = tracks and seen.previous == (tracks[0].position, tracks[1].position)
    if not (tracks and unbroken):
        x, y = seen.previous if dt else seen.position
        tracks = camera._tracks = Track.at(x), Track.at(y)
    if unbroken or dt:
        easing = exp(-dt / camera.smoothing) if camera.smoothing > 0 else 0.0
        (x, y), (width, height) = seen.position, camera.dead_zone
        tracks[0].advance(x, width / 2, easing, 0)
        tracks[1].advance(y, height / 2, easing, diagonal_skew(seen, tracks[1]))
    if camera._rooms:
        (x, y), (width, height) = seen.position, camera._tiles.data.tile_size
        _enter_room(camera, x + width / 2, y + height / 2, glides=bool(unbroken and dt))
    camera._place()


def _enter_room(camera: Camera, x: float, y: float, glides: bool) -> None:
    if camera._rooms and (room := camera._rooms.holding(x, y, camera._bounds)) != camera._bounds:
        start, last = (float(camera._corner[0]), float(camera._corner[1])), camera._last_corner
        if glides:
            camera._pan = Pan(start, None, float(camera.room_glide), eases_in=True)
        camera._bounds = room
        camera._refit()
        if camera._pan:
            camera._last_corner = last


def skew(camera: Camera, alpha: float) -> int:
    """The pixels by which the followed unit is drawn lower than it is: see `diagonal_skew`."""
    if (tracks := camera._tracks) is None or not (alpha < 1 or tracks[1].skew):
        return 0
    seen = camera._sight()
    is_current = seen and seen.position == (tracks[0].position, tracks[1].position)
    return skew_between(seen, tracks[1], alpha) if seen and is_current else 0


def drawn_at(
    camera: Camera, entity: int, alpha: float, anchor: Callable[[int], tuple[int, float, float]]
) -> tuple[float, float]:
    """The screen point of a unit's feet, `alpha` of the way through the last tick."""
    root, *offset = anchor(entity)
    if (seen := camera._locate(root)) is None or not math.isfinite(sum(offset)):
        raise EntityError(f"Entity {entity} is not drawn: it is gone or has no Position.")
    tile, corner = camera._tiles.data.tile_size, camera.corner(alpha)
    x, y = (
        (math.floor(then + (now - then) * alpha) + math.floor(way) + side // 2 - edge)
        * camera._zoom
        for now, then, way, side, edge in zip(*seen, offset, tile, corner, strict=True)
    )
    is_followed = root == anchor(camera.target or 0)[0]
    return x, y + (skew(camera, alpha) * camera._zoom if is_followed else 0)


def zone_limits(camera: Camera, axis: int) -> tuple[int, ...]:
    """Where zones meet on an axis, for the feet, in world pixels. Nowhere if the bounds fit."""
    first = camera._least[axis] + math.floor(camera.focus[axis] / camera.zoom)
    return (first, first + spare) if (spare := camera._spare[axis]) > 0 else ()
