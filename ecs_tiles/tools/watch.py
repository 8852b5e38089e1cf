"""`--watch`: reload a game when its files are saved, and show on screen what is wrong with them."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from time import monotonic

import pygame
import watchfiles

from ecs_tiles.errors import DataError
from ecs_tiles.scenes.game import Game
from ecs_tiles.tools.pen import GREEN, GREY, LINE, MARGIN, PADDING, RED, WHITE, Pen, panel
from ecs_tiles.tools.reloader import Reloader
from ecs_tiles.tools.tool import Tool
from ecs_tiles.world import World

NOTICE_SECONDS, PLAY_FAULT_SECONDS = 1.2, 6.0
MOST_LINES = 12
POLL_MS = 500
"""How often files are looked at anyway, since some drives and systems tell of no changes."""


class Watch(Tool):
    window_pixels = True

    def __init__(self, game: World | Game) -> None:
        self.faults: tuple[str, ...] = ()
        """What is wrong with the files, while they cannot be loaded."""
        self._reloader = Reloader(game)
        self._play_faults: tuple[str, ...] = ()
        self._play_faults_end = self._notice_ends = 0.0
        self._pen = Pen(20)
        self._banner: tuple[object, pygame.Surface] | None = None
        self._may_be_stale, self._stop = Event(), Event()
        self._thread: Thread | None = None
        self._listen()

    def update(self) -> None:
        if self._reloader.notice_scenes():
            self._listen()
        if self._may_be_stale.is_set():
            self._may_be_stale.clear()
            if self._reloader.is_stale():
                self._reload()
                self._listen()

    def rescue(self, error: DataError) -> bool:
        """A fault that play runs into, as behind a door, shows for a while."""
        if error.faults != self._play_faults:
            print(error, file=sys.stderr)
        self._play_faults, self._play_faults_end = error.faults, monotonic() + PLAY_FAULT_SECONDS
        return True

    def close(self) -> None:
        if self._thread:
            self._stop.set()
            self._thread.join()
            self._stop.clear()
            self._thread = None

    def _reload(self) -> None:
        try:
            self._reloader.reload()
        except DataError as error:
            if error.faults != self.faults:
                print(error, file=sys.stderr)
            self.faults = error.faults
        else:
            self.faults = self._play_faults = ()
            self._notice_ends = monotonic() + NOTICE_SECONDS

    def _listen(self) -> None:
        """Watch folders, not files: an editor that saves by renaming makes a new file each time."""
        self.close()
        folders = {path if path.is_dir() else path.parent for path in self._reloader.files}
        if folders := set(filter(Path.is_dir, folders)):
            self._thread = Thread(target=self._wait, args=folders, name="watch", daemon=True)
            self._thread.start()

    def _wait(self, *folders: Path) -> None:
        """Runs on the thread. It only sets a flag, and `update` reloads between frames."""
        with suppress(OSError, RuntimeError):  # A folder has gone, or there are no watches left.
            for _ in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=POLL_MS,
                step=30,
                stop_event=self._stop,
                rust_timeout=POLL_MS,
                yield_on_timeout=True,
                recursive=False,
            ):
                self._may_be_stale.set()
        while not self._stop.wait(POLL_MS / 1000):
            self._may_be_stale.set()

    def draw(self, surface: pygame.Surface) -> None:
        if self._play_faults and monotonic() > self._play_faults_end:
            self._play_faults = ()
        faults = self.faults or self._play_faults
        if faults or monotonic() < self._notice_ends:
            key = faults, surface.get_width()
            if not self._banner or self._banner[0] != key:
                self._banner = key, self._report(*key) if faults else self._notice()
            banner = self._banner[1]
            surface.blit(banner, banner.get_rect(midtop=(surface.get_width() // 2, MARGIN)))

    def _notice(self) -> pygame.Surface:
        box = panel(self._pen.width("Reloaded") + 2 * PADDING, LINE + 2 * PADDING - 2, GREEN)
        self._pen.write(box, "Reloaded", GREEN, PADDING, PADDING)
        return box

    def _report(self, faults: tuple[str, ...], width: int) -> pygame.Surface:
        width, pen = max(min(width - 2 * MARGIN, 900), 120), self._pen
        here = f"{Path.cwd()}{os.sep}" if Path.cwd().name else "\0"
        lines = [(RED, "The game goes on with the last good files. Mend this and save:")]
        for fault in faults[:MOST_LINES]:
            wrapped = pen.wrap(fault.replace(here, "")[:2000], width - 2 * PADDING)
            lines += [(WHITE, line) for line in wrapped]
        if len(lines) > MOST_LINES:
            lines[MOST_LINES - 1 :] = [(GREY, f"All {len(faults)} faults are in the terminal.")]
        box = panel(width, len(lines) * (LINE + 4) + 2 * PADDING - 4, RED)
        for index, (color, line) in enumerate(lines):
            pen.write(box, line, color, PADDING, PADDING + index * (LINE + 4))
        return box
