"""The window loop: fixed ticks, frames drawn between them, resizing and pause."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import pygame

from ecs_tiles.collector import collect_now
from ecs_tiles.devices.gamepads import by_move, open_pads
from ecs_tiles.devices.loading_screen import Closed, LoadingScreen
from ecs_tiles.devices.screen import Screen, Size, checked_resolution
from ecs_tiles.errors import DataError
from ecs_tiles.input import handle_releases, pending_changes, release_devices, showing
from ecs_tiles.jit.cache import is_frozen
from ecs_tiles.jit.interrupts import watched_by
from ecs_tiles.jit.warmup import load_in_background
from ecs_tiles.scenes.game import Game, world_of
from ecs_tiles.tools.console import escape_unprintable
from ecs_tiles.tools.output import write_picture
from ecs_tiles.tools.tool import Tool
from ecs_tiles.world import World, engine_of

MOST_TICKS_A_FRAME = 5
UNSEEN_FRAMES = 180
FPS = 120
FPS_WITH_VSYNC = 500
"""The monitor sets the pace. This limit is for a driver that promises vsync and does not wait."""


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
    resolution: Size | None = None,
    fullscreen: bool = False,
    vsync: bool = False,
    fps: int | None = None,
    frames: int | None = None,
    headless: bool = False,
    screenshot: str | Path | None = None,
    tools: Sequence[Tool] = (),
    watch: bool = False,
    debug: bool = True,
) -> None:
    """Play in a window until it is closed, or for so many frames, at most `fps` a second.

    With a `resolution` the view stays that size, and is scaled by a whole number between bars.
    `fps` is 120 unless given, or with `vsync` the monitor's rate.
    `headless` runs one tick a frame as fast as it can, with no window. So does having no display.
    Unless `frames` is given, that lasts three seconds of game time and saves a screenshot.
    `watch` reloads the game's files as they are saved. `debug` puts the debug overlay on F3.
    """
    if not isinstance(game, World | Game):
        raise TypeError("play takes a World or a Game. For a scene file, use play(Game(path)).")
    if resolution is not None:
        resolution = checked_resolution(resolution)
    pygame.font.init()
    own_events = not pygame.display.get_init()
    no_display = not headless and not has_display()
    if not pygame.display.get_init():
        _open_event_queue()
    if no_display or (headless and frames is None):
        screenshot = screenshot or _unused_name()
        frames = UNSEEN_FRAMES if frames is None else frames
    tools = [*tools, *_own_tools(game, watch, debug, resolution is not None)]
    caption = None if headless or no_display else title
    window = Window(game, tools, caption, resolution, fullscreen, vsync)
    try:
        window.run(frames, fps)
        if screenshot:
            write_picture(Path(screenshot), window.surface)
            cause = "There is no display, so the game ran unseen. " if no_display else ""
            escape_unprintable()
            print(f"{cause}Saved a screenshot as {Path(screenshot).absolute()}")
    except Closed:
        pass
    finally:
        window.close()
        if window.visible:
            release_devices(game.input)
        for tool in tools:
            tool.close()
        if window.visible or own_events:
            pygame.display.quit()


def _own_tools(game: World | Game, watch: bool, debug: bool, scaled: bool) -> Iterator[Tool]:
    """They are imported only if wanted."""
    if debug:
        from ecs_tiles.tools.overlay import MapLayer, Overlay

        yield (overlay := Overlay(game, window_pixels=scaled))
        if scaled:
            yield MapLayer(overlay)
    if watch and not is_frozen():  # A frozen game's bundle leaves it out.
        from ecs_tiles.tools.watch import Watch

        yield Watch(game)


class Window:
    """Without a title it has no window, and draws on a plain Surface."""

    def __init__(
        self,
        game: World | Game,
        tools: Sequence[Tool],
        title: str | None,
        resolution: Size | None = None,
        fullscreen: bool = False,
        vsync: bool = False,
    ) -> None:
        self._game = game
        self._tools = tools
        self._resolution = resolution
        self._pacer = Pacer()
        self._open = True
        self._compiling = ExitStack()
        self._player_paused = False
        """Whether the pause is the `pause` action's. One that code makes is not announced."""
        self.visible = title is not None
        self._screen: Screen | None = None
        view = resolution or world_of(game).camera.view
        if title is not None:
            pygame.joystick.init()
            open_pads()
            self._screen = Screen(title, view, resolution, fullscreen, vsync)
        self.surface = self._screen.surface if self._screen else pygame.Surface(view)
        self._fit_view()

    def close(self) -> None:
        self._compiling.close()

    def _warm_up(self) -> None:
        """Wait only for the kernels that the scene uses now. The rest compile during play."""
        engine = engine_of(world_of(self._game))
        if not self._screen:
            engine.warm_up(in_full=False)
            return
        self._compiling.close()
        with watched_by(LoadingScreen(self._screen)):
            engine.warm_up(in_full=False)
        self._compiling.enter_context(load_in_background(engine.kernels()))
        self._fit_view()

    def _label(self, text: str) -> None:
        size = min(56, max(self.surface.get_height() // 6, 12))
        label = pygame.font.Font(None, size).render(text, True, "white")
        self.surface.blit(label, label.get_rect(center=self.surface.get_rect().center))

    def run(self, frames: int | None, fps: int | None) -> None:
        if self._screen:
            LoadingScreen(self._screen).show("Loading...")
        self._warm_up()
        collect_now()
        if fps is None:
            fps = FPS_WITH_VSYNC if self._screen and self._screen.vsync else FPS
        limiter, then = pygame.time.Clock(), time.perf_counter()
        if frames == 0:
            self._draw(1.0, [])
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
        game = self._game
        fresh = self._take_events()
        with watched_by(self._keep_alive), showing(game.input, fresh):
            for tool in self._tools:
                tool.update()
        changes = pending_changes(game.input)
        if changes.count(("pause", True)) % 2:
            game.paused = self._player_paused = not game.paused
        self._player_paused &= game.paused
        if ("quit", True) in changes:
            self._open = False
        changes[:] = [c for c in changes if c[0] != "pause" and not game.paused]
        if not game.paused:
            with self._rescued(), watched_by(self._keep_alive):
                self._step(seconds)
        self._draw(self._pacer.alpha, fresh)

    def _take_events(self) -> list[tuple[str, bool]]:
        """Gives the actions that they made go down or up. In a pause, those are for Tools alone."""
        input, waiting = self._game.input, len(pending_changes(self._game.input))
        for move in by_move(pygame.event.get() if pygame.display.get_init() else ()):
            self._handle(move)
        fresh = pending_changes(input)[waiting:]
        if self._game.paused:
            pending_changes(input)[waiting:] = [c for c in fresh if c[0] in ("pause", "quit")]
        return fresh

    def _keep_alive(self, done: float | None) -> None:
        """Answer the desktop during a compile. A tick is never cut short, so closing waits."""
        if self._screen:
            pygame.event.pump()

    def _step(self, seconds: float) -> None:
        dt = world_of(self._game).clock.dt
        for _ in range(self._pacer.ticks(seconds, dt) if self.visible else 1):
            self._game.step()
            if self._game.paused:
                break

    @contextmanager
    def _rescued(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            if not any(tool.rescue(error) for tool in self._tools):
                raise

    def _handle(self, move: list[pygame.event.Event]) -> None:
        """A Tool that keeps one of a move's events keeps them all."""
        if move[0].type == pygame.QUIT:
            self._open = False
            return
        kept = [any(self._offer(tool, event) for tool in self._tools) for event in move]
        for event in filter(None, map(self._to_view, move)):
            world = world_of(self._game)
            if any(kept):
                handle_releases(world.input, event)
                continue
            world.input.handle(event)
            if self._screen and self._is_fullscreen_key(event):
                self._screen.toggle_fullscreen()
            if engine_of(world).events.wanted(type(event)):
                world.emit(event)

    def _offer(self, tool: Tool, event: pygame.event.Event) -> bool:
        seen = event if tool.window_pixels else self._to_view(event)
        return seen is not None and tool.handle(seen)

    def _to_view(self, event: pygame.event.Event) -> pygame.event.Event | None:
        return self._screen.to_view(event) if self._screen else event

    def _is_fullscreen_key(self, event: pygame.event.Event) -> bool:
        """F11 is, unless the game has bound it."""
        if event.type != pygame.KEYDOWN or event.key != pygame.K_F11:
            return False
        return all(map({"f11", "key f11"}.isdisjoint, self._game.input.bindings.values()))

    def _fit_view(self) -> None:
        """The view follows the window or the resolution. With neither, the Surface follows it."""
        camera = world_of(self._game).camera
        if self._screen:
            self.surface = self._screen.surface
        if camera.view != self.surface.get_size():
            if self._screen or self._resolution:
                camera.view = self.surface.get_size()
            else:
                self.surface = pygame.Surface(camera.view)

    def _draw(self, alpha: float, fresh: list[tuple[str, bool]]) -> None:
        self._fit_view()
        with self._rescued():
            if not engine_of(world_of(self._game)).warm:
                self._warm_up()
            self._game.draw(self.surface, alpha)
        if self._player_paused:
            self.surface.fill((110, 110, 130), special_flags=pygame.BLEND_RGB_MULT)
            self._label("Paused")
        with showing(self._game.input, fresh):
            for tool in self._tools:
                if not (self._resolution and tool.window_pixels):
                    tool.draw(self.surface)
            window = self._screen.enlarge() if self._screen else self.surface
            for tool in self._tools:
                if self._resolution and tool.window_pixels:
                    tool.draw(window)
        if self._screen:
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
