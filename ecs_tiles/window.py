"""The window loop: fixed ticks, frames drawn between them, resizing and pause."""

import gc
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pygame

from ecs_tiles.errors import DataError
from ecs_tiles.input import pending_changes
from ecs_tiles.scenes.game import Game, world_of
from ecs_tiles.tools.output import escape_unprintable, write_picture
from ecs_tiles.tools.tool import Tool
from ecs_tiles.world import World, engine_of

MOST_TICKS_A_FRAME = 5
UNSEEN_FRAMES = 180


class Pacer:
    """Turns the time that frames take into whole ticks."""

    def __init__(self) -> None:
        self.alpha = 1.0
        """How far the present is through the last tick."""

    def ticks(self, seconds: float, dt: float) -> int:
        """The ticks that are due. After a long stall the game loses time instead of racing."""
        due, self.alpha = divmod(self.alpha + seconds / dt, 1)
        return min(int(due), MOST_TICKS_A_FRAME)


def play(
    game: World | Game,
    title: str = "ecs-tiles",
    *,
    fps: int = 120,
    frames: int | None = None,
    headless: bool = False,
    screenshot: str | Path | None = None,
    tools: Sequence[Tool] = (),
    watch: bool = False,
    debug: bool = True,
) -> None:
    """Play in a window until it is closed, or for so many frames, at most `fps` a second.

    `headless` runs one tick a frame as fast as it can, with no window. So does having no display.
    Unless `frames` is given, that lasts three seconds of game time and saves a screenshot.
    `watch` reloads the game's files as they are saved. `debug` puts the debug overlay on F3.
    """
    if not isinstance(game, World | Game):
        raise TypeError("play takes a World or a Game. For a scene file, use play(Game(path)).")
    pygame.font.init()
    own_events = not pygame.display.get_init()
    no_display = not headless and not has_display()
    if not pygame.display.get_init():
        _open_event_queue()
    if no_display or (headless and frames is None):
        screenshot = screenshot or _unused_name()
        frames = UNSEEN_FRAMES if frames is None else frames
    tools = [*tools, *_own_tools(game, watch, debug)]
    window = Window(game, tools, None if headless or no_display else title)
    try:
        window.announce("Loading...")  # The first run ever compiles for some seconds.
        world_of(game).warm_up()
        gc.freeze()  # What is loaded stays, so the collector need not stall a frame to look at it.
        window.run(frames, fps)
        if screenshot:
            write_picture(Path(screenshot), window.surface)
            cause = "There is no display, so the game ran unseen. " if no_display else ""
            escape_unprintable()
            print(f"{cause}Saved a screenshot as {Path(screenshot).absolute()}")
    finally:
        gc.unfreeze()
        for tool in tools:
            tool.close()
        if window.visible or own_events:
            pygame.display.quit()


def _own_tools(game: World | Game, watch: bool, debug: bool) -> Iterator[Tool]:
    """They are imported only if wanted."""
    if debug:
        from ecs_tiles.tools.overlay import Overlay

        yield Overlay(game)
    if watch:
        from ecs_tiles.tools.watch import Watch

        yield Watch(game)


class Window:
    def __init__(self, game: World | Game, tools: Sequence[Tool], title: str | None) -> None:
        self._game = game
        self._tools = tools
        self._pacer = Pacer()
        self._gamepads: dict[int, object] = {}
        self._open = True
        self.paused = False
        self.visible = title is not None
        view = world_of(game).camera.view
        if title is None:
            self.surface = pygame.Surface(view)
        else:
            pygame.joystick.init()
            pygame.display.set_caption(title)
            self.surface = pygame.display.set_mode(view, pygame.RESIZABLE)

    def announce(self, text: str) -> None:
        """Show a word or two in the empty window."""
        if self.visible:
            pygame.event.pump()
            self._label(text)
            pygame.display.flip()

    def _label(self, text: str) -> None:
        label = pygame.font.Font(None, 56).render(text, True, "white")
        self.surface.blit(label, label.get_rect(center=self.surface.get_rect().center))

    def run(self, frames: int | None, fps: int) -> None:
        limiter, then = pygame.time.Clock(), time.perf_counter()
        if frames == 0:
            self._draw(1.0)
        for _ in count() if frames is None else range(frames):
            if self.visible:
                limiter.tick(fps)
            now = time.perf_counter()
            self.frame(now - then)
            then = now
            if not self._open:
                break

    def frame(self, seconds: float) -> None:
        """Take in events, run the ticks that are due, and draw."""
        for event in pygame.event.get() if pygame.display.get_init() else ():
            self._handle(event)
        for tool in self._tools:
            tool.update()
        changes = pending_changes(self._game.input)
        if changes.count(("pause", True)) % 2:
            self.paused = not self.paused
        if ("quit", True) in changes:
            self._open = False
        changes[:] = [c for c in changes if c[0] != "pause" and not self.paused]
        if not self.paused:
            dt = world_of(self._game).clock.dt
            with self._rescued():
                self._game.step(self._pacer.ticks(seconds, dt) if self.visible else 1)
        self._draw(self._pacer.alpha)

    @contextmanager
    def _rescued(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            if not any(tool.rescue(error) for tool in self._tools):
                raise

    def _handle(self, event: pygame.event.Event) -> None:
        world = world_of(self._game)
        if event.type == pygame.QUIT:
            self._open = False
        elif event.type == pygame.JOYDEVICEADDED:  # A gamepad sends events only while it is open.
            self._gamepads[event.device_index] = pygame.joystick.Joystick(event.device_index)
        elif not any(tool.handle(event) for tool in self._tools):
            world.input.handle(event)
            if engine_of(world).events.wanted(type(event)):
                world.emit(event)

    def _draw(self, alpha: float) -> None:
        camera = world_of(self._game).camera
        if self.visible:
            self.surface = pygame.display.get_surface() or self.surface
            if camera.view != self.surface.get_size():
                camera.view = self.surface.get_size()
        elif camera.view != self.surface.get_size():
            self.surface = pygame.Surface(camera.view)
        with self._rescued():
            self._game.draw(self.surface, alpha)
        if self.paused:
            self.surface.fill((110, 110, 130), special_flags=pygame.BLEND_RGB_MULT)
            self._label("Paused")
        for tool in self._tools:
            tool.draw(self.surface)
        if self.visible:
            pygame.display.flip()


def has_display() -> bool:
    """With no display, SDL quietly picks a driver that shows nothing."""
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("offscreen", "dummy")


def _open_event_queue() -> None:
    """pygame has events only with a video driver. The dummy one needs no display."""
    chosen, os.environ["SDL_VIDEODRIVER"] = os.environ.get("SDL_VIDEODRIVER"), "dummy"
    pygame.display.init()
    if chosen is None:
        del os.environ["SDL_VIDEODRIVER"]
    else:
        os.environ["SDL_VIDEODRIVER"] = chosen


def _unused_name() -> Path:
    names = (Path("screenshot.png" if n == 1 else f"screenshot-{n}.png") for n in count(1))
    return next(name for name in names if not name.exists())
