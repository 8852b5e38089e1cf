"""The camera: which part of the map the view shows."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, StrEnum
from typing import NamedTuple

from ecs_tiles.errors import EntityError
from ecs_tiles.formats import limits
from ecs_tiles.portable import exp
from ecs_tiles.render.tracking import Sighting, Track, diagonal_skew, skew_between
from ecs_tiles.sealed import Sealed
from ecs_tiles.tilemap.map import TileMap

MIN_ZOOM, MAX_ZOOM = 1 / 8, 32.0


class Zone(Enum):
    """Where the followed unit is: in a corner the map stands still, in the centre the unit does."""

    TOP_LEFT, TOP, TOP_RIGHT = 0, 1, 2
    LEFT, CENTER, RIGHT = 3, 4, 5
    BOTTOM_LEFT, BOTTOM, BOTTOM_RIGHT = 6, 7, 8


class CameraMode(StrEnum):
    FOLLOW = "follow"
    DRAG = "drag"


class CameraState(NamedTuple):
    """All that a `Camera` remembers."""

    view: tuple[int, int]
    zoom: float
    focus: tuple[int, int] | None
    mode: CameraMode
    target: int | None
    dead_zone: tuple[float, float]
    smoothing: float
    corner: tuple[float, float]
    tracks: tuple[Track, Track] | None

    def check(self) -> None:
        tracks = [number for track in self.tracks or () for number in vars(track).values()]
        for name, numbers in (
            ("dead_zone", self.dead_zone),
            ("smoothing", [self.smoothing]),
            ("focus", self.focus or ()),
            ("place", [*self.corner, *tracks]),
        ):
            if not all(abs(number) < 2**40 for number in numbers):
                raise ValueError(f"The camera's {name} is out of range.")


class Camera(Sealed):
    """`locate` finds an entity for it, or gives None if that has no Position."""

    _settings = "x", "y", "view", "zoom", "focus", "mode", "target", "dead_zone", "smoothing"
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
        self.view = view

    @property
    def x(self) -> int:
        """The world pixel at the view's left edge. Set it when the camera follows nobody."""
        return math.floor(self._corner[0])

    @x.setter
    def x(self, x: float) -> None:
        self._corner[0] = self._limit(0, float(x))

    @property
    def y(self) -> int:
        return math.floor(self._corner[1])

    @y.setter
    def y(self, y: float) -> None:
        self._corner[1] = self._limit(1, float(y))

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
        self._tracks = None
        track(self, 0.0)

    @property
    def zone(self) -> Zone:
        """On an axis where the whole map is in view, this counts as the middle."""
        return Zone(self._third(0, self.x) + 3 * self._third(1, self.y))

    def follow(self, entity: int | None) -> None:
        """Jump to an entity and stay with it, or with None stay put."""
        if entity is not None and self._locate(entity) is None:
            raise ValueError(f"Entity {entity} cannot be followed: it is gone or has no Position.")
        self.target = entity
        self.mode = CameraMode.FOLLOW

    def drag(self, dx: float, dy: float) -> None:
        """Pull the map by so many screen pixels."""
        self.x = self._corner[0] - float(dx) / self._zoom
        self.y = self._corner[1] - float(dy) / self._zoom

    def screen_to_world(self, x: float, y: float) -> tuple[float, float]:
        return self.x + float(x) / self._zoom, self.y + float(y) / self._zoom

    def world_to_screen(self, x: float, y: float) -> tuple[float, float]:
        return (float(x) - self.x) * self._zoom, (float(y) - self.y) * self._zoom

    def corner(self, alpha: float = 1.0) -> tuple[int, int]:
        """`(x, y)` for a frame drawn `alpha` of the way through the last tick."""
        seen = self._sight()
        if seen is None or self._tracks is None:
            return self.x, self.y
        across, down = self._tracks
        if seen.position != (across.position, down.position):  # It was teleported since.
            x, y = map(math.floor, seen.position)
        elif alpha < 1:
            x, y = (
                across.between(seen.previous[0], alpha, 0),
                down.between(seen.previous[1], alpha, skew_between(seen, down, alpha)),
            )
        else:
            return self.x, self.y
        return self._centred_on(0, x), self._centred_on(1, y)

    def _sight(self) -> Sighting | None:
        following = self.target is not None and self._mode is CameraMode.FOLLOW
        seen = self._locate(self.target or 0) if following else None
        return seen if self.target else None  # Looking may have noticed `clear_database`.

    def _refit(self) -> None:
        width, height = (math.ceil(side / self._zoom) for side in self._view)
        self._set_parts(size=(width, height))
        whole, tile = self._tiles.pixel_size, self._tiles.data.tile_size
        self._spare = [whole[axis] - self.size[axis] for axis in (0, 1)]
        self._lead = [math.floor(self.focus[a] / self._zoom) - tile[a] // 2 for a in (0, 1)]
        self.x, self.y = self._corner
        self._place()

    def _place(self) -> None:
        if tracks := self._tracks:
            self._corner[:] = [
                self._centred_on(0, tracks[0].pixel),
                self._centred_on(1, tracks[1].pixel),
            ]

    def _centred_on(self, axis: int, pixel: int) -> int:
        return int(self._limit(axis, pixel - self._lead[axis]))

    def _limit(self, axis: int, corner: float) -> float:
        spare = self._spare[axis]
        return -(-spare // 2) if spare < 0 else min(max(0, corner), spare)

    def _third(self, axis: int, corner: int) -> int:
        spare = self._spare[axis]
        return 1 if spare <= 0 else (corner > 0) + (corner >= spare)


# What only the engine does with a Camera


def track(camera: Camera, dt: float) -> None:
    """Follow the target through one tick. After a teleport, jump."""
    seen = camera._sight()
    if seen is None:
        camera._tracks = None
        return
    tracks = camera._tracks
    unbroken = tracks and seen.previous == (tracks[0].position, tracks[1].position)
    if not (tracks and unbroken):
        x, y = seen.previous if dt else seen.position
        tracks = camera._tracks = Track.at(x), Track.at(y)
    if unbroken or dt:
        easing = exp(-dt / camera.smoothing) if camera.smoothing > 0 else 0.0
        for axis, skew in enumerate((0, diagonal_skew(seen, tracks[1]))):
            tracks[axis].advance(seen.position[axis], camera.dead_zone[axis] / 2, easing, skew)
    camera._place()


def skew(camera: Camera, alpha: float) -> int:
    """The pixels by which the followed unit is drawn lower than it is: see `diagonal_skew`."""
    if (tracks := camera._tracks) is None or not (alpha < 1 or tracks[1].skew):
        return 0
    seen = camera._sight()
    is_current = seen and seen.position == (tracks[0].position, tracks[1].position)
    return skew_between(seen, tracks[1], alpha) if seen and is_current else 0


def drawn_at(camera: Camera, entity: int, alpha: float) -> tuple[float, float]:
    """The screen point of a unit's feet, `alpha` of the way through the last tick."""
    if (seen := camera._locate(entity)) is None:
        raise EntityError(f"Entity {entity} is not drawn: it is gone or has no Position.")
    tile = camera._tiles.tile_width, camera._tiles.tile_height
    x, y = (
        (math.floor(then + (now - then) * alpha) + side // 2 - edge) * camera._zoom
        for now, then, side, edge in zip(*seen, tile, camera.corner(alpha), strict=True)
    )
    return x, y + (skew(camera, alpha) * camera._zoom if entity == camera.target else 0)


def camera_state(camera: Camera) -> CameraState:
    return CameraState(
        camera._view,
        camera._zoom,
        camera._focus,
        camera._mode,
        None if camera.target is None else int(camera.target),
        (float(camera.dead_zone[0]), float(camera.dead_zone[1])),
        float(camera.smoothing),
        (float(camera._corner[0]), float(camera._corner[1])),
        camera._tracks and (replace(camera._tracks[0]), replace(camera._tracks[1])),
    )


def restore_camera(camera: Camera, state: CameraState) -> None:
    state.check()
    camera._tracks = None
    camera.view, camera.zoom, camera.focus = state.view, state.zoom, state.focus
    camera._mode, camera.target = state.mode, state.target
    camera.dead_zone, camera.smoothing = state.dead_zone, state.smoothing
    camera.x, camera.y = state.corner
    camera._tracks = state.tracks and (replace(state.tracks[0]), replace(state.tracks[1]))
