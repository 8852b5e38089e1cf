"""Replays: the seed and the inputs of a run, with a digest of every tick to check it by."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Self

from msgspec import Struct

from ecs_tiles.errors import DataError
from ecs_tiles.input import InputState, input_state, restore_input
from ecs_tiles.render.camera_state import CameraState, camera_state, restore_camera
from ecs_tiles.saves import envelope
from ecs_tiles.saves.document import Count, error_context, pack, unpack
from ecs_tiles.scenes.game import Game, ticks_of, world_of
from ecs_tiles.world import World

MARK = 8
"""The bytes kept of each digest."""
OLDEST_CHECKED = 2
"""Earlier formats made their digests differently, so their ticks cannot be checked."""


class ReplayDiffers(DataError):
    """A replay has left the run that was recorded."""

    tick: int
    """The first tick that differs, counted from the start of the recording. 0 is the start."""


class Replay(Struct):
    seed: Count
    inputs: dict[int, InputState]
    """By the ticks run so far: the input, where it is not as it was before the last tick."""
    cameras: dict[int, CameraState]
    """Likewise the camera, where something outside the game, such as a resize, has changed it."""
    digests: bytes
    """Those of the start and of each tick."""
    files: list[tuple[bytes, str]] = []
    """For each of the game's saves and loads: what it read, and its fault."""
    format: int = 1

    @property
    def ticks(self) -> int:
        return len(self.digests) // MARK - 1

    @classmethod
    def read(cls, path: str | Path) -> Self:
        contents = envelope.read(path, "replay")
        with error_context(path):
            replay = unpack(contents, cls)
            if len(replay.digests) % MARK or replay.ticks < 0:
                raise ValueError("the digests are cut short")
        return replay


def unchecked(path: str | Path) -> str:
    return (
        f"{path}: an earlier ecs-tiles recorded it, so its inputs play but its ticks can't be"
        " checked. Record it anew from those inputs: run with --replay OLD --record NEW, or call"
        " play_back(game, OLD) inside `with Recorder(game, NEW):`."
    )


def _mark(game: World | Game) -> bytes:
    return bytes.fromhex(game.digest())[:MARK]


class Tape(envelope.Disk, ABC):
    """Inside its `with` block, it is called round each tick, and stands in for the disk."""

    def __init__(self, game: World | Game, path: str | Path) -> None:
        self._game = game
        self._path = path

    def __enter__(self) -> Self:
        # At the front, so that a Player inside a Recorder sets the input before it is recorded.
        ticks_of(self._game).before.insert(0, self._before)
        ticks_of(self._game).after.append(self._after)
        self._outer, self._disk = envelope.DISK.get(), envelope.DISK.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        envelope.DISK.reset(self._disk)
        ticks_of(self._game).before.remove(self._before)
        ticks_of(self._game).after.remove(self._after)

    @abstractmethod
    def _before(self) -> None: ...
    @abstractmethod
    def _after(self) -> None: ...


class Recorder(Tape):
    """Records every tick inside its `with` block, and writes the file even after an error."""

    def __init__(self, game: World | Game, path: str | Path) -> None:
        super().__init__(game, path)
        self._replay = Replay(int(game.seed), {}, {}, b"", format=envelope.VERSION)
        self._marks: list[bytes] = []
        self._input: InputState | None = None
        self._camera: CameraState | None = None

    def __exit__(self, *error: object) -> None:
        super().__exit__(*error)
        self._replay.digests = b"".join(self._marks) or _mark(self._game)
        envelope.write(self._path, "replay", pack(self._replay))

    def write(self, path: str | Path, kind: envelope.Kind, contents: bytes) -> None:
        self.noted(lambda: envelope.write(path, kind, contents))

    def read(self, path: str | Path, *kinds: envelope.Kind) -> bytes:
        return self.noted(lambda: envelope.read(path, *kinds))

    def noted(self, access: Callable[[], bytes | None]) -> bytes:
        try:
            contents = access() or b""
        except DataError as error:
            self._replay.files.append((b"", str(error)))
            raise
        self._replay.files.append((contents, ""))
        return contents

    def _before(self) -> None:
        self._marks = self._marks or [_mark(self._game)]
        tick = len(self._marks) - 1
        if (input := input_state(self._game.input)) != self._input:
            self._replay.inputs[tick] = self._input = input
        if (camera := camera_state(world_of(self._game).camera)) != self._camera:
            self._replay.cameras[tick] = camera

    def _after(self) -> None:
        self._marks.append(_mark(self._game))
        self._camera = camera_state(world_of(self._game).camera)


class Player(Tape):
    """Inside its `with` block, each tick gets the recorded input and is checked.

    Saves and loads go as they did then, and touch no file.
    """

    def __init__(self, game: World | Game, path: str | Path) -> None:
        super().__init__(game, path)
        self.replay = Replay.read(path)
        self.tick = 0
        """How many ticks have been played and found the same."""
        self._files = iter(self.replay.files)
        self._input = input_state(game.input)
        self._camera = camera_state(world_of(game).camera)
        if game.seed != self.replay.seed:
            raise DataError(f"{path}: was recorded with seed {self.replay.seed}, not {game.seed}.")
        self.is_checked = self.replay.format >= OLDEST_CHECKED
        if not self.is_checked:
            warnings.warn(unchecked(path), stacklevel=3)

    def write(self, path: str | Path, kind: envelope.Kind, contents: bytes) -> None:
        self.read(path, kind)

    def read(self, path: str | Path, *kinds: envelope.Kind) -> bytes:
        if isinstance(self._outer, Recorder):
            return self._outer.noted(lambda: self._next_file(path))
        return self._next_file(path)

    def _next_file(self, path: str | Path) -> bytes:
        contents, fault = next(self._files, (b"", f"{path}: was not used in the recording."))
        if fault:
            raise DataError(fault)
        return contents

    def _before(self) -> None:
        if self.tick < self.replay.ticks:
            self._input = self.replay.inputs.get(self.tick, self._input)
            restore_input(self._game.input, self._input)
            # The camera is restored too, so that this window's size makes no difference.
            with error_context(f"{self._path}: camera"):
                camera = self.replay.cameras.get(self.tick, self._camera)
                restore_camera(world_of(self._game).camera, camera)
            if not self.tick:
                self._check(0)

    def _after(self) -> None:
        if self.tick < self.replay.ticks:
            self._check(self.tick + 1)
            self.tick += 1
            self._game.paused = False  # A pause ends between ticks, so its end is not recorded.
            self._camera = camera_state(world_of(self._game).camera)

    def _check(self, tick: int) -> None:
        recorded = self.replay.digests[tick * MARK : (tick + 1) * MARK]
        if self.is_checked and _mark(self._game) != recorded:
            cause = f"tick {tick} of {self.replay.ticks} is the first that differs"
            error = ReplayDiffers(
                f"{self._path}: {cause if tick else 'the start differs'} from the recording."
            )
            error.tick = tick
            raise error


def play_back(game: World | Game, path: str | Path) -> None:
    """Run a whole replay, unseen, on a game that is as it was when the recording began."""
    with Player(game, path) as player:
        game.step(player.replay.ticks)
