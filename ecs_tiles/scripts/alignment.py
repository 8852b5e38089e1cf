"""Where a script goes on when its steps have been changed under it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from ecs_tiles.components import Script
from ecs_tiles.components.script_steps import (
    Despawn,
    Face,
    LookAt,
    Release,
    Set,
    Signal,
    Wait,
    parts_of,
)

INSTANT = Signal, Face, LookAt, Despawn, Set, Release
LONGEST_DIFF = 200
"""A diff takes time by the square of its length, so longer scripts are narrowed down first."""
REACH = 50
"""With no unique step to go by, this many to either side of the current one are compared."""


def realign(script: Script) -> bool:
    """Move a script from its place in `running` to that in `steps`. True if its step goes on.

    A step that has changed begins again, except for parts that are finished and unchanged.
    """
    old, new, index = tuple(script.running or ()), tuple(script.steps), script.step
    script.step, is_version = place_in(new, old, index)
    if is_version and new[script.step] == old[index]:
        return True
    before, now = (parts_of(old[index]), parts_of(new[script.step])) if is_version else ((), ())
    over = [
        part
        for number, part in enumerate(before)
        if number in script.finished or (script.begun and type(part) in INSTANT)
    ]
    script.finished = tuple(number for number, part in enumerate(now) if part in over)
    is_wait = len(now) == 1 and type(now[0]) is Wait
    script.elapsed = min(script.elapsed, now[0].seconds) if is_wait else 0.0
    script.begun, script.length, script.tweens = False, 0.0, ()
    return False


@lru_cache(256)
def place_in(new: Sequence[Hashable], old: Sequence[Hashable], index: int) -> tuple[int, bool]:
    """The index in the new steps for one in the old, and whether that is a version of its step.

    Steps are matched as by a diff, and those that differ then by their kind.
    """
    if index >= len(old):
        return len(new), False
    if old[: index + 1] == new[: index + 1]:
        return index, True
    if old[index:] == new[index - len(old) :]:
        return index + len(new) - len(old), True
    if max(len(old), len(new)) > LONGEST_DIFF:
        was, now = _around(new, old, index)
        place, is_version = place_in(new[now], old[was], index - was.start)
        return now.start + place, is_version
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    tag, start, stop, new_start, new_stop = next(edit for edit in edits if index < edit[2])
    if tag == "equal":
        return new_start + index - start, True
    if tag == "delete" or isinstance(old[index], type):
        return new_start, False
    kinds = (tuple(map(type, some)) for some in (new[new_start:new_stop], old[start:stop]))
    place, is_version = place_in(*kinds, index - start)
    return new_start + place, is_version


def _around(new: Sequence[Hashable], old: Sequence[Hashable], index: int) -> tuple[slice, slice]:
    """Shorter parts of the old steps and the new that have a step in them.

    They lie between steps that occur once in each list or, failing those, about as far through.
    """
    in_old, in_new = Counter(old), Counter(new)
    unique = [at for at, step in enumerate(old) if in_old[step] == in_new[step] == 1]
    if not unique:
        start, back = index * len(new) // len(old), min(index, REACH)
        return slice(index - back, index + REACH), slice(max(start - back, 0), start + REACH)
    if index in unique:
        return slice(index, index + 1), slice(place := new.index(old[index]), place + 1)
    before = max((at for at in unique if at < index), default=-1)
    after = min((at for at in unique if at > index), default=len(old))
    start = new.index(old[before]) + 1 if before >= 0 else 0
    stop = new.index(old[after]) if after < len(old) else len(new)
    return slice(before + 1, after), slice(start, stop)
