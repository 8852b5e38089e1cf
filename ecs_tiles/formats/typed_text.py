"""Values that are typed as text, where an editor has no field of the right type."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any


def readings(text: str) -> Iterator[Any]:
    """What the text means in TOML: as it stands, and as a list that lacks its brackets."""
    for source in (text, f"[{text}]"):
        with suppress(ValueError, RecursionError):
            yield tomllib.loads(f"value = {source}")["value"]


def looks_like_list(text: str) -> bool:
    """Whether it starts with a bracket, or with a number and a comma."""
    return bool(re.match(r"\s*(\[|[-+.\d]+\s*,)", text))


def bare_items(text: str) -> list[str] | None:
    """The items of a list that has no quotes: one a line, or else between commas.

    It is None for what was meant as TOML, so that a slip there is not taken for an odd name.
    """
    text = text.strip()
    if enclosed := re.fullmatch(r"""\[([^][{}"']*)\]""", text):
        text = enclosed[1].replace("\n", ",")
    elif text.startswith(("[", "{")) or re.match(r"""(["']).*\1\s*,\s*["']""", text):
        return None
    items = text.splitlines() if "\n" in text else text.split(",")
    return [item for item in (item.strip().removesuffix(",") for item in items) if item]
