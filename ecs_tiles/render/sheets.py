"""Reading a Sprite's sheet and its clips. Nothing here needs a display."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from ecs_tiles.components.position import Facing
from ecs_tiles.components.sprite import Clip, Sprite
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats import aseprite
from ecs_tiles.formats.files import find
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ClipLayout, Cut, Run, Sheet, assemble
from ecs_tiles.jit.types import Slots
from ecs_tiles.render import baked_sheets
from ecs_tiles.render.pictures import measure
from ecs_tiles.render.sheet_layouts import Layout, cut_up

_NOTHING = {"down": Run((Cut(0, 0, 0, 0),))}


def read_sheet(sprite: Sprite, where: str = "Sprite") -> baked_sheets.Source:
    """Check a Sprite against its files, decoding no picture. A `DataError` begins with `where`."""
    if sprite.sheet is None:
        blank = assemble((0, 0), {"idle": _NOTHING, "walk": _NOTHING}, mirror=False)
        return baked_sheets.Source(Surface((0, 0)), blank)
    try:
        picture, size = _opened(sprite.sheet, "sheet")
        layout = Layout(**{name: getattr(sprite, name) for name in vars(Layout())})
        drawn = {name: clip for name, clip in layout.clips.items() if not _only_events(clip)}
        layout = replace(layout, clips=drawn)
        if isinstance(picture, Path) and size is None:
            picture, sheet = _exported(picture, layout, sprite.mirror)
            size = measure(picture)
        else:
            path = picture if isinstance(picture, Path) else Path("the Surface")
            sheet = cut_up(layout, path, size or (0, 0), sprite.mirror)
        sheet = _with_events(sheet, sprite.clips)
        mask, mask_size = (None, size) if sprite.mask is None else _opened(sprite.mask, "mask")
        if size and mask_size != size:
            raise DataError(f"mask: must be a picture of the sheet's size, {size[0]}x{size[1]}.")
    except DataError as error:
        raise DataError(*(f"{where}.{fault}" for fault in error.faults)) from None
    return baked_sheets.Source(picture, sheet, mask, sprite.color_key)


def no_clip(name: str, clips: Iterable[str]) -> str:
    """The cause of a fault."""
    return f'its sprite has no clip "{name}".{hint(name, clips)}'


def _only_events(clip: ClipLayout) -> bool:
    return bool(clip.events) and clip == ClipLayout(events=clip.events)


def _with_events(sheet: Sheet, clips: Mapping[str, ClipLayout]) -> Sheet:
    events = {fold(name): clip.events for name, clip in clips.items() if clip.events}
    for name, own in events.items():
        if name not in sheet.clips:
            raise DataError(f"clips.{name}: the sheet has no such clip.{hint(name, sheet.clips)}")
        count = min(len(run.cuts) for run in sheet.clips[name])
        for event, frame in own.items():
            if frame not in range(count):
                cause = f"there is no frame {frame!r}: the clip has {count}, from 0."
                raise DataError(f"clips.{name}.events.{event}: {cause}")
    return sheet._replace(events=events)


def clip_frames(sprite: Sprite) -> dict[str, dict[Facing, list[NDArray[np.uint8]]]]:
    """Every clip's frames by direction, each a `[y, x, 4]` array of RGBA."""
    source = read_sheet(sprite)
    pixels, size = source.pixels(), source.sheet.frame
    return {
        name: {
            f: [baked_sheets.whole_frame(pixels, cut, size) for cut in runs[f].cuts] for f in Facing
        }
        for name, runs in source.sheet.clips.items()
    }


def for_each_clip(
    entities: Entities, answer: Callable[[int, int], Any], slots: Slots, players: Slots
) -> NDArray[Any]:
    """`answer(slot, player)` for each Sprite and the Clip that it shows: once for each pair."""
    sheet = entities.table(Sprite).records["shared"][slots].astype(np.int64)
    pairs = sheet << 32 | entities.table(Clip).records["shared"][players]
    _, firsts, kinds = np.unique(pairs, return_index=True, return_inverse=True)
    answers = map(answer, slots[firsts].tolist(), players[firsts].tolist())
    return np.array(list(answers), np.float64)[kinds]


def _opened(picture: object, key: str) -> tuple[Path | Surface, tuple[int, int] | None]:
    """A picture and its size. The size is None for an Aseprite JSON file."""
    if isinstance(picture, Surface):
        return picture, picture.get_size()
    if not isinstance(picture, str | Path):
        raise DataError(f"{key}: must be a path or a Surface, not {picture!r}.")
    path = find(str(picture), Path(), key)
    try:
        return path, None if path.suffix.lower() == ".json" else measure(path)
    except DataError as error:
        raise DataError(f"{key}: {error}") from None


def _exported(path: Path, layout: Layout, mirror: bool) -> tuple[Path, Sheet]:
    for key, default in vars(Layout()).items():
        if getattr(layout, key) != default:
            raise DataError(f"{key}: has no meaning here, as {path.name} lays out its own frames.")
    try:
        return aseprite.read(path, measure, mirror)
    except DataError as error:
        raise DataError(f"sheet: {error}") from None
