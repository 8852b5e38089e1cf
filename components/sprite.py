"""How a unit looks."""

from collections.abc import Mapping
from dataclasses import field

from pygame import Surface

from ecs_tiles.colors import Color
from ecs_tiles.components.position import Direction, Position
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import File, Internal, Named, NonNegative, Share, Shared
from ecs_tiles.formats.sheet_data import ClipLayout

_NO_CLIPS: Named[ClipLayout] = Named()


@component(packed=True, needs=[Position, Direction])
class Sprite:
    """A picture whose bottom centre is drawn on the unit's feet."""

    sheet: Shared[File | Surface | None] = None
    """A picture, or the JSON file of an Aseprite export. Without one, nothing is drawn."""
    frame: Shared[tuple[int, int] | None] = None
    """The width and height of one frame, in pixels. By default the whole picture is one."""
    mask: Shared[File | Surface | None] = None
    """A picture of the same size that is white where the sheet is opaque."""
    color_key: Shared[Color | None] = None
    """The colour that stands for transparent."""
    layer: int = 0
    """Higher layers are drawn over lower ones. The map's sorted scenery is on 0."""
    offset_x: float = 0.0
    """Moves the picture alone to the left, in pixels."""
    offset_y: float = 0.0
    """Moves the picture alone up, in pixels."""
    tint: Color = (255, 255, 255)
    """What its colours are multiplied by. White changes nothing."""
    opacity: Share = 1.0
    """From 0, unseen, to 1."""
    visible: bool = True
    """Whether it is drawn."""
    fps: NonNegative = 8.0
    """Frames a second, for walking and any other clip without durations of its own."""
    preset: Shared[str] = ""
    """A well-known layout: "rpgmaker" or "lpc"."""
    character: Shared[int] = 0
    """Which of an RPG Maker sheet's characters, from 0 to 7."""
    directions: Shared[tuple[str, ...]] = ()
    """What each row faces. By default up, right, down, left; a single row serves all four."""
    by_column: Shared[bool] = False
    """Whether columns are the directions, and rows the frames."""
    origin: Shared[tuple[int, int]] = (0, 0)
    """The top-left corner of the first frame, in pixels."""
    spacing: Shared[tuple[int, int]] = (0, 0)
    """The gap between frames, across and down, in pixels."""
    mirror: Shared[bool] = True
    """Whether, with only left or right drawn, the other side is its mirror image."""
    clips: Shared[Mapping[str, ClipLayout]] = _NO_CLIPS
    """Animations by name. "idle" and "walk" play by themselves, and a `Clip` plays any."""
    angle: float = 0.0
    """Turns the picture clockwise about the frame's centre, in degrees."""
    aims: bool = False
    """Whether a picture that is drawn pointing right also turns along the unit's Velocity."""
    scale: NonNegative = 1.0
    """Enlarges the picture about the feet."""
    flash: Share = 0.0
    """From 0, its own colours, to 1, all white."""


@component(packed=True)
class Clip:
    """Plays one of the Sprite's clips in place of idle and walk. It is removed when it ends."""

    name: Shared[str] = ""
    """The clip's name in the sheet."""
    loop: bool = False
    """Whether it plays over and over, until you remove it."""
    elapsed: NonNegative = 0.0
    """The seconds that it has played. It counts up."""
    laps: Internal[float] = field(default=-1.0, compare=False, repr=False)
    """How far its events have been emitted, in lengths of the clip; or -1."""
