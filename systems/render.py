"""RenderSystem: draws the map and the units in view. It changes nothing in the game."""

from functools import partial
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from ecs_tiles.components import Sprite
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.jit.threads import in_bands
from ecs_tiles.jit.types import Pixels2D, Records, joined
from ecs_tiles.physics.families import Families
from ecs_tiles.render.badges import Badges
from ecs_tiles.render.camera import Camera, skew, unshaken
from ecs_tiles.render.cameras import Cameras
from ecs_tiles.render.canvas import RenderTarget
from ecs_tiles.render.depth import Order, back_to_front
from ecs_tiles.render.draw_commands import DRAW_COMMAND
from ecs_tiles.render.draw_list import DrawList, Listed
from ecs_tiles.render.map_painter import MapPainter
from ecs_tiles.render.picture_store import PictureStore
from ecs_tiles.render.playback import Actors
from ecs_tiles.render.sprite_cache import SpriteCache
from ecs_tiles.render.sprite_commands import Places, View
from ecs_tiles.tilemap.map import TileMap

COMMAND_WORK = 16
"""Painting a command takes about as long as moving this many units."""
NO_SCENERY = np.zeros(0, DRAW_COMMAND)


class RenderSystem(BuiltInSystem):
    _settings = "priority", "order"
    order: Literal["row", "array"] = "row"
    """Back to front by (layer, floor(y), entity id), or in order of creation."""
    painter: MapPainter

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._cameras, self._clock = resources[Cameras], resources[Clock]
        self._families, self._draw_list = resources[Families], DrawList(resources)
        self._target = RenderTarget()
        self._other_targets = WeakKeyDictionary[Camera, RenderTarget]()
        self._forget_pictures()
        self._entities.hooks.map_changed.append(self._forget_pictures)

    def _forget_pictures(self) -> None:
        self._use(PictureStore())

    def _use(self, store: PictureStore) -> None:
        self._set_parts(painter=MapPainter(self._resources[TileMap].data, store))
        self._sprites = SpriteCache(self._entities, store.sheets)
        self._badges = Badges(self._entities, store.badges)

    def _run(self, dt: float) -> None:
        """A tick draws nothing."""

    def draw(
        self, surface: pygame.Surface, alpha: float = 1.0, camera: Camera | None = None
    ) -> None:
        """Draw on a Surface of the view's size, `alpha` of the way through the last tick."""
        camera, alpha = self._cameras.chosen(camera), max(float(alpha), 0.0) if alpha < 1 else 1.0
        is_main = camera is self._cameras[0]
        target = self._target if is_main else self._other_targets.setdefault(camera, RenderTarget())
        if surface.get_size() != camera.view:
            sizes = f"The Surface is {surface.get_size()}, but camera.view is {camera.view}"
            raise ValueError(f"{sizes}. Make them the same.")
        with self._entities:
            view = self._view(camera, camera.corner(alpha), alpha)
            target.paint(surface, camera.size, camera.zoom, partial(self._paint, view))

    def unit_at(self, screen_x: float, screen_y: float, camera: Camera | None = None) -> int | None:
        """The front-most unit that has a visible pixel at a point of the screen, or None."""
        camera = self._cameras.chosen(camera)
        if not (0 <= screen_x < camera.view[0] and 0 <= screen_y < camera.view[1]):
            return None
        with self._entities:
            view = self._view(camera, unshaken(camera, 1.0), 1.0)
            x, y = view.left + int(screen_x / camera.zoom), view.top + int(screen_y / camera.zoom)
            pixel = view._replace(left=x, top=y, width=1, height=1)
            (commands, turning, owners), order = self._in_order(pixel, NO_SCENERY)
        for index in reversed(order.tolist()):
            if self.painter.compositor.covers_corner(commands, index, turning):
                return int(self._entities.ids[owners[index]])
        return None

    def preload(self, *sprites: Sprite) -> None:
        """Decode and keep these Sprites' sheets now, so that no first spawn stalls a frame."""
        for sprite in sprites:
            self._sprites.preload(sprite)

    def reload(self) -> None:
        """Read every sheet again when it is next drawn: for a file or Surface that has changed."""
        self._sprites.forget()

    def _view(self, camera: Camera, corner: tuple[int, int], alpha: float) -> View:
        self._sprites.update()
        across, down = self.painter.data.tile_size
        area = map(int, (*corner, *camera.size, across // 2, down // 2))
        reach = self._sprites.reach + max(across, down)
        followed = self._entities.slot_of.get(camera.target or 0, 0)
        if self._families.table.size:
            followed = int(self._families.kin()["root"][followed]) or followed
            reach += self._families.reach
        return View._make(
            (*area, reach, alpha, float(self._clock.time), followed, skew(camera, alpha))
        )

    def _paint(self, view: View, canvas: Pixels2D, step: int) -> None:
        among = partial(self._paint_units, view, canvas, step)
        self.painter.paint(canvas, view.left, view.top, round(view.time * 1000), among, step)

    def _paint_units(self, view: View, canvas: Pixels2D, step: int, scenery: Records) -> None:
        (commands, turning, _), order = self._in_order(view, scenery)
        if self._badges.any():
            units = self._resources[Places], self._resources[Actors], self._sprites.art(None)
            badges = self._badges.commands(view, *units, self._families.kin())
            order = np.concatenate([order, len(commands) + back_to_front(badges)])
            commands = joined(commands, badges)

        def paint_band(top: int, bottom: int) -> None:
            compositor = self.painter.store.compositors[bottom < len(canvas)]  # One for each band.
            compositor.paint(canvas[top:bottom], commands, order, top, turning, step)

        if len(commands):
            in_bands(paint_band, len(canvas), len(commands) * COMMAND_WORK)

    def _in_order(self, view: View, scenery: Records) -> tuple[Listed, Order]:
        """The scenery's commands and those of the units in view, and the order to paint them in."""
        if (order := str(self.order).lower()) not in ("row", "array"):
            raise ValueError(f'RenderSystem.order is "row" or "array", not {self.order!r}.')
        listed = self._draw_list.list(view, self._sprites, scenery)
        if order == "row":
            return listed, back_to_front(listed.commands)
        units = np.arange(len(scenery), len(listed.commands))
        return listed, np.concatenate([back_to_front(scenery), units])


def share_pictures(owner: RenderSystem, new: RenderSystem) -> None:
    """Have a scene that has drawn nothing yet use the pictures and the buffers of another."""
    new._use(owner.painter.store)
    new._target = owner._target
