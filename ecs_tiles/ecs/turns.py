"""Putting work off until between two ticks, when a game's state is consistent."""

from collections.abc import Callable

from ecs_tiles.sealed import Sealed


class Turns(Sealed):
    """A World's or a Game's `turns`."""

    between: Callable[[Callable[[], object]], None]
    """Call a function now or, during a tick, as soon as that has ended."""

    def __init__(self, ticks: "Ticks") -> None:
        self._set_parts(between=ticks.between)


class Ticks:
    """Each tick runs inside a `with` block of this."""

    def __init__(self) -> None:
        self.running = False
        self.in_game = False
        """Whether they are a scene's in a Game, which needs every tick to be in such a block."""
        self.paused = False
        """Whether `play` holds back the next one."""
        self.before: list[Callable[[], None]] = []
        """Called before every tick."""
        self.after: list[Callable[[], None]] = []
        """Called after every tick that ran to its end."""
        self._waiting: list[Callable[[], object]] = []

    def between(self, job: Callable[[], object]) -> None:
        if self.running:
            self._waiting.append(job)
        else:
            job()

    def __enter__(self) -> None:
        for call in self.before:
            call()
        self.running = True

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """After `sys.exit` or Ctrl-C the jobs are done all the same: one may be a save."""
        self.running = False
        if self._waiting or self.after:
            jobs, self._waiting = self._waiting, []
            if isinstance(error, Exception):
                if jobs:
                    note = "What was to be done as this tick ended, such as a save, was not."
                    error.add_note(note)
                return
            for call in jobs if error else (*jobs, *self.after):
                call()
