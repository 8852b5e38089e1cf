"""Which entries of an Aseprite export make up each frame of each tag.

Tags count the sprite's own frames, whereas an export may leave frames out ("Ignore Empty"), or
list them once for each layer or tag ("Split Layers", "Split Tags"). Only their names tell.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

import msgspec

from ecs_tiles.errors import DataError
from ecs_tiles.formats.aseprite_names import Label, endings_of, labels_of
from ecs_tiles.formats.sheet_data import MAX_FRAMES

_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_FRAMES)]


class Tag(msgspec.Struct, rename={"first": "from", "last": "to"}):
    name: str
    first: _Count
    last: Annotated[int, msgspec.Meta(ge=-1, le=MAX_FRAMES)]
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: _Count = 0


class Cel(NamedTuple):
    """One entry of the export, and its place in the sprite."""

    entry: int
    title: str
    layer: str
    number: int
    """Its frame."""
    tag: int | None = None
    """The index of the tag that its name gives."""


Frame = tuple[Cel, ...]
"""From the bottom layer up. A blank frame has none."""


def timeline(
    names: Sequence[str], tags: list[Tag], layers: Collection[str], version: str, where: str
) -> tuple[list[Frame], list[tuple[Tag, list[Frame]]]]:
    """All the frames, and each tag's. `where` names the list of tags."""
    labels = labels_of(names, {tag.name for tag in tags}, layers)
    tags = tags or _tags_named(labels)
    split = any(label.tag for label in labels) or len({label.layer for label in labels}) > 1
    moved = _moves_tags(version) and all(tag.last < len(labels) for tag in tags)
    cels = _by_name(labels, tags) if split or (tags and not moved) else None
    frames = _gathered(cels or _by_position(labels))
    titles, tagged = _titles(tags, cels or [], list(frames), where), []
    counts = {title: max(own) + 1 for title, own in frames.items()}
    apart, by_tag = _apart(cels or []), any(cel.tag is not None for cel in cels or ())
    for index, (tag, title) in enumerate(zip(tags, titles, strict=True)):
        own = apart.get(index) or frames[title]
        shown = [own[number] for number in range(tag.first, tag.last + 1) if number in own]
        if not shown and by_tag:
            continue  # Only some tags were exported.
        count = counts[title]
        # An export leaves out blank frames, so a tag may run past the last entry. One that also
        # starts past it is believed only if other frames are missing too.
        fits = tag.last < count or (cels and (tag.first < count or len(frames[title]) < count))
        if not fits or (tag.first > tag.last and not moved):
            span = f'"{tag.name}" runs from {tag.first} to {tag.last}'
            raise DataError(
                f"{where}[{index}]: {span}, but the frames are 0 to {count - 1}. Export all frames."
            )
        tagged.append((tag, shown or [()]))
    return [own[number] for own in frames.values() for number in sorted(own)], tagged


def _moves_tags(version: str) -> bool:
    """Whether this version of Aseprite made up for ignored frames, so that tags count entries."""
    if found := re.match(r"1\.2\.(\d{1,3})|1\.3-beta(\d{1,3})", version):
        return 14 <= int(found[1]) <= 34 if found[1] else int(found[2]) <= 14
    return False


def _tags_named(labels: list[Label]) -> list[Tag]:
    """The tags of an export that is split by them but doesn't list them."""
    lengths: dict[str, int] = {}
    for label in labels:
        if label.tag:
            lengths[label.tag] = max(lengths.get(label.tag, 0), (label.number or 0) + 1)
    tags: list[Tag] = []
    for name, length in lengths.items():
        first = tags[-1].last + 1 if tags else 0
        tags.append(Tag(name, first, first + length - 1))
    return tags if sum(lengths.values()) <= MAX_FRAMES else []


def _by_position(labels: list[Label]) -> list[Cel]:
    seen: Counter[str] = Counter()
    cels = []
    for entry, label in enumerate(labels):
        cels.append(Cel(entry, "", label.layer, seen[label.layer]))
        seen[label.layer] += 1
    return cels


def _by_name(labels: list[Label], tags: list[Tag]) -> list[Cel] | None:
    """The cels with the frames that their names give, or None if those make no sense."""
    if not any(label.tag or label.number is not None for label in labels):
        return None
    cels = _with_tags(labels, tags)
    highest, end = max(cel.number for cel in cels), max((tag.last for tag in tags), default=0)
    tagged, layered = any(label.tag for label in labels), len({cel.layer for cel in cels}) > 1
    restarts = len({(cel.layer, cel.tag, cel.number) for cel in cels}) < len(cels)
    if not (tagged or (restarts and end <= highest)):  # Then they are all of one sprite.
        cels = [cel._replace(title="") for cel in cels]
    numbers = {cel.number for cel in cels}
    # Two layers may share a name. Any other repeat shows that the numbers are not frames.
    if len({cel[1:] for cel in cels}) < len(cels) and not (layered and len(numbers) > 1):
        return None
    if not tagged:
        base = _first_number(numbers, tags, all(label.usual for label in labels))
        return [cel._replace(number=cel.number - base) for cel in cels]
    # A number may count from the start of its tag or of the sprite, and from 0 or 1.
    for base in (0,) if 0 in numbers else (0, 1):
        for in_tag in True, False:
            if placed := _placed(cels, tags, base, in_tag):
                return placed
    return None


