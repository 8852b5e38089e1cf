"""CameraSystem: follows a unit through the nine zones, or lets the mouse drag the map."""

import esper

from ecs_tiles.input import Input
from ecs_tiles.render.camera import Camera, CameraMode


class CameraSystem(esper.Processor):
    def __init__(self, camera: Camera, input: Input) -> None:
        self._camera = camera
        self._input = input

    def process(self, dt: float) -> None:
        if self._camera.mode == CameraMode.DRAG:
            self._camera.drag(*self._input.dragged)
        else:
            self._camera.track(dt)
