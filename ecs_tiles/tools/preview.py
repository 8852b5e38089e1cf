"""`ecs-tiles preview`: a contact sheet of unit types, and the fields that they resolve to."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pygame
from pygame import Rect, Surface

from ecs_tiles.components import Body, GridCell, Identity, Position, Shape, Sprite
from ecs_tiles.ecs.component import name_of, needs_of
from ecs_tiles.errors import DataError, printable
from ecs_tiles.formats import limits
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.files import find
from ecs_tiles.physics.boxes import DEFAULT_SIZE
from ecs_tiles.render.sheets import clip_frames
from ecs_tiles.scenes.unit_types import UnitType, UnitTypes
from ecs_tiles.tools.declarations import as_data, as_toml, fields_of
from ecs_tiles.tools.modules import import_modules
from ecs_tiles.tools.output import check_picture_name, write_picture

PAGE, CARD, CHECKS = "#1d1f27", "#2b2e3a", ("#737a8c", "#7f8698")
TEXT, FAINT, FEET, BODY = "#f2f2f5", "#a9aebf", "#ff3d7f", "#4dffd2"
GAP = 12
WIDTH = 1600
"""Rows of frames, clips and types wrap at this many pixels."""
FRAMES_A_ROW = 13


def preview(
    units: Path, name: str | None, output: Path, modules: Sequence[str], tile_size: int
) -> None:
    check_picture_name(output)
    import_modules(modules, beside=units)
    types = UnitTypes()
    types.load([find(str(units), Path(), "preview")])
    chosen = list(types.values()) if name is None else [types.named(name, Location(units))]
    if not chosen:
        raise DataError(f"{units}: there are no unit types in it.")
    for unit in chosen:
        print(*map(printable, describe(unit, defaults=name is not None)), "", sep="\n")
    drawn = [unit for unit in chosen if (unit.parts.get(Sprite) or {}).get("sheet")]
    write_picture(output, contact_sheet(drawn or chosen, tile_size), make_folder=True)
    print(f"Wrote {output}")


def describe(unit: UnitType, defaults: bool) -> Iterator[str]:
    """A line for each field, with the type that it came from."""
    bases = f"  # extends {', '.join(unit.ancestors)}" if unit.ancestors else ""
    yield f"[{unit.name}]{bases}"
    own = {kind: fields for kind, fields in unit.parts.items() if fields is not None}
    bringers = {need: kind for kind in reversed(own) for need in needs_of(kind) if need not in own}
    lines = []
    for kind in [*own, *bringers]:
        given, title = own.get(kind, {}), name_of(kind)
        if kind in (Identity, GridCell) or (kind is Position and not given):
            continue
        shown = [f for f in fields_of(kind) if f.name in given or (defaults and not f.internal)]
        usual = f"default, with {name_of(bringers[kind])}" if kind in bringers else "default"
        for field in sorted(shown, key=lambda field: field.name not in given):
            data = as_data(given.get(field.name, field.default), unit.place.folder)
            origin = f"from {unit.origins[kind, field.name]}" if field.name in given else usual
            lines.append((f"{title}.{field.name} = {as_toml(data)}", origin))
        if not shown and kind in own:
            lines.append((f"{title} = {{}}", f"from {unit.origins[kind, '']}"))
    width = min(max((len(line) for line, _ in lines), default=0), 48)
    yield from (f"{line:{width}}  # {origin}" for line, origin in lines)


def contact_sheet(units: Sequence[UnitType], tile_size: int = 32) -> Surface:
    pygame.font.init()
    key = _flowed([_text("+ feet", FEET, 20), _text("[ ] body", BODY, 20)], PAGE)
    cards = _flowed([_card(unit, tile_size) for unit in units], PAGE)
    return _framed(_flowed([cards, key], PAGE, width=0), PAGE)


def _card(unit: UnitType, tile_size: int) -> Surface:
    """A type's name over a panel for each of its clips."""
    sprite = Sprite(**unit.parts.get(Sprite) or {})
    fields = unit.parts.get(Body)
    body = None if fields is None else Body(**fields)
    box = [side or DEFAULT_SIZE * tile_size for side in body.size] if body else None
    radius = min(box) / 2 if body and box and body.shape == Shape.ROUND else 0
    clips = clip_frames(sprite) if sprite.sheet else {"no sprite": clip_frames(sprite)["idle"]}
    height, width = next(iter(next(iter(clips.values())).values()))[0].shape[:2]
    panels = []
    for name, sides in clips.items():
        first, *others = sides.values()
        alike = all(np.array_equal(first, other) for other in others)
        rows = {"all": first} if alike else {side.name.lower(): run for side, run in sides.items()}
        lines = [
            _row(side, [_cell(frame, sprite, box, radius) for frame in run])
            for side, run in rows.items()
        ]
        panels.append(_flowed([_text(name, TEXT, 22), *lines], CARD, width=0, gap=4))
    notes = [f"frame {width} x {height}"] if sprite.sheet else []
    notes += [f"body {box[0]:g} x {box[1]:g}"] if box else []
    heading = [_text(unit.name, TEXT, 32), _text(", ".join(notes), FAINT, 20)]
    parts = [_flowed(heading, CARD, width=0, gap=2), _flowed(panels, CARD)]
    return _framed(_flowed(parts, CARD, width=0), CARD)


