"""RenderSystem: draws the map and the units in view. It changes nothing in the game."""

import math
from collections.abc import Hashable
from functools import partial
from typing import Any, Literal, NamedTuple

import esper
import numpy as np
import pygame
from numpy.typing import NDArray

from ecs_tiles.art.atlas import Atlas
from ecs_tiles.art.canvas import Easel
from ecs_tiles.art.compositor import STAMP, Compositor
from ecs_tiles.art.depth import Order, back_to_front
from ecs_tiles.art.painter import MapPainter
from ecs_tiles.art.sheets import BakedSheets, frame_at
from ecs_tiles.art.spans import Pixels
from ecs_tiles.components import Clip, Direction, Facing, Position, Sprite, Velocity
from ecs_tiles.components.sheets import for_each_clip, read_sheet
from ecs_tiles.core.clock import Clock
from ecs_tiles.core.entities import Entities
from ecs_tiles.core.halves import in_halves
from ecs_tiles.core.packing import record
from ecs_tiles.core.table import Flags, Records, Rows
from ecs_tiles.kernel import kernel, step
from ecs_tiles.model.names import fold
from ecs_tiles.motion.units import TRAIL
from ecs_tiles.space.camera import Camera
from ecs_tiles.space.tilemap import TileMap

DOWN, FACINGS = int(Facing.DOWN), len(Facing)
IDLE, WALK = 0, 1
UNUSED, WANTED = -1, -2
STAMP_WORK = 16
"""Painting a stamp takes about as long as moving this many units."""
FAR = 2.0**30
"""Pixels. What lies further off than this is not drawn."""


class View(NamedTuple):
    """What a frame shows, in world pixels, and when."""

    left: int
    top: int
    width: int
    height: int
    feet_x: int
    feet_y: int
    reach: float
    """No picture extends further than this from its unit's Position."""
    alpha: float
    time: float


class Figures(NamedTuple):
    """The units' arrays, by storage row."""

    ids: Rows
    has_sprite: Flags
    has_position: Flags
    has_velocity: Flags
    has_direction: Flags
    has_clip: Flags
    sprite: Records
    position: Records
    velocity: Records
    direction: Records
    clip: Records
    trail: Records
    playing: Order
    """For a unit with a Clip, the number of that clip in its sheet, or -1."""


