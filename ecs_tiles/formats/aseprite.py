"""Reads the JSON that Aseprite exports beside a sprite sheet."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.aseprite_clips import clips_of
from ecs_tiles.formats.aseprite_timeline import Cel, Frame, Tag, timeline
from ecs_tiles.formats.files import find, read_bytes
from ecs_tiles.formats.map_data import Measure
from ecs_tiles.formats.sheet_data import MAX_FRAMES, MAX_SECONDS, Cut, Run, Sheet, assemble

T = TypeVar("T")
_Pixels = Annotated[int, msgspec.Meta(ge=0, le=limits.PICTURE_SIDE)]
_Shift = Annotated[int, msgspec.Meta(ge=-limits.PICTURE_SIDE, le=limits.PICTURE_SIDE)]

DURATION = 100
"""Aseprite's default for a frame, in milliseconds."""

BLEND_MODES = {
    **{mode: mode for mode in ("normal", "multiply", "screen", "overlay", "darken", "lighten")},
    **{mode: mode for mode in ("difference", "exclusion")},
    **{mode: mode.replace("_", "-") for mode in ("color_dodge", "color_burn")},
    **{mode: mode.replace("_", "-") for mode in ("hard_light", "soft_light")},
    "addition": "add",
}
"""Those that can be drawn, by Aseprite's names for them."""


class _Box(msgspec.Struct):
    w: _Pixels
    h: _Pixels
    x: _Shift = 0
    y: _Shift = 0


class _Entry(msgspec.Struct, rename="camel"):
    frame: _Box
    filename: str = ""
    duration: Annotated[int, msgspec.Meta(ge=1, le=MAX_SECONDS * 1000)] = DURATION
    rotated: bool = False
    sprite_source_size: _Box | None = None
    source_size: _Box | None = None

    @property
    def canvas(self) -> _Box:
        return self.source_size or self.frame

    @property
    def place(self) -> _Box:
        """Where on the canvas its pixels were before trimming."""
        return self.sprite_source_size or _Box(self.frame.w, self.frame.h)


class _CelSettings(msgspec.Struct, rename="camel"):
    frame: int = 0
    z_index: int = 0


class _Layer(msgspec.Struct, rename="camel"):
    name: str = ""
    blend_mode: str = "normal"
    cels: list[_CelSettings] = []


class _Meta(msgspec.Struct, rename="camel"):
    image: str = ""
    size: Any = None
    version: Any = ""
    frame_tags: list[Tag] = []
    layers: list[_Layer] = []


class _Table(dict[str, Any]):
    """A JSON object that keeps all its pairs: two frames can have the same name."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read(path: Path, measure: Measure, mirror: bool = True) -> tuple[Path, Sheet]:
    """The picture that an export names, and its frames. `measure` gives a picture's size."""
    document = _document(path)
    meta = _convert(document["meta"], _Meta, f"{path}: meta")
    picture = _picture(meta, path, measure)
    entries = _entries(document["frames"], measure(picture), f"{path}: frames")
    size = max(entry.canvas.w for entry in entries), max(entry.canvas.h for entry in entries)
    if not limits.picture_fits(*size):
        raise DataError(f"{path}: frames: each may have {limits.PICTURE_PIXELS:,} pixels at most.")
    where = f"{path}: meta.frameTags"
    lengths = (max(tag.last - tag.first + 1, 1) * max(tag.repeat, 1) for tag in meta.frame_tags)
    if sum(lengths) > MAX_FRAMES:
        raise DataError(f"{where}: together they pass the limit of {MAX_FRAMES:,} frames.")
    names, layers = [entry.filename for entry in entries], _Layers(meta.layers, path)
    clips = clips_of(*timeline(names, meta.frame_tags, layers.order, str(meta.version), where))

    @cache
    def cut(frame: Frame) -> Cut:
        cuts = [(_cut(entries[cel.entry], size), cel) for cel in layers.stacked(frame)]
        if len(cuts) <= 1:
            return cuts[0][0] if cuts else Cut(0, 0, 0, 0)
        return Cut(0, 0, *size, layers=tuple((part, layers.blend(cel)) for part, cel in cuts))

    def run(frames: list[Frame]) -> Run:
        durations = (entries[frame[0].entry].duration if frame else DURATION for frame in frames)
        return Run(tuple(map(cut, frames)), tuple(duration / 1000 for duration in durations))

    drawn = {name: {side: run(own[side]) for side in own} for name, own in clips.items()}
    return picture, assemble(size, drawn, mirror)


