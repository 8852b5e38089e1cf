"""The regular expressions by which a Tiled world finds its maps.

A search cannot be interrupted, and some expressions take years on a short name. So each is first
held to a form whose worst case can be counted.
"""

import math
import re
import time
import warnings
from collections.abc import Iterator, Sequence

from ecs_tiles.errors import DataError

LONGEST = 500
"""The characters in one expression."""
MOST_TRIES = 10**8
"""The ways in which a search might have to try one name."""
MOST_SECONDS = 2.0
"""For all the searches of one world."""

_ONE_CHARACTER = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
_GROUP_START = re.compile(r"\(\?(?::|P<\w+>|i\))")
_REPEAT = re.compile(r"(?:[*+]|\{\d*,\d*\})[?+]?")


def matches(
    expression: str, names: Sequence[str], where: str, deadline: float
) -> Iterator[tuple[str, int, int]]:
    """Each name in which the expression is found, and the two numbers that it captures there.

    `deadline` is by `time.thread_time`.
    """
    where = f'{where}: regexp "{expression:.80}"'
    pattern = _compiled(expression, where)
    too_slow = DataError(f"{where}: could take too long. Write it with fewer of * + ? and |.")
    if _worst_case(pattern.pattern, max(map(len, names), default=0), where) > MOST_TRIES:
        raise too_slow
    for name in names:
        if time.thread_time() > deadline:
            raise too_slow
        if found := pattern.search(name):
            yield name, _number(found[1]), _number(found[2])


def _compiled(expression: str, where: str) -> re.Pattern[str]:
    if len(expression) > LONGEST:
        raise DataError(f"{where}: is longer than the limit of {LONGEST} characters.")
    try:
        with warnings.catch_warnings(action="error"):  # Python would misread [[:digit:]].
            # Python spells a named group with a P.
            pattern = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", expression), re.ASCII)
    except (re.error, ValueError, OverflowError, RecursionError, Warning) as error:
        raise DataError(f"{where}: cannot be read: {error}.") from None
    if pattern.groups != 2:
        raise DataError(f"{where}: must capture two numbers, x and y, not {pattern.groups}.")
    return pattern


def _worst_case(expression: str, length: int, where: str) -> int:
    """A bound on the tries: the ways to share a name among the repeats, for each set of choices."""
    outline = _ONE_CHARACTER.sub("c", expression)
    outline = _GROUP_START.sub("(", outline)
    if re.search(r"\(\?|\)[*+{]", outline):
        raise DataError(
            f"{where}: could take too long. Repeat single characters, as in \\d+, and not groups; "
            "and leave out lookarounds and flags."
        )
    outline, repeats = _REPEAT.subn("", outline)
    choices = outline.count("?") + outline.count("|")
    return math.comb(length + repeats + 1, repeats + 1) << choices


def _number(text: str | None) -> int:
    """As in Tiled, what is not a number counts as 0."""
    return int(text) if text and re.fullmatch(r"[-+]?[0-9]+", text) else 0