def _row(side: str, cells: list[Surface]) -> Surface:
    frames = _flowed(cells, CARD, FRAMES_A_ROW * (cells[0].get_width() + 2), gap=2)
    row, label = _blank(frames.get_width() + 42, frames.get_height(), CARD), _text(side, FAINT, 20)
    row.blit(label, label.get_rect(midright=(37, cells[0].get_height() // 2)))
    row.blit(frames, (42, 0))
    return row


def _cell(frame: Any, sprite: Sprite, box: list[float] | None, radius: float) -> Surface:
    """One frame as the game draws it, with its feet and its Body. Here the feet are (0, 0)."""
    height, width = (side * sprite.scale + 0.5 for side in frame.shape[:2])
    sizes = abs(sprite.offset_x), abs(sprite.offset_y), width - 1, height - 1, *(box or ())
    if max(sizes) > limits.PICTURE_SIDE:
        raise DataError("preview: a sprite's offset, its scale or a body is too large to draw.")
    width, height = int(width), int(height)
    upright = Rect(-(width // 2) - sprite.offset_x, -height - sprite.offset_y, width, height)
    look = _with_effects(frame, sprite, upright.size) if width * height else Surface((0, 0))
    picture = look.get_rect(center=upright.center)
    body = Rect(-box[0] / 2, -box[1] / 2, *box) if box else Rect(0, 0, 0, 0)
    bounds = Rect(-4, -4, 8, 8).unionall([picture, body]).inflate(4, 4)
    zoom = 2 if max(bounds.size) <= 100 else 1
    cell = _blank(bounds.width * zoom, bounds.height * zoom, CHECKS[0])
    across, down = np.indices(cell.get_size()) // 8
    pygame.surfarray.pixels3d(cell)[(across + down) % 2 == 1] = pygame.Color(CHECKS[1])[:3]

    def placed(rect: Rect) -> Rect:
        return Rect([zoom * number for number in rect.move(-bounds.x, -bounds.y)])

    cell.blit(pygame.transform.scale(look, placed(picture).size), placed(picture))
    if box:
        pygame.draw.rect(cell, BODY, placed(body), 1, int(radius * zoom))
    x, y = placed(Rect(0, 0, 0, 0)).topleft
    cell.fill(FEET, (x - 5, y - 1, 10, 2))
    cell.fill(FEET, (x - 1, y - 5, 2, 10))
    return cell


def _with_effects(frame: Any, sprite: Sprite, size: tuple[int, int]) -> Surface:
    shaded = frame * [*np.divide(sprite.tint, 255), sprite.opacity]
    shaded[..., :3] += (255 - shaded[..., :3]) * sprite.flash
    pixels = shaded.round().astype(np.uint8).tobytes()
    plain = pygame.image.frombytes(pixels, frame.shape[1::-1], "RGBA")
    return pygame.transform.rotate(pygame.transform.scale(plain, size), -sprite.angle % 360)


def _text(text: str, color: str, size: int) -> Surface:
    return pygame.font.Font(None, size).render(printable(text[:80]) or " ", True, color)


def _flowed(parts: list[Surface], color: str, width: int = WIDTH, gap: int = GAP) -> Surface:
    """The parts from left to right, in rows of up to `width`. With 0, one under another."""
    places: list[Rect] = []
    x = y = bottom = 0
    for part in parts:
        if x and x + part.get_width() > width:
            x, y = 0, bottom + gap
        places.append(part.get_rect(topleft=(x, y)))
        x, bottom = places[-1].right + gap, max(bottom, places[-1].bottom)
    page = _blank(max(place.right for place in places), bottom, color)
    page.blits(list(zip(parts, places, strict=True)))
    return page


def _framed(part: Surface, color: str) -> Surface:
    page = _blank(part.get_width() + 2 * GAP, part.get_height() + 2 * GAP, color)
    page.blit(part, (GAP, GAP))
    return page


def _blank(width: int, height: int, color: str) -> Surface:
    if not limits.picture_fits(width, height):
        raise DataError(f"preview: {width}x{height} pixels is too large. Name one type to draw.")
    page = Surface((width, height), depth=24)
    page.fill(color)
    return page
