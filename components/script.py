"""Cutscenes, timers and tweens."""

from dataclasses import dataclass, field
from typing import Any

from ecs_tiles.components.script_steps import STEPS, Ease, Steps, parts_of
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Entity, Internal, Shared


@dataclass(frozen=True)
class Tweening:
    """A Tween that is under way."""

    field: str
    unit: Entity
    """0 for the script's own."""
    start: tuple[float, ...]
    end: tuple[float, ...]
    seconds: float
    ease: Ease


def _working(default: Any) -> Any:
    return field(default=default, compare=False, repr=False)


@component(packed=True)
class Script:
    """Carries out steps, one after another. It is removed at its end."""

    steps: Shared[Steps] = ()
    """What it does."""
    loop: bool = False
    """Whether it begins again at its end."""
    step: Internal[int] = 0
    """The index of the step that it is at."""
    elapsed: Internal[float] = 0.0
    """The seconds since that step began."""
    begun: Internal[bool] = _working(False)
    """Whether that step has been started."""
    length: Internal[float] = _working(0.0)
    """The seconds that the step lasts, as far as is known."""
    wake: Internal[float] = _working(0.0)
    """Until `elapsed` reaches this, the script is left alone."""
    walking: Internal[bool] = _working(False)
    """Whether the step is waiting for walks to end."""
    holding: Internal[bool] = _working(False)
    """Whether it has held any unit."""
    running: Internal[Shared[Steps | None]] = _working(None)
    """The steps that `step` is an index into: `steps`, until they are replaced. None at first."""
    finished: Internal[Shared[tuple[int, ...]]] = _working(())
    """Which of the step's parts are over, of those that last an unknown time."""
    tweens: Internal[Shared[tuple[Tweening, ...]]] = _working(())
    """The step's tweens that are under way."""
    strangers: Internal[Shared[tuple[str, ...]]] = _working(())
    """The names in its steps that no unit is known to have had, and that may be misspelled."""

    @property
    def current(self) -> list[Any]:
        """The steps that are under way: one, several of a Together, or none before it begins."""
        if not (self.begun and self.running):
            return []
        parts = parts_of(self.running[self.step])
        return [part for number, part in enumerate(parts) if number not in self.finished]

    def __post_init__(self) -> None:
        if not (isinstance(self.steps, tuple) and all(each in STEPS for each in self.steps)):
            raise TypeError(
                f"A Script takes a list of steps from ecs_tiles.steps, not {self.steps!r:.80}."
            )


@component(packed=True)
class Claimed:
    """A script is walking or holding this unit, so it ignores the keys and its behaviours."""

    walked_by: Internal[Entity] = 0
    """The entity whose script is walking it, or 0."""
    held_by: Internal[Entity] = 0
    """The entity whose script is holding it, or 0."""
    has_refused: Internal[bool] = False
    """Whether `world.send` has given it an order, whose `SendFailed` is yet to be emitted."""
    refused: Internal[tuple[int, int]] = (0, 0)
    """The cell of that order."""