def _first_number(numbers: set[int], tags: list[Tag], usual: bool) -> int:
    """The number of the sprite's first frame. Names that start above 0 may count from there, or
    the first frames may have been blank.
    """
    lowest, highest, end = min(numbers), max(numbers), max((tag.last for tag in tags), default=0)
    if lowest > end:
        return lowest
    if lowest and highest == end + 1 and any(tag.first == 0 for tag in tags):
        return 1
    unbroken = highest - lowest + 1 == len(numbers)
    return lowest if unbroken and end < len(numbers) and not usual else 0


def _with_tags(labels: list[Label], tags: list[Tag]) -> list[Cel]:
    """Cels with the numbers in their names. Tags that share a name are taken in turn."""
    by_name: dict[str, list[int]] = {}
    by_ending: dict[str, list[int]] = {}
    for index, listed in enumerate(tags):
        by_name.setdefault(listed.name, []).append(index)
        for ending in endings_of(listed.name):
            by_ending.setdefault(ending, []).append(index)
    latest: dict[tuple[str, str], Cel] = {}
    turns: Counter[tuple[str, str]] = Counter()
    cels = []
    for entry, (title, layer, name, number, _) in enumerate(labels):
        before = latest.get(key := (layer, name))
        if number is None:
            number = before.number + 1 if before and before.title == title else 0
        if before and (before.title != title or number <= before.number):
            turns[key] += 1
        choices = by_name.get(name, by_ending.get(name)) if name else None
        tag = choices[min(turns[key], len(choices) - 1)] if choices else None
        latest[key] = Cel(entry, title, layer, number, tag)
        cels.append(latest[key])
    return cels


def _placed(cels: list[Cel], tags: list[Tag], base: int, in_tag: bool) -> list[Cel] | None:
    """Renumber cels that count from `base`. None if that puts one outside its own tag."""
    placed = []
    for cel in cels:
        tag = None if cel.tag is None else tags[cel.tag]
        number = cel.number - base + (tag.first if tag and in_tag else 0)
        if tag and not tag.first <= number <= tag.last:
            return None
        placed.append(cel._replace(number=number))
    return placed


def _gathered(cels: list[Cel]) -> dict[str, dict[int, Frame]]:
    """The frames by sprite and number. Where tags overlap, the first one's entries serve."""
    frames: dict[str, dict[int, list[Cel]]] = {}
    for cel in cels:
        frame = frames.setdefault(cel.title, {}).setdefault(cel.number, [])
        if not frame or frame[0].tag == cel.tag:
            frame.append(cel)
    return {title: {n: tuple(cels) for n, cels in own.items()} for title, own in frames.items()}


def _apart(cels: list[Cel]) -> dict[int | None, dict[int, Frame]]:
    """Each tag's own frames, if two tags list the same one: they may be of different sprites."""
    tagged = [cel for cel in cels if cel.tag is not None]
    owners = {(cel.title, cel.number, cel.tag) for cel in tagged}
    frames: dict[int | None, dict[int, Frame]] = {}
    if len({owner[:2] for owner in owners}) < len(owners):
        for cel in tagged:
            own = frames.setdefault(cel.tag, {})
            own[cel.number] = (*own.get(cel.number, ()), cel)
    return frames


def _titles(tags: list[Tag], cels: list[Cel], titles: list[str], where: str) -> list[str]:
    """The sprite that each tag belongs to. One sheet can hold several."""
    if len(titles) == 1 or not tags:
        return titles[:1] * len(tags)
    named = {cel.tag: cel.title for cel in cels}
    if all(index in named for index in range(len(tags))):
        return [named[index] for index in range(len(tags))]
    # Tags are listed sprite by sprite, and each sprite's in order of their first frames.
    sprites = [0]
    for before, tag in pairwise(tags):
        sprites.append(sprites[-1] + (tag.first <= before.first))
    if sprites[-1] == len(titles) - 1:
        return [titles[sprite] for sprite in sprites]
    raise DataError(
        f"{where}: the sheet holds {len(titles)} sprites, and doesn't say whose tags these are. "
        'Export it with "Split Tags", or each sprite by itself.'
    )
