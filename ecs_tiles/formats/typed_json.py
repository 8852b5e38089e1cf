"""Reading JSON into declared types."""

from pathlib import Path
from typing import TypeVar

import msgspec

from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import read_bytes

T = TypeVar("T")


def read_json(path: Path, kind: type[T]) -> T:
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{path}: the text is not UTF-8. Save it again as UTF-8.") from None
    return decode(text, kind, str(path))


def decode(text: str | msgspec.Raw, kind: type[T], where: str) -> T:
    """Unknown keys are passed over. `where` begins the message of a fault."""
    try:
        return msgspec.json.decode(text, type=kind, strict=False)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).replace("`", "").partition(" - at $")
        cause = cause.replace("Object missing required field", "lacks")
        place = f"{where}: {key.lstrip('.')}" if key else where
        raise DataError(f"{place}: {cause[0].lower()}{cause[1:]}.") from None
    except msgspec.DecodeError as error:
        cut_off = "truncated" in str(error)
        raise DataError(f"{where}: {'the JSON is cut off' if cut_off else error}.") from None
    except RecursionError:
        raise DataError(f"{where}: its JSON is nested too deeply.") from None
