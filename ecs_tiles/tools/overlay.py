"""The debug overlay, on F3. It looks at the game, and never changes it."""

from time import monotonic

import numpy as np
import pygame

from ecs_tiles.scenes.game import Game, world_of
from ecs_tiles.systems import RenderSystem
from ecs_tiles.tools import debug_panels
from ecs_tiles.tools.debug_drawing import DebugDrawing
from ecs_tiles.tools.pen import LINE, MARGIN, PADDING, Pen
from ecs_tiles.tools.stopwatch import Stopwatch
from ecs_tiles.tools.tool import Tool
from ecs_tiles.world import World, engine_of

LAP_SECONDS = 0.5
"""Times are means over this long, so that they hold still to be read."""
REACH = 12
"""How near its feet a click picks a unit that has no picture there, in screen pixels."""


class Overlay(Tool):
    """With `window_pixels` it draws only the panels, and leaves the map to a `MapLayer`."""

    def __init__(self, game: World | Game, window_pixels: bool = False) -> None:
        self._game, self.window_pixels = game, window_pixels
        self.selected: int | None = None
        """The unit whose components are shown."""
        self._stopwatch: Stopwatch | None = None
        self._pen = Pen()
        self._times: dict[str, dict[str, float]] = {}
        self._lap_ends = 0.0
        self._drawing: DebugDrawing | None = None
        self._panels: list[pygame.Rect] = []
        self._scroll = 0
        self._took_click = self._all_times = False

    @property
    def shown(self) -> bool:
        return self._stopwatch is not None

    def handle(self, event: pygame.event.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key == pygame.K_F3:
            if event.type == pygame.KEYDOWN and self.shown:
                self.close()
            elif event.type == pygame.KEYDOWN:
                self._open()
            return True
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._took_click = self.shown and self._click(event.pos)
            return self._took_click
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            return self._took_click
        if event.type == pygame.MOUSEWHEEL and self._on_panel(pygame.mouse.get_pos()):
            self._scroll -= 3 * event.y
            return True
        return False

    def update(self) -> None:
        if self._stopwatch:
            self._stopwatch.notice_systems()

    def close(self) -> None:
        if self._stopwatch:
            self._stopwatch.stop()
        self._stopwatch = self._drawing = self.selected = None
        self._panels = []

    def _open(self) -> None:
        self._stopwatch = Stopwatch(world_of(self._game))
        self._times, self._lap_ends = {"tick": {}, "frame": {}}, 0.0

    def _on_panel(self, point: tuple[int, int]) -> bool:
        return any(area.collidepoint(point) for area in self._panels)

    def _click(self, point: tuple[int, int]) -> bool:
        if self._on_panel(point):
            self._all_times ^= self._panels[0].collidepoint(point)
            return True
        world = world_of(self._game)
        point = world.input.pointer if self.window_pixels else point
        self.selected, self._scroll = engine_of(world).built_in(RenderSystem).unit_at(*point), 0
        if self.selected is None and self._drawing and len(slots := self._drawing.slots):
            distances = np.hypot(*(self._drawing.feet(slots) - point).T)
            if distances.min() <= REACH:
                self.selected = int(engine_of(world).entities.ids[slots[distances.argmin()]])
        return self.selected is not None

    def draw_on_map(self, surface: pygame.Surface) -> None:
        world = world_of(self._game)
        if self._stopwatch and self._stopwatch.world is not world:
            self.close()
            self._open()
        if not self._stopwatch:
            return
        if self.selected is not None and not world.exists(self.selected):
            self.selected = None
        self._drawing = DebugDrawing(world, surface)
        self._drawing.draw(self.selected)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.window_pixels:
            self.draw_on_map(surface)
        if not (self._stopwatch and self._drawing):
            return
        world = world_of(self._game)
        if monotonic() >= self._lap_ends:
            tick, frame = self._stopwatch.lap()
            self._times = {"tick": tick or self._times["tick"], "frame": frame}
            self._lap_ends = monotonic() + LAP_SECONDS

        area = surface.get_rect().inflate(-2 * MARGIN, -2 * MARGIN)
        box = debug_panels.status(
            self._pen, world, self._times, len(self._drawing.slots), self._all_times
        )
        self._panels = [surface.blit(box, box.get_rect(midleft=area.midleft))]
        if self.selected is not None:
            lines = debug_panels.describe(self._pen, world, self.selected)
            room = max((area.height - 2 * PADDING) // LINE - 1, 1)
            self._scroll = max(min(self._scroll, len(lines) - 1 - room), 0)
            box = debug_panels.inspector(self._pen, lines, self._scroll, room)
            self._panels.append(surface.blit(box, box.get_rect(midright=area.midright)))


class MapLayer(Tool):
    """The part of an Overlay that is drawn in the view's pixels."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay

    def draw(self, surface: pygame.Surface) -> None:
        self._overlay.draw_on_map(surface)
