"""Aseprite's tags as clips: their names, their directions and the order of their frames."""

import re
from collections import Counter

from ecs_tiles.formats.aseprite_timeline import Frame, Tag
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ANY_SIDE, SIDES

Clips = dict[str, dict[str, list[Frame]]]
"""The frames to play, by clip and side."""

_COMPASS = ("north", "east", "south", "west")
_SIDE_WORDS = dict(zip(SIDES + _COMPASS, SIDES * 2, strict=True))


def clips_of(frames: list[Frame], tagged: list[tuple[Tag, list[Frame]]]) -> Clips:
    """A clip for each tag, and idle and walk. `frames` are all that the sheet has."""
    clips: Clips = {}
    uses: Counter[tuple[str, str]] = Counter()
    in_full: dict[str, list[tuple[str, list[Frame]]]] = {}
    for tag, own in tagged:
        name, side = _split(tag.name)
        uses[name, side] += 1
        if uses[name, side] > 1:
            name = f"{name} {uses[name, side]}"
        played = clips.setdefault(name, {}).setdefault(side, _sequence(tag, own))
        if side != ANY_SIDE and name not in ("idle", "walk"):
            in_full.setdefault(name, []).append((fold(tag.name), played))
    for directed in in_full.values():
        if len(directed) == 1:  # The word may be no direction at all, as in "Power Up".
            clips.setdefault(directed[0][0], {ANY_SIDE: directed[0][1]})
    if not clips:
        clips["idle"] = {ANY_SIDE: frames}
    if "idle" not in clips:
        walk = clips.get("walk", {ANY_SIDE: frames})
        clips["idle"] = {side: played[:1] for side, played in walk.items()}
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
    return fold(tag), ANY_SIDE


def _sequence(tag: Tag, frames: list[Frame]) -> list[Frame]:
    """A tag's frames in the order of play. `repeat` counts passes, and a ping-pong has two."""
    one_way = frames[::-1] if tag.direction.endswith("reverse") else frames
    if not tag.direction.startswith("pingpong") or len(one_way) == 1:
        return one_way * max(tag.repeat, 1)
    cycle = one_way + one_way[-2:0:-1]
    if not tag.repeat:
        return cycle
    return [cycle[index % len(cycle)] for index in range(1 + tag.repeat * (len(one_way) - 1))]
