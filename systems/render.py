"""RenderSystem: draws the map and the units in view. It changes nothing in the game."""

from functools import partial
from typing import Literal

import numpy as np
import pygame

from ecs_tiles.components import Clip, Sprite
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.jit.threads import in_parallel
from ecs_tiles.jit.types import Pixels2D, Records
from ecs_tiles.physics.nearby import Nearby, Region
from ecs_tiles.physics.placement import Placement
from ecs_tiles.render.camera import Camera, skew
from ecs_tiles.render.canvas import RenderTarget
from ecs_tiles.render.compositor import DRAW_COMMAND, Compositor
from ecs_tiles.render.depth import Order, back_to_front
from ecs_tiles.render.map_painter import MapPainter
from ecs_tiles.render.picture_store import PictureStore
from ecs_tiles.render.sheets import for_each_clip
from ecs_tiles.render.sprite_cache import SpriteCache
from ecs_tiles.render.sprite_commands import Drawables, View, list_sprites

COMMAND_WORK = 16
"""Painting a command takes about as long as moving this many units."""
GRID_FROM = 20_000
"""With fewer units than this, culling each is quicker than asking the grid."""
LONGEST_STEP = 256
"""Between ticks, a unit whose step ends more than this many pixels out of view may be culled."""


class RenderSystem(BuiltInSystem):
    _settings = "priority", "order"
    order: Literal["row", "array"] = "row"
    """Back to front by (layer, floor(y), entity id), or in order of creation."""
    painter: MapPainter

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._placement, self._units = resources[Placement], resources.getter(Drawables)
        self._camera, self._clock = resources[Camera], resources[Clock]
        self._nearby, self._target = Nearby(self._placement), RenderTarget()
        self._commands, self._slots = np.zeros(0, DRAW_COMMAND), np.zeros(0, np.int64)
        self._playing = np.zeros(0, np.int32)
        self._forget_pictures()
        self._entities.hooks.map_changed.append(self._forget_pictures)

    def _forget_pictures(self) -> None:
        self._use(PictureStore())

    def _use(self, store: PictureStore) -> None:
        self._set_parts(painter=MapPainter(self._placement.tiles.data, store))
        self._compositors = self.painter.compositor, Compositor(store.atlas)
        self._sprites = SpriteCache(self._entities, store.sheets)

    def _run(self, dt: float) -> None:
        """A tick draws nothing."""

    def draw(self, surface: pygame.Surface, alpha: float = 1.0) -> None:
        """Draw on a Surface of the view's size, `alpha` of the way through the last tick."""
        camera = self._camera
        if surface.get_size() != camera.view:
            sizes = f"The Surface is {surface.get_size()}, but camera.view is {camera.view}"
            raise ValueError(f"{sizes}. Make them the same.")
        with self._entities:
            view = self._view(max(float(alpha), 0.0) if alpha < 1 else 1.0)
            self._target.paint(surface, camera.size, camera.zoom, partial(self._paint, view))

    def unit_at(self, screen_x: float, screen_y: float) -> int | None:
        """The front-most unit that has a visible pixel at a point of the screen, or None."""
        camera = self._camera
        if not (0 <= screen_x < camera.view[0] and 0 <= screen_y < camera.view[1]):
            return None
        with self._entities:
            view = self._view(1.0)
            x, y = view.left + int(screen_x / camera.zoom), view.top + int(screen_y / camera.zoom)
            pixel = view._replace(left=x, top=y, width=1, height=1)
            commands, order = self._line_up(pixel, self._commands[:0])
        for index in reversed(order.tolist()):
            frame, left, top = commands[index].item()[:3]
            if self.painter.atlas.shows(frame, -left, -top):
                return int(self._entities.ids[self._slots[index]])
        return None

    def preload(self, *sprites: Sprite) -> None:
        """Decode and keep these Sprites' sheets now, so that no first spawn stalls a frame."""
        for sprite in sprites:
            self._sprites.preload(sprite)

    def reload(self) -> None:
        """Read every sheet again when it is next drawn: for a file or Surface that has changed."""
        self._sprites.forget()

    def _view(self, alpha: float) -> View:
        self._sprites.update()
        camera, (across, down) = self._camera, self.painter.data.tile_size
        area = map(int, (*camera.corner(alpha), *camera.size, across // 2, down // 2))
        reach = self._sprites.reach + max(across, down)
        followed = self._entities.slot_of.get(camera.target or 0, 0)
        return View._make(
            (*area, reach, alpha, float(self._clock.time), followed, skew(camera, alpha))
        )

    def _paint(self, view: View, canvas: Pixels2D) -> None:
        among = partial(self._paint_units, view, canvas)
        self.painter.paint(canvas, view.left, view.top, round(view.time * 1000), among)

    def _paint_units(self, view: View, canvas: Pixels2D, scenery: Records) -> None:
        commands, order = self._line_up(view, scenery)
        work = len(commands) * COMMAND_WORK

        def paint_band(start: int, stop: int) -> None:
            top, bottom = view.height * start // work, view.height * stop // work
            self._compositors[start > 0].paint(canvas[top:bottom], commands, order, top)

        if work:
            in_parallel(paint_band, work)

    def _line_up(self, view: View, scenery: Records) -> tuple[Records, Order]:
        """The scenery's commands and those of the units in view, and the order to paint them in."""
        if (order := str(self.order).lower()) not in ("row", "array"):
            raise ValueError(f'RenderSystem.order is "row" or "array", not {self.order!r}.')
        entities, sprites, first = self._entities, self._sprites, len(scenery)
        if len(self._commands) < first + entities.end:
            room = 2 * (first + entities.end)
            self._commands, self._slots = np.zeros(room, DRAW_COMMAND), np.zeros(room, np.int64)
            self._playing = np.zeros(room, np.int32)
        if first:  # Records are copied much faster as bytes.
            self._commands[:first].view(np.uint8)[:] = scenery.view(np.uint8)
        if entities.table(Clip).size:
            slots, numbers = for_each_clip(entities, sprites.clip_number)
            self._playing[slots] = numbers
        art = sprites.first_runs, sprites.sheets.runs, sprites.sheets.cels
        free, slots = self._commands[first:], self._slots[: entities.end]
        units, listed = self._units(), self._ask_grid(view)
        count = first + list_sprites(view, units, self._playing, *art, free, slots, listed)
        commands = self._commands[:count]
        if order == "row":
            return commands, back_to_front(commands)
        return commands, np.concatenate([back_to_front(commands[:first]), np.arange(first, count)])

    def _ask_grid(self, view: View) -> int:
        """List and count the slots near the view, or give -1 if the grid is slower or stale."""
        if self._entities.end < GRID_FROM or not self._placement.is_settled():
            return -1
        reach = view.reach + LONGEST_STEP * (view.alpha < 1)
        right, bottom = view.left + view.width + reach, view.top + view.height + reach
        region = Region(view.left - reach, view.top - reach, right, bottom)
        map_width, map_height = self._placement.tiles.pixel_size
        if (right - region.left) * (bottom - region.top) > map_width * map_height / 16:
            return -1
        slots = self._nearby.slots_within(region, ())
        self._slots[: len(slots)] = slots
        return len(slots)


def share_pictures(owner: RenderSystem, new: RenderSystem) -> None:
    """Have a scene that has drawn nothing yet use the pictures and the buffers of another."""
    new._use(owner.painter.store)
    new._target = owner._target
