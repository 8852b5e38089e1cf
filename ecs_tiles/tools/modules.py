"""Importing the user's own modules, as `--import` asks."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ecs_tiles.errors import DataError


def import_modules(names: Iterable[str], beside: Path | None = None) -> list[ModuleType]:
    """Import modules or .py files, from the current folder or that of the file `beside`."""
    modules = []
    for name in names:
        folders = [Path(), beside.parent] if beside else [Path()]
        if name.lower().endswith(".py"):
            file = Path(name.replace("\\", "/"))
            name, folders = file.stem, [folder / file.parent for folder in folders]
        sys.path[:0] = [str(folder.absolute()) for folder in folders]
        try:
            modules.append(import_module(name))
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise  # The module is there, and a fault in its code deserves its traceback.
            raise DataError(f'--import: there is no module "{name}".') from None
    return modules
