"""Reading JSON into declared types."""

from pathlib import Path
from typing import TypeVar

import msgspec

from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import read_text

T = TypeVar("T")


def read_json(path: Path, kind: type[T]) -> T:
    return decode(read_text(path), kind, str(path))


def decode(text: str | msgspec.Raw, kind: type[T], where: str) -> T:
    """Unknown keys are passed over. `where` begins the message of a fault."""
    try:
        return msgspec.json.decode(text, type=kind, strict=False)
    except msgspec.ValidationError as error:
        raise reworded(error, where) from None
    except msgspec.DecodeError as error:
        cut_off = "truncated" in str(error)
        raise DataError(f"{where}: {'the JSON is cut off' if cut_off else error}.") from None
    except RecursionError:
        raise DataError(f"{where}: its JSON is nested too deeply.") from None


def reworded(error: msgspec.ValidationError, where: str, raw: object = None) -> DataError:
    """msgspec's error as `where: key: cause.` Given the `raw` table, it quotes the bad value."""
    cause, _, key = str(error).replace("`", "").partition(" - at $")
    cause = cause.replace("Object missing required field", "lacks")
    if isinstance(raw, dict) and isinstance(value := raw.get(key[1:]), str | int | float):
        cause += f" (it is {value!r:.40})"
    place = f"{where}: {key.lstrip('.')}" if key else where
    return DataError(f"{place}: {cause[0].lower()}{cause[1:]}.")
