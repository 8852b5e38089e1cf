"""A camera's state, for saves and replays."""

from dataclasses import replace
from typing import NamedTuple

from ecs_tiles.render.camera import Bounds, Camera, CameraMode
from ecs_tiles.render.camera_moves import Pan, Shake
from ecs_tiles.render.rooms import Layout, Rooms
from ecs_tiles.render.tracking import Track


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
    bounds: Bounds | None = None
    pan: Pan | None = None
    shake: Shake | None = None
    is_aimed: bool = False
    rooms: Layout | None = None
    room_glide: float = 0.4

    def check(self) -> None:
        tracks = [number for track in self.tracks or () for number in vars(track).values()]
        for name, numbers in (
            ("dead_zone", self.dead_zone),
            ("smoothing", [self.smoothing]),
            ("room_glide", [self.room_glide]),
            ("focus", self.focus or ()),
            ("place", [*self.corner, *tracks]),
            ("pan", [*pan.start, *(pan.point or ()), *pan[2:]] if (pan := self.pan) else ()),
            ("shake", self.shake or ()),
        ):
            if not all(abs(number) < 2**40 for number in numbers):
                raise ValueError(f"The camera's {name} is out of range.")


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
        camera._bounds,
        camera._pan,
        camera._shake,
        camera._is_aimed,
        camera.rooms,
        float(camera.room_glide),
    )


def restore_camera(camera: Camera, state: CameraState) -> None:
    state.check()
    camera._tracks = camera._pan = None
    camera._bounds, camera.room_glide = state.bounds, state.room_glide
    camera._rooms = None if state.rooms is None else Rooms(camera._tiles, state.rooms)
    camera.view, camera.zoom, camera.focus = state.view, state.zoom, state.focus
    camera._mode, camera.target = state.mode, state.target
    camera.dead_zone, camera.smoothing = state.dead_zone, state.smoothing
    camera._move(*state.corner)
    camera._pan, camera._shake = state.pan, state.shake
    camera._is_aimed = state.is_aimed or state.target is not None
    if state.pan:  # It may be on its way in from beyond the bounds.
        camera._corner[:] = camera._last_corner = state.corner
    camera._tracks = state.tracks and (replace(state.tracks[0]), replace(state.tracks[1]))
