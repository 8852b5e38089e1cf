"""Reading a TOML file."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from ecs_tiles.errors import DataError
from ecs_tiles.formats.file_kinds import Use, read_as
from ecs_tiles.formats.files import read_text


def read_toml(path: Path, use: Use = "unit file") -> dict[str, Any]:
    with read_as(use, path):
        return _parsed(read_text(path), path)


def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise DataError(f"{path}: not valid TOML: {error}.{_remedy(str(error), text)}") from None
    except RecursionError:
        raise DataError(f"{path}: its lists or tables are nested too deeply.") from None


def _remedy(error: str, text: str) -> str:
    """For what looks right on screen: a Windows path, a curly quote, a no-break space."""
    if "Unescaped '\\'" in error or "hex value" in error:
        return " Write a path with / or in 'single quotes'."
    if at := re.search(r"at line (\d+), column (\d+)\)$", error):
        char = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
        if not char.isascii():
            return f" A {unicodedata.name(char, 'special character').lower()} cannot stand there."
    return ""
