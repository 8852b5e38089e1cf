"""Property values that remember what Tiled's custom types say about them."""

from pathlib import Path
from typing import Any


class ClassValue(dict[str, Any]):
    """The members of a property whose type is a class."""

    class_name = ""
    folder: Path | None = None
    """Where the JSON file that holds it lies. There, a member that is a file may be plain text."""
    inherited: frozenset[str] = frozenset()
    """The members that nobody set here: they only repeat what a class has."""
    stated = True
    """False if its owner has it only through its class."""


class EnumNumber(int):
    """The value of an enum that is saved as a number."""

    names: tuple[str, ...] = ()
    """The value that the number stands for or, for flags, each one that is set."""


def copied(value: Any) -> Any:
    """A value that shares no list or class with the original."""
    if isinstance(value, list):
        return [copied(item) for item in value]
    if isinstance(value, ClassValue):
        twin = ClassValue({name: copied(member) for name, member in value.items()})
        vars(twin).update(vars(value))
        return twin
    if isinstance(value, dict):
        return {name: copied(member) for name, member in value.items()}
    return value
