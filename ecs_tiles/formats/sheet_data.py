"""A sprite sheet as plain data, the same whether it came from a grid, a preset or Aseprite."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ecs_tiles.formats.fields import Named

SIDES = ("up", "right", "down", "left")
"""The directions, in the order of `Facing`."""

ANY_SIDE = "any"
"""Stands for the directions that have no run of their own."""

MAX_FRAMES = 16_384
"""The frames of one sheet, counted over all its clips and directions."""

ROUNDING = 1e-6
"""Seconds added to a clip's time, so that a sum of ticks never falls just short of a frame."""

MAX_SECONDS = 86_400
"""How long one frame may last."""

_NO_EVENTS: Named[int] = Named()


@dataclass(frozen=True)
class ClipLayout:
    """Where one clip lies in a sheet's grid. With `by_column`, swap rows and columns."""

    frames: tuple[int, ...] = ()
    """The columns to show, in turn. Leave it out to add `events` to a clip that the sheet has."""
    row: int = 0
    """The row of its first direction."""
    durations: tuple[float, ...] = ()
    """Seconds for each frame, or one number for them all. Without any, it plays at `fps`."""
    directions: tuple[str, ...] = ()
    """What its rows face, if that differs from the rest of the sheet."""
    events: Mapping[str, int] = _NO_EVENTS
    """For each name, the frame of the clip that emits a `ClipEvent` as it begins, from 0."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "events", Named(self.events))


class Cut(NamedTuple):
    """One frame: a rectangle of the picture, and where in the frame it goes."""

    x: int
    y: int
    width: int
    height: int
    left: int = 0
    top: int = 0
    mirrored: bool = False
    layers: tuple[tuple["Cut", str], ...] = ()
    """If it has any, its pixels are these cuts, each painted over the last in a blend mode."""


class Run(NamedTuple):
    """One clip in one direction."""

    cuts: tuple[Cut, ...]
    durations: tuple[float, ...] = ()
    """Seconds for each cut. Without any, it plays at the sprite's `fps`."""


class Sheet(NamedTuple):
    frame: tuple[int, int]
    """The width and height of every frame."""
    clips: dict[str, tuple[Run, ...]]
    """By folded name, a run for each of `SIDES`. The first two are always idle and walk."""
    events: Mapping[str, Mapping[str, int]] = Named()
    """For the clips that have any, the frame of each."""


def assemble(frame: tuple[int, int], drawn: Mapping[str, Mapping[str, Run]], mirror: bool) -> Sheet:
    """A sheet from the runs that were drawn, by clip and side. They include idle and walk."""

    def facing(runs: Mapping[str, Run], side: str) -> Run:
        other = {"left": "right", "right": "left"}.get(side, "")
        if side in runs:
            return runs[side]
        if other in runs:
            return _mirrored(runs[other], frame[0]) if mirror else runs[other]
        return runs.get(ANY_SIDE) or runs.get("down") or next(iter(runs.values()))

    names = dict.fromkeys(["idle", "walk", *drawn])
    return Sheet(frame, {name: tuple(facing(drawn[name], s) for s in SIDES) for name in names})


def _mirrored(run: Run, width: int) -> Run:
    cuts = (cut._replace(left=width - cut.left - cut.width, mirrored=True) for cut in run.cuts)
    return Run(tuple(cuts), run.durations)
