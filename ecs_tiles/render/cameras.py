"""A world's cameras."""

from ecs_tiles.ecs.entities import Entities
from ecs_tiles.physics.families import Families
from ecs_tiles.render.camera import Camera, track
from ecs_tiles.render.tracking import as_drawn, locator
from ecs_tiles.tilemap.map import TileMap


class Cameras(list[Camera]):
    """The first is `world.camera`, and the rest have been added."""

    def __init__(
        self, entities: Entities, tiles: TileMap, view: tuple[int, int], families: Families
    ) -> None:
        self._tiles, self._locate = tiles, as_drawn(locator(entities), families)
        self.add(view)
        entities.hooks.map_changed.append(self._refit)
        entities.hooks.cleared.append(self._stop_following)

    def add(self, view: tuple[int, int]) -> Camera:
        self.append(camera := Camera(self._tiles, view, self._locate))
        return camera

    def take_away(self, camera: Camera) -> None:
        if camera not in self[1:]:
            raise ValueError("Only a camera from this world's add_camera can be removed.")
        self.remove(camera)

    def chosen(self, camera: Camera | None) -> Camera:
        if camera is not None and camera not in self:
            raise ValueError("That camera is not this world's. Make one with add_camera.")
        return camera or self[0]

    def _refit(self) -> None:
        for camera in self:
            camera.view, camera.rooms = camera.view, camera.rooms  # That fits them to the map.
            track(camera, 0.0)

    def _stop_following(self) -> None:
        for camera in self:
            camera.target = None
            track(camera, 0.0)