class RenderSystem(esper.Processor):
    order: Literal["row", "array"] = "row"
    """Back to front by (layer, floor(y), entity id), or in order of creation."""

    def __init__(self, entities: Entities, tiles: TileMap, camera: Camera, clock: Clock) -> None:
        self._entities, self._tiles, self._camera, self._clock = entities, tiles, camera, clock
        self._tables = [entities.table(k) for k in (Sprite, Position, Velocity, Direction, Clip)]
        self._sprites = entities.table(Sprite)
        self._trails = entities.scratch("trail", TRAIL)
        # Row 0 is no entity's. Restoring a state wipes it, which calls for a new survey.
        self._surveyed = entities.scratch("cache of surveys", record(("valid", np.bool_)))
        atlas = Atlas()
        self.painter = MapPainter(tiles.data, atlas)
        self._compositors = Compositor(atlas), Compositor(atlas)
        self._sheets, self._easel = BakedSheets(atlas), Easel()
        self._preloaded: set[Hashable] = set()
        self._first_runs = np.zeros(0, np.int32)
        self._shared_version = self._table_version = -1
        self._reach = 0.0
        self._stamps = np.zeros(0, STAMP)
        self._owners = self._space = self._playing = np.zeros(0, np.int32)

    def process(self, surface: pygame.Surface, alpha: float = 1.0) -> None:
        camera = self._camera
        if surface.get_size() != camera.view:
            sizes = f"The Surface is {surface.get_size()}, but camera.view is {camera.view}"
            raise ValueError(f"{sizes}. Make them the same.")
        view = self._view(max(float(alpha), 0.0) if alpha < 1 else 1.0)
        self._easel.paint(surface, camera.size, camera.zoom, partial(self._draw, view))

    def unit_at(self, screen_x: float, screen_y: float) -> int | None:
        """The front-most unit that has a visible pixel at a point of the screen, or None."""
        camera = self._camera
        if not (0 <= screen_x < camera.view[0] and 0 <= screen_y < camera.view[1]):
            return None
        view = self._view(1.0)
        x, y = view.left + int(screen_x / camera.zoom), view.top + int(screen_y / camera.zoom)
        stamps, order = self._line_up(
            view._replace(left=x, top=y, width=1, height=1), self._stamps[:0]
        )
        for index in reversed(order.tolist()):
            frame, left, top = stamps[index].item()[:3]
            if self._sheets.atlas.shows(frame, -left, -top):
                return int(self._entities.ids[self._owners[index]])
        return None

    def preload(self, *sprites: Sprite) -> None:
        """Decode and keep these Sprites' sheets now, so that no first spawn stalls a frame."""
        for sprite in sprites:
            key = tuple(getattr(sprite, name) for name in self._sprites.shared.names)
            if key not in self._sheets.baked:
                self._sheets.add(key, read_sheet(sprite))
            self._preloaded.add(key)

    def reload(self) -> None:
        """Read every sheet again when it is next drawn: for a file or Surface that has changed."""
        self._sheets.keep(())
        self._shared_version = -1

    def _view(self, alpha: float) -> View:
        self._entities.sync()
        self._survey()
        width, height = self._tiles.data.tile_size
        area = *self._camera.corner(alpha), *self._camera.size, width // 2, height // 2
        left, top, across, down, feet_x, feet_y = map(int, area)
        reach, time = self._reach + max(width, height), float(self._clock.time)
        return View(left, top, across, down, feet_x, feet_y, reach, alpha, time)

    def _draw(self, view: View, canvas: Pixels) -> None:
        time_ms = round(view.time * 1000)
        self.painter.below(canvas, view.left, view.top, time_ms)
        scenery = self.painter.scenery(*view[:4], time_ms)
        stamps, order = self._line_up(view, scenery)
        work = len(stamps) * STAMP_WORK

        def paint_band(start: int, stop: int) -> None:
            top, bottom = view.height * start // work, view.height * stop // work
            self._compositors[start > 0].paint(canvas[top:bottom], stamps, order, top)

        if work:
            in_halves(paint_band, work)
        self.painter.above(canvas, view.left, view.top, time_ms)

    def _survey(self) -> None:
        """After any change to Sprites, bake new sheets and find how far pictures reach."""
        sprites, sheets, entities = self._sprites, self._sheets, self._entities
        shared, valid = sprites.shared, self._surveyed.records["valid"]
        if self._shared_version != shared.version:
            sheets.keep({*shared.values, *self._preloaded})
            self._first_runs = np.full(len(shared.values), UNUSED, np.int32)
            self._shared_version, valid[0] = shared.version, False
        changed = sprites.written or entities.pins or self._table_version != sprites.version
        if valid[0] and not changed:
            return
        valid[0] = False
        offset = survey(sprites.has[: entities.end], sprites.records, self._first_runs)
        wanted = np.flatnonzero(self._first_runs == WANTED)
        self._first_runs[wanted] = UNUSED
        for index in wanted.tolist():
            if (key := shared.values[index]) not in sheets.baked:
                sprite = Sprite(**dict(zip(shared.names, key or (), strict=True)))
                sheets.add(key, read_sheet(sprite))
            self._first_runs[index] = sheets.baked[key].first_run
        largest = max(sheets.runs[side].max(initial=0) for side in ("width", "height"))
        self._reach = float(offset + largest + 2)
        self._table_version, sprites.written, valid[0] = sprites.version, False, True

    def _line_up(self, view: View, scenery: Records) -> tuple[Records, Order]:
        """The scenery's stamps and those of the units in view, and the order to paint them in."""
        if self.order not in ("row", "array"):
            raise ValueError(f'RenderSystem.order is "row" or "array", not {self.order!r}.')
        entities, sheets, first = self._entities, self._sheets, len(scenery)
        if len(self._stamps) < first + entities.end:
            room = 2 * (first + entities.end)
            self._stamps, self._space = np.zeros(room, STAMP), np.zeros(2 * room, np.int32)
            self._owners, self._playing = np.zeros(room, np.int32), np.zeros(room, np.int32)
        if first:  # Records are copied much faster as bytes.
            self._stamps[:first].view(np.uint8)[:] = scenery.view(np.uint8)
        if entities.table(Clip).size:
            rows, numbers = for_each_clip(entities, self._clip_number)
            self._playing[rows] = numbers
        flags, records = [t.has for t in self._tables], [t.records for t in self._tables]
        arrays = entities.ids[: entities.end], *flags, *records, self._trails.records, self._playing
        art = self._first_runs, sheets.runs, sheets.cels
        count = stamp_units(tuple(view), arrays, *art, self._stamps[first:], self._owners)
        stamps = self._stamps[: first + count]
        if self.order == "row":
            return stamps, back_to_front(stamps, self._space)
        units = np.arange(first, first + count, dtype=np.int32)
        return stamps, np.concatenate([back_to_front(stamps[:first], self._space), units])

    def _clip_number(self, row: int) -> int:
        names = list(self._sheets.baked[self._sprites.shared[row]].sheet.clips)
        name = fold(self._entities.table(Clip).handles[row].name)
        return names.index(name) if name in names else -1


