"""The debug overlay's panels: times, zones and the key to its colours; and a unit's components."""

import dataclasses
import reprlib
from collections.abc import Mapping
from enum import Enum
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import pygame

from ecs_tiles.components import Identity, Position
from ecs_tiles.ecs.component import name_of
from ecs_tiles.tools import debug_drawing
from ecs_tiles.tools.pen import CYAN, DIM, GOLD, GREY, LINE, PADDING, WHITE, Color, Pen, panel
from ecs_tiles.world import World, engine_of

STATUS_WIDTH, INSPECTOR_WIDTH = 210, 270
MOST_SYSTEMS = 8
BAR = (44, 62, 98)
ZONE_MAP = 66, 45

Run = tuple[str, Color, int]
"""A piece of a line: its text, colour and x."""


def status(
    pen: Pen, world: World, times: dict[str, dict[str, float]], in_view: int, full: bool
) -> pygame.Surface:
    """`times` gives milliseconds by heading and system. Unless `full`, the quickest are summed."""
    most_lines = 16 + len(world.map.obstacles) + sum(map(len, times.values()))
    sheet = pygame.Surface((STATUS_WIDTH, most_lines * LINE), pygame.SRCALPHA)
    left, right, y = PADDING, STATUS_WIDTH - PADDING, PADDING
    _zone_map(sheet, world, pygame.Rect((left, y), ZONE_MAP))
    zone = world.camera.zone.name.lower().replace("_", " ")
    counts = f"{len(engine_of(world).entities.slot_of):,} entities", f"{in_view:,} nearby"
    for text, color in ((f"zone: {zone}", debug_drawing.ZONE), *((line, GREY) for line in counts)):
        pen.write(sheet, text, color, left + ZONE_MAP[0] + 8, y + 1)
        y += LINE

    longest = max((ms for systems in times.values() for ms in systems.values()), default=0.0)
    for heading, systems in times.items():
        y += 8
        pen.write(sheet, heading, GOLD, left, y)
        pen.write(sheet, f"{sum(systems.values()):.2f} ms", GOLD, right, y, right=True)
        y += LINE
        ranked = sorted(systems.items(), key=lambda item: -item[1])
        if not full and len(rest := ranked[MOST_SYSTEMS - 1 :]) > 1:
            ranked[MOST_SYSTEMS - 1 :] = [(f"{len(rest)} more (click)", sum(ms for _, ms in rest))]
        for name, ms in ranked:
            sheet.fill(BAR, (left - 2, y - 1, (right - left + 4) * ms / (longest or 1), LINE - 1))
            pen.write(sheet, name[:22], WHITE, left, y)
            pen.write(sheet, f"{ms:.2f}", GREY, right, y, right=True)
            y += LINE

    y = _key(pen, sheet, world, y + 8)
    box = panel(STATUS_WIDTH, y + PADDING - 3)
    box.blit(sheet, (0, 0))
    return box


def _zone_map(sheet: pygame.Surface, world: World, area: pygame.Rect) -> None:
    """The nine zones, with the camera's lit."""
    current = world.camera.zone.value
    xs, ys = (
        [start + size * third // 3 for third in range(4)] for start, size in (area[::2], area[1::2])
    )
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for col, (left, right) in enumerate(pairwise(xs)):
            color = debug_drawing.ZONE if 3 * row + col == current else BAR
            sheet.fill(color, (left, top, right - left - 2, bottom - top - 2))


def _key(pen: Pen, sheet: pygame.Surface, world: World, y: int) -> int:
    kinds = world.map.obstacles
    colors = debug_drawing.obstacle_colors(len(kinds))
    cells = [*zip(kinds, colors, strict=True), ("held", debug_drawing.HELD)]
    bodies = [("blocking body", debug_drawing.BLOCKING), ("other", debug_drawing.PASSING)]
    paths = [(name_of(kind), color) for kind, color in debug_drawing.PATHS.items()]
    for entries, height, border in ((cells, 10, 0), (bodies, 8, 1), (paths, 3, 0)):
        x = PADDING
        for name, color in entries:
            if x > PADDING and x + 14 + pen.width(name) > STATUS_WIDTH - PADDING:
                x, y = PADDING, y + LINE
            pygame.draw.rect(sheet, color, (x, y + 6 - height // 2, 10, height), border)
            x = pen.write(sheet, name, GREY, x + 14, y) + 10
        y += LINE
    return y


def describe(pen: Pen, world: World, entity: int) -> list[list[Run]]:
    """A unit's components as lines. Fields that have their default come last, and are dimmed."""
    identity = engine_of(world).entities.find(entity, Identity) or Identity()
    title = " ".join(dict.fromkeys(filter(None, (identity.name, identity.type, f"#{entity}"))))
    lines: list[list[Run]] = [[(title, GOLD, PADDING)]]
    indent, right = PADDING + 10, INSPECTOR_WIDTH - PADDING
    parts = engine_of(world).entities.components(entity)
    for part in sorted(parts, key=lambda part: (type(part) is not Position, type(part).__name__)):
        lines.append([(name_of(type(part)), CYAN, PADDING)])
        x = PADDING + pen.width(lines[-1][0][0]) + 10
        for usual, name, value in sorted(fields_of(part), key=lambda field: field[0]):
            gap = pen.width(name) + 4
            if x + gap + pen.width(value) > right:
                lines.append([])
                x = indent
            lines[-1].append((name, DIM if usual else GREY, x))
            for index, piece in enumerate(pen.wrap(value, right - x - gap)):
                if index:
                    lines.append([])
                lines[-1].append((piece, DIM if usual else WHITE, x + gap))
            x += gap + pen.width(value) + 10
    return lines


def fields_of(part: Any) -> list[tuple[bool, str, str]]:
    """Whether each field has its default, its name, and its value in words."""
    if dataclasses.is_dataclass(part):
        defaults = {field.name: field.default for field in dataclasses.fields(part)}
    else:
        names = [*getattr(part, "__dict__", ()), *getattr(part, "__slots__", ())]
        defaults = dict.fromkeys(names, dataclasses.MISSING)
    shown = {name: _words(getattr(part, name, None)) for name in defaults}
    return [(text == _words(defaults[name]), name, text) for name, text in shown.items()]


def _words(value: Any, depth: int = 0) -> str:
    match value:
        case bool() | None:
            return str(value).lower()
        case Enum():
            return str(value.name).lower()
        case float():
            return f"{value:.2f}".rstrip("0").rstrip(".") if abs(value) < 1e9 else f"{value:g}"
        case Path():
            return value.name
        case str():
            return repr(value[:200])
        case tuple() | list() if depth < 3:
            items = [_words(item, depth + 1) for item in value[:8]] + ["..."] * (len(value) > 8)
            return f"[{', '.join(items)}]"
        case Mapping():
            return f"{{{', '.join(map(str, islice(value, 8)))}{', ...' * (len(value) > 8)}}}"
    return reprlib.repr(value)


def inspector(pen: Pen, lines: list[list[Run]], first: int, count: int) -> pygame.Surface:
    """The title, and `count` of the other lines from `first` on."""
    shown = [lines[0], *lines[1 + first : 1 + first + count]]
    box = panel(INSPECTOR_WIDTH, len(shown) * LINE + 2 * PADDING + 1)
    for index, line in enumerate(shown):
        for text, color, x in line:
            pen.write(box, text, color, x, PADDING + index * LINE + 4 * bool(index))
    if len(shown) < len(lines):
        share = (box.get_height() - 2 * PADDING) / (len(lines) - 1)
        box.fill(DIM, (INSPECTOR_WIDTH - 6, PADDING + first * share, 3, count * share))
    return box