def _document(path: Path) -> dict[str, Any]:
    content = read_bytes(path)
    try:  # Aseprite doesn't escape the line breaks in user data.
        document = json.loads(content, strict=False, object_pairs_hook=_Table)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path}: not valid JSON: {error}.") from None
    if not isinstance(document, dict) or not {"frames", "meta"} <= document.keys():
        raise DataError(f'{path}: not an Aseprite export, which has "frames" and "meta".')
    return document


def _convert(value: object, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, _, key = str(error).partition(" - at `$")
        raise DataError(f"{where}{key.rstrip('`')}: {cause[:1].lower()}{cause[1:]}.") from None


def _picture(meta: _Meta, path: Path, measure: Measure) -> Path:
    """The picture where the export says, or else beside it.

    Older versions write the path that the artist gave, in full or from the working folder.
    """
    where, name = f"{path}: meta.image", re.split(r"[\\/]", meta.image)[-1].strip()
    if name != meta.image and not re.match(r"\s*([A-Za-z]:)?[\\/]", meta.image):
        with suppress(DataError):
            return find(meta.image, path.parent, where)
    namesake = path.stem + (Path(name).suffix or ".png")
    try:
        return find(name or namesake, path.parent, where)
    except DataError:
        with suppress(DataError):  # Both files may have been renamed.
            width, height = measure(found := find(namesake, path.parent, where))
            if meta.size == {"w": width, "h": height}:
                return found
        raise


def _entries(listed: object, picture: tuple[int, int], where: str) -> list[_Entry]:
    raw = [value for _, value in listed.pairs] if isinstance(listed, _Table) else listed
    if not isinstance(raw, list) or not 0 < len(raw) <= MAX_FRAMES:
        raise DataError(f"{where}: must be a list or a table of 1 to {MAX_FRAMES:,} frames.")
    entries = _convert(raw, list[_Entry], where)
    for index, entry in enumerate(entries):
        if isinstance(listed, _Table):
            entry.filename = listed.pairs[index][0]
        box, canvas, place = entry.frame, entry.canvas, entry.place
        if entry.rotated:
            raise DataError(f"{where}[{index}]: is rotated. Export the sheet without rotation.")
        if min(box.x, box.y) < 0 or box.x + box.w > picture[0] or box.y + box.h > picture[1]:
            size = f"{picture[0]}x{picture[1]}"
            raise DataError(f"{where}[{index}]: lies outside the picture, which is {size} pixels.")
        if place.x >= max(canvas.w, 1) or place.y >= max(canvas.h, 1):
            raise DataError(
                f"{where}[{index}].spriteSourceSize: lies outside its sourceSize. If it was "
                'exported with "Split Grid", use the picture as the sheet, with a frame size.'
            )
        if not 0 <= box.w - place.w == box.h - place.h:
            raise DataError(f"{where}[{index}].spriteSourceSize: is not the size of its frame.")
    return entries


def _cut(entry: _Entry, size: tuple[int, int]) -> Cut:
    """An entry's pixels, put back where they were before trimming. Small frames stand centred."""
    box, canvas, place = entry.frame, entry.canvas, entry.place
    padding = (box.w - place.w) // 2  # Inner padding is counted in the frame alone.
    left, top = max(place.x, 0), max(place.y, 0)  # Trimming by the grid can reach past the canvas.
    return Cut(
        x=box.x + padding + left - place.x,
        y=box.y + padding + top - place.y,
        width=max(min(place.x + place.w, canvas.w) - left, 0),
        height=max(min(place.y + place.h, canvas.h) - top, 0),
        left=left + size[0] // 2 - canvas.w // 2,
        top=top + size[1] - canvas.h,
    )


class _Layers:
    """How the cels of an export that is split by layers go together."""

    def __init__(self, layers: list[_Layer], path: Path) -> None:
        self.order = {layer.name: index for index, layer in enumerate(layers)}
        self._modes, self._path = {layer.name: layer.blend_mode for layer in layers}, path
        self._z = {(layer.name, cel.frame): cel.z_index for layer in layers for cel in layer.cels}

    def stacked(self, frame: Frame) -> list[Cel]:
        """From the bottom up. A cel's z-index moves it by that many layers."""
        shifts = {cel: self._z.get((cel.layer, cel.number), 0) for cel in frame}
        if not any(shifts.values()):
            return list(frame)
        return sorted(frame, key=lambda c: (self.order.get(c.layer, 0) + shifts[c], shifts[c]))

    def blend(self, cel: Cel) -> str:
        mode = self._modes.get(cel.layer, "normal")
        if mode not in BLEND_MODES:
            raise DataError(
                f'{self._path}: layer "{cel.layer}": its blend mode "{mode:.40}" cannot be drawn. '
                'Export the sheet without "Split Layers".'
            )
        return BLEND_MODES[mode]