@kernel
def survey(has: Flags, sprites: Records, first_runs: Order) -> float:
    """Mark the sheets that are newly in use as `WANTED`, and give the largest offset."""
    largest = 0.0
    for row in range(len(has)):
        if has[row]:
            sprite = sprites[row]
            if 0 <= sprite.shared < len(first_runs) and first_runs[sprite.shared] == UNUSED:
                first_runs[sprite.shared] = WANTED
            offset = abs(sprite.offset_x) + abs(sprite.offset_y)
            if offset > largest:
                largest = offset
    return largest


@kernel
def stamp_units(
    frame: Any,
    arrays: Any,
    first_runs: Order,
    runs: Records,
    cels: Records,
    stamps: NDArray[Any],
    owners: Order,
) -> int:
    """Make a stamp for each unit whose picture touches the view, by ascending id. Count them."""
    view, units = View(*frame), Figures(*arrays)  # numba takes plain tuples much faster.
    count = 0
    for index in range(list_nearby(view, units, owners)):
        row = owners[index]
        sprite = units.sprite[row]
        shown = units.has_sprite[row] and units.has_position[row] and sprite.visible
        if shown and 0 <= sprite.shared < len(first_runs) and first_runs[sprite.shared] >= 0:
            chosen = units.has_clip[row] and units.playing[row] >= 0
            run = runs[first_runs[sprite.shared] + run_number(units, row, chosen)]
            if place(view, units, row, run, stamps[count]):
                stamps[count]["frame"] = pick_frame(view, units, row, chosen, run, cels)
                owners[count] = row
                count += 1
    return count


@step
def list_nearby(view: View, units: Figures, rows: Order) -> int:
    """A first cull, by position alone, since reading memory is what takes the time."""
    middle_x, middle_y = view.left + view.width / 2, view.top + view.height / 2
    reach_x, reach_y = view.width / 2 + view.reach, view.height / 2 + view.reach
    count = 0
    for row in range(np.uint64(len(units.ids))):
        x, y = drawn_position(units, row, view.alpha)
        if (abs(x - middle_x) <= reach_x) & (abs(y - middle_y) <= reach_y):
            rows[np.uint64(count)] = row
            count += 1
    return count


@step
def drawn_position(units: Figures, row: Any, alpha: float) -> tuple[float, float]:
    position = units.position[row]
    x, y = position.x, position.y
    if alpha < 1:
        trail = units.trail[row]
        if (trail.x == x) & (trail.y == y):  # Otherwise it has been teleported since its step.
            x = trail.from_x + (x - trail.from_x) * alpha
            y = trail.from_y + (y - trail.from_y) * alpha
    return x, y


@step
def run_number(units: Figures, row: Any, chosen: bool) -> int:
    velocity = units.velocity[row]
    walking = units.has_velocity[row] and (velocity.x != 0 or velocity.y != 0)
    clip = units.playing[row] if chosen else WALK if walking else IDLE
    facing = units.direction[row].facing % FACINGS if units.has_direction[row] else DOWN
    return int(np.int64(clip) * FACINGS + facing)


@step
def place(view: View, units: Figures, row: Any, run: Any, stamp: Any) -> bool:
    """Put the frame's bottom centre on the feet. False if nothing of it would show."""
    sprite = units.sprite[row]
    x, y = drawn_position(units, row, view.alpha)
    if not abs(x) + abs(y) + abs(sprite.offset_x) + abs(sprite.offset_y) < FAR:
        return False
    left = math.floor(x) + view.feet_x - run["width"] // 2 - math.floor(sprite.offset_x) - view.left
    top = math.floor(y) + view.feet_y - run["height"] - math.floor(sprite.offset_y) - view.top
    in_view = -run["width"] < left < view.width and -run["height"] < top < view.height
    if not (in_view and sprite.opacity > 0):
        return False
    stamp["left"], stamp["top"], stamp["y"] = left, top, math.floor(y)
    stamp["layer"] = min(max(sprite.layer, -(2**31)), 2**31 - 1)
    tint = sprite.tint
    stamp["tint"] = np.int64(tint[0]) << 16 | np.int64(tint[1]) << 8 | np.int64(tint[2])
    stamp["opacity"] = int(min(sprite.opacity, 1.0) * 255 + 0.5)
    return bool(stamp["opacity"])


@step
def pick_frame(view: View, units: Figures, row: Any, chosen: bool, run: Any, cels: Records) -> int:
    # Steps of the golden ratio spread any run of ids evenly, so a crowd doesn't march in step.
    seconds, head_start, loop = view.time, (units.ids[row] * 40503 & 0xFFFF) / 0x10000, True
    if chosen:
        seconds, head_start, loop = units.clip[row].elapsed, 0.0, units.clip[row].loop
    return frame_at(run, cels, seconds, units.sprite[row].fps, head_start, loop)
