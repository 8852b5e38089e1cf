"""CameraSystem: follows a unit through the nine zones, or lets the mouse drag the map."""

from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.input import Input
from ecs_tiles.render.camera import Camera, CameraMode, track


class CameraSystem(BuiltInSystem):
    def _run(self, dt: float, camera: Camera, input: Input) -> None:
        if camera.mode == CameraMode.DRAG:
            camera.drag(*input.dragged)
        else:
            track(camera, dt)
