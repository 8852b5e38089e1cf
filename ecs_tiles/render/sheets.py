"""Reading a Sprite's sheet and its clips. Nothing here needs a display."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from ecs_tiles.components.position import Facing
from ecs_tiles.components.sprite import Clip, Sprite
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.errors import DataError
from ecs_tiles.formats import aseprite
from ecs_tiles.formats.sheet_data import Cut, Run, Sheet, assemble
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
        if isinstance(picture, Path) and size is None:
            picture, sheet = _exported(picture, layout, sprite.mirror)
            size = measure(picture)
        else:
            path = picture if isinstance(picture, Path) else Path("the Surface")
            sheet = cut_up(layout, path, size or (0, 0), sprite.mirror)
        mask, mask_size = (None, size) if sprite.mask is None else _opened(sprite.mask, "mask")
        if size and mask_size != size:
            raise DataError(f"mask: must be a picture of the sheet's size, {size[0]}x{size[1]}.")
        if sprite.color_key is not None and len(sprite.color_key) < 3:
            raise DataError("color_key: must be red, green and blue.")
    except DataError as error:
        raise DataError(*(f"{where}.{fault}" for fault in error.faults)) from None
    return baked_sheets.Source(picture, sheet, mask, sprite.color_key)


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


def for_each_clip(entities: Entities, answer: Callable[[int], Any]) -> tuple[Slots, NDArray[Any]]:
    """The slots that play a Clip, and `answer(slot)` for each: one call per sheet and clip."""
    slots = entities.slots(Clip, Sprite)
    sheet, name = (entities.table(kind).records["shared"][slots] for kind in (Sprite, Clip))
    pairs = sheet.astype(np.int64) << 32 | name
    _, firsts, kinds = np.unique(pairs, return_index=True, return_inverse=True)
    return slots, np.array([answer(slot) for slot in slots[firsts].tolist()], np.float64)[kinds]


def _opened(picture: object, key: str) -> tuple[Path | Surface, tuple[int, int] | None]:
    """A picture and its size. The size is None for an Aseprite JSON file."""
    if isinstance(picture, Surface):
        return picture, picture.get_size()
    if not isinstance(picture, str | Path):
        raise DataError(f"{key}: must be a path or a Surface, not {picture!r}.")
    path = Path(picture)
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
