"""Reads the JSON that Aseprite exports beside a sprite sheet."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.files import find, read_bytes
from ecs_tiles.formats.map_data import Measure
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import MAX_FRAMES, MAX_SECONDS, SIDES, Cut, Run, Sheet, assemble

T = TypeVar("T")
_Pixels = Annotated[int, msgspec.Meta(ge=0, le=limits.PICTURE_SIDE)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_FRAMES)]

_COMPASS = ("north", "east", "south", "west")
_SIDE_WORDS = dict(zip(SIDES + _COMPASS, SIDES * 2, strict=True))


class _Box(msgspec.Struct):
    w: _Pixels
    h: _Pixels
    x: _Pixels = 0
    y: _Pixels = 0


class _Frame(msgspec.Struct, rename="camel"):
    frame: _Box
    duration: Annotated[int, msgspec.Meta(ge=1, le=MAX_SECONDS * 1000)] = 100
    rotated: bool = False
    sprite_source_size: _Box | None = None
    source_size: _Box | None = None


class _Tag(msgspec.Struct, rename={"first": "from", "last": "to"}):
    name: str
    first: _Count
    last: _Count
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: _Count = 0


class _Meta(msgspec.Struct, rename="camel"):
    image: str
    frame_tags: list[Any] = []


def read(path: Path, measure: Measure, mirror: bool = True) -> tuple[Path, Sheet]:
    """The picture that an export names, and its frames. `measure` gives a picture's size."""
    try:
        document = json.loads(read_bytes(path))
    except DataError:
        raise
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path}: not valid JSON: {error}.") from None
    if not isinstance(document, dict) or not {"frames", "meta"} <= document.keys():
        raise DataError(f'{path}: not an Aseprite export, which has "frames" and "meta".')
    meta = _convert(document["meta"], _Meta, f"{path}: meta")
    picture = _picture(meta.image, path)
    frames = _frames(document["frames"], measure(picture), f"{path}: frames")
    sizes = [frame.source_size or frame.frame for frame in frames]
    size = (max(box.w for box in sizes), max(box.h for box in sizes))
    cuts = [_cut(frame, size) for frame in frames]

    def run(indexes: list[int]) -> Run:
        durations = tuple(frames[index].duration / 1000 for index in indexes)
        return Run(tuple(cuts[index] for index in indexes), durations)

    tags = _tags(meta.frame_tags, len(frames), f"{path}: meta.frameTags")
    drawn = {name: {side: run(tag) for side, tag in sides.items()} for name, sides in tags.items()}
    return picture, assemble(size, drawn, mirror)


def _convert(value: object, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, _, key = str(error).partition(" - at `$")
        raise DataError(f"{where}{key.rstrip('`')}: {cause[:1].lower()}{cause[1:]}.") from None


def _picture(written: str, path: Path) -> Path:
    """Some versions write the picture's full path on the artist's machine: look beside the file."""
    if re.match(r"\s*([A-Za-z]:)?[\\/]", written):
        written = re.split(r"[\\/]", written)[-1]
    return find(written, path.parent, f"{path}: meta.image")


def _frames(listed: object, picture: tuple[int, int], where: str) -> list[_Frame]:
    entries = list(listed.values()) if isinstance(listed, dict) else listed
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_FRAMES:
        raise DataError(f"{where}: must be a list or a table of 1 to {MAX_FRAMES:,} frames.")
    frames = _convert(entries, list[_Frame], where)
    for index, frame in enumerate(frames):
        box, whole = frame.frame, frame.source_size or frame.frame
        place = frame.sprite_source_size or _Box(box.w, box.h)
        if frame.rotated:
            raise DataError(f"{where}[{index}]: is rotated. Export the sheet without rotation.")
        if box.x + box.w > picture[0] or box.y + box.h > picture[1]:
            size = f"{picture[0]}x{picture[1]}"
            raise DataError(f"{where}[{index}]: lies outside the picture, which is {size} pixels.")
        if place.x + place.w > whole.w or place.y + place.h > whole.h:
            raise DataError(f"{where}[{index}].spriteSourceSize: lies outside its sourceSize.")
        if not 0 <= box.w - place.w == box.h - place.h:
            raise DataError(f"{where}[{index}].spriteSourceSize: is not the size of its frame.")
    return frames


def _cut(frame: _Frame, size: tuple[int, int]) -> Cut:
    """A frame's pixels, put back where they were before trimming. Small frames stand centred."""
    box, whole = frame.frame, frame.source_size or frame.frame
    place = frame.sprite_source_size or _Box(box.w, box.h)
    padding = (box.w - place.w) // 2  # Inner padding is counted in the frame alone.
    left, top = place.x + size[0] // 2 - whole.w // 2, place.y + size[1] - whole.h
    return Cut(box.x + padding, box.y + padding, place.w, place.h, left, top)


def _tags(entries: list[Any], count: int, where: str) -> dict[str, dict[str, list[int]]]:
    """The indexes of the frames to play, by clip and side."""
    clips: dict[str, dict[str, list[int]]] = {}
    room = MAX_FRAMES
    for index, tag in enumerate(_convert(entries, list[_Tag], where)):
        if not tag.first <= tag.last < count:
            span = f'"{tag.name}" runs from {tag.first} to {tag.last}'
            raise DataError(f"{where}[{index}]: {span}, but the frames are 0 to {count - 1}.")
        room -= (tag.last - tag.first + 1) * max(tag.repeat, 1)
        if room < 0:
            raise DataError(f"{where}: together they pass the limit of {MAX_FRAMES:,} frames.")
        name, side = _split(tag.name)
        if side in clips.setdefault(name, {}):
            raise DataError(f'{where}[{index}]: "{tag.name}" is a second "{name}" facing {side}.')
        clips[name][side] = _sequence(tag)
    if not clips:
        clips["idle"] = {"down": list(range(count))}
    if "idle" not in clips:
        walk = clips.get("walk", {"down": [0]})
        clips["idle"] = {side: indexes[:1] for side, indexes in walk.items()}
    clips.setdefault("walk", clips["idle"])
    return clips


def _split(tag: str) -> tuple[str, str]:
    """The clip and side that a tag such as "walk_left", "WalkLeft" or "west-walk" stands for."""
    tag = tag.strip()
    words = re.split(r"[\s_\-/.:]+|(?<=[a-z])(?=[A-Z])", tag)
    first, last = words[0], words[-1]
    for word, rest in (last, tag.removesuffix(last)), (first, tag.removeprefix(first)):
        if side := _SIDE_WORDS.get(fold(word)):
            return fold(rest.strip(" _-/.:")) or "walk", side
    return fold(tag), "down"


def _sequence(tag: _Tag) -> list[int]:
    """A tag's frames in the order of play. `repeat` counts passes, and a ping-pong has two."""
    one_way = list(range(tag.first, tag.last + 1))
    if tag.direction.endswith("reverse"):
        one_way.reverse()
    if not tag.direction.startswith("pingpong") or len(one_way) == 1:
        return one_way * max(tag.repeat, 1)
    cycle = one_way + one_way[-2:0:-1]
    if not tag.repeat:
        return cycle
    return [cycle[index % len(cycle)] for index in range(1 + tag.repeat * (len(one_way) - 1))]
