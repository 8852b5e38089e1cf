"""How names in data are compared."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal: case, accents and outer spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def bare(name: str) -> str:
    """`fold` without underscores, in which `GridCell` and `grid_cell` are equal."""
    return fold(name).replace("_", "")


def same_name(one: str, other: str) -> bool:
    return bare(one) == bare(other)


def is_within(name: str, full_name: str) -> bool:
    """Whether `name` is a run of a full name's parts, as `Inner/Layer` is of `Top/Inner/Layer`."""
    return enclosed(name) in enclosed(full_name)


def enclosed(name: str) -> str:
    """A name of parts, folded, with a slash at each end."""
    return f"/{'/'.join(map(fold, name.split('/')))}/"


def meant(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """The known name that `name` is, or is most like, folded. Empty if it is like none."""
    return next(iter(get_close_matches(fold(name), map(fold, known), 1, likeness)), "")
