"""CameraSystem: follows a unit through the nine zones, or lets the mouse drag the map."""

from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.input import Input
from ecs_tiles.render.camera import CameraMode, track
from ecs_tiles.render.cameras import Cameras


class CameraSystem(BuiltInSystem):
    def _run(self, dt: float, cameras: Cameras, input: Input) -> None:
        for camera in cameras:
            if camera.mode == CameraMode.DRAG and any(input.dragged):
                camera.drag(*input.dragged)
            track(camera, dt)
