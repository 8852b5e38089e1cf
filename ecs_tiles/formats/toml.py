"""Reading a TOML file."""

import tomllib
from pathlib import Path
from typing import Any

from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import read_bytes


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise DataError(f"{path}: the text is not UTF-8. Save it again as UTF-8.") from None
    except DataError:
        raise
    except ValueError as error:
        escape = any(word in str(error) for word in ("Unescaped '\\'", "hex value"))
        remedy = " Write a path with / or in 'single quotes'." if escape else ""
        raise DataError(f"{path}: not valid TOML: {error}.{remedy}") from None
    except RecursionError:
        raise DataError(f"{path}: its lists or tables are nested too deeply.") from None
