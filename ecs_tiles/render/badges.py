"""Badges: making the commands for the Labels and Bars in view."""

from typing import NamedTuple

import numpy as np

from ecs_tiles.components import Bar, Label
from ecs_tiles.ecs.access import Access, Has, Read
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Floats, Int32s, Int32s2D, Slots
from ecs_tiles.physics.families import Kin
from ecs_tiles.render.badge_pictures import BadgePictures
from ecs_tiles.render.draw_commands import DRAW_COMMAND, DrawCommands
from ecs_tiles.render.gauges import Gauges
from ecs_tiles.render.playback import Actors
from ecs_tiles.render.sprite_commands import (
    Art,
    Places,
    View,
    appearance_of,
    as_byte,
    as_rgb,
    feet_in_view,
    first_run,
    model_of,
    scaled,
)

BADGES = "badges"
"""The feature that this kernel is for."""


class BadgeTables(NamedTuple):
    has_bar: Has[Bar]
    bar: Read[Bar]
    label: Read[Label]


class Layouts(NamedTuple):
    bars: Int32s
    labels: Int32s
    """By `shared`, where each starts in `parts`."""
    parts: Int32s2D
    readings: Floats
    """By slot, what a Bar measures; or NaN."""


class Badges:
    def __init__(self, entities: Entities, pictures: BadgePictures) -> None:
        self._entities, self._pictures, self._generation = entities, pictures, pictures.generation
        self._bars, self._labels = entities.table(Bar), entities.table(Label)
        self._tables = Access(entities, BadgeTables)
        self._bar_layouts = Derived(self._bars.shared, pictures.bar, np.int32)
        self._label_layouts = Derived(self._labels.shared, pictures.label, np.int32)
        self._commands, self._gauges = np.zeros(256, DRAW_COMMAND), Gauges(entities)

    def any(self) -> bool:
        return bool(self._bars.size or self._labels.size)

    def commands(
        self, view: View, places: Places, units: Actors, art: Art, kin: Kin
    ) -> DrawCommands:
        """Bars are on layer 0, and Labels on 1."""
        self._pictures.tidy(self._lay_out)
        layouts = Layouts(*self._lay_out(), self._pictures.parts(), self._gauges.read())
        slots = self._entities.slots(Bar), self._entities.slots(Label)
        given = view, places, units, art, kin, self._tables(), layouts, *slots
        while (count := list_badges(*given, self._commands)) > len(self._commands):
            self._commands = np.zeros(2 * count, DRAW_COMMAND)
        return self._commands[:count]

    def _lay_out(self) -> tuple[Int32s, Int32s]:
        if self._generation != self._pictures.generation:
            self._generation = self._pictures.generation
            self._bar_layouts.forget()
            self._label_layouts.forget()
        return self._bar_layouts.array(), self._label_layouts.array()


@kernel_for(BADGES)
def list_badges(
    view: View,
    places: Places,
    units: Actors,
    art: Art,
    kin: Kin,
    tables: BadgeTables,
    layouts: Layouts,
    bars: Slots,
    labels: Slots,
    commands: DrawCommands,
) -> int:
    """Gives how many commands there are, even if there is no room for them all."""
    count, parts = 0, layouts.parts
    for index in range(len(bars) + len(labels)):
        is_bar = index < len(bars)
        slot = i64(bars[index] if is_bar else labels[index - len(bars)])
        bar, label, reading = tables.bar[slot], tables.label[slot], layouts.readings[slot]
        has_bar = tables.has_bar[slot] and reading == reading
        if is_bar:
            head, lift, opacity = layouts.bars[bar.shared], bar.offset_y, 255 * has_bar
            first = last = head + 1 + _level(reading, bar.full, parts[head, 0] - 1)
            color = as_rgb(bar.color)
        else:
            head, lift = layouts.labels[label.shared], label.offset_y
            opacity = as_byte(label.opacity)
            first, last, color = head + 1, head + parts[head, 0], as_rgb(label.color)
            lift += bar.offset_y + parts[layouts.bars[bar.shared], 2] if has_bar else 0.0
        x, y, shows = _top_of(view, places, units, art, kin, slot, lift)
        half_width, height = parts[head, 1], parts[head, 2]
        in_view = -half_width < x < view.width + half_width and 0 < y < view.height + height
        for part in range(first, last + 1 if shows and in_view and opacity else 0):
            if count < len(commands):
                command = commands[count]
                command["frame"] = parts[part, 0]
                command["tint"], command["opacity"] = color, opacity
                command["left"], command["top"] = x + parts[part, 1], y + parts[part, 2]
                command["layer"], command["y"] = not is_bar, y
            count += 1
    return count


@inline
def _level(reading: float, full: float, width: int) -> int:
    """A gauge is empty only at nothing, and full only at `full`."""
    if not 0 < reading < full:
        return width * (reading > 0)
    return i64(fmax(fmin(reading / full * width + 0.5, width - 1.0), 1.0))


@inline
def _top_of(
    view: View, places: Places, units: Actors, art: Art, kin: Kin, slot: int, lift: float
) -> tuple[int, int, bool]:
    """The point `lift` above the middle of a unit's picture's top edge, and whether that shows."""
    own, first, shows = kin[slot], first_run(units, art, slot), True
    root, dx, dy = (i64(own.root), own.x, own.y) if own.root else (slot, 0.0, 0.0)
    if first >= 0:
        look = appearance_of(units, slot, model_of(units, art, own, slot))
        dx, shows = dx + look.x, look.opacity > 0
        dy += look.y - scaled(art.runs[first]["height"], look.scale)
    x, y, _ = feet_in_view(view, places, root, dx, dy - np.floor(lift))
    return x, y, shows
