"""The custom classes and enums of the Tiled project that a map lies in."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import find
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.documents import open_object_types, open_project

SUFFIX = ".tiled-project"


class Definition(NamedTuple):
    """A class or an enum, and the file that defines it."""

    found: elements.CustomType
    path: Path
    members: dict[str, elements.Property]


class Project:
    """The project file is looked for only once the map names a custom type. There may be none."""

    def __init__(self, map_path: Path) -> None:
        self._map_path = map_path

    def definition(self, name: str, use: str) -> Definition | None:
        """The type of that name for one use: a "property", "tile", "object", "layer" and so on."""
        if not (name and self._definitions):
            return None
        return self._definitions.get((name, use)) or self._definitions.get((fold(name), use))

    @property
    def has_types(self) -> bool:
        return bool(self._definitions)

    @cached_property
    def _definitions(self) -> dict[tuple[str, str], Definition]:
        if (path := _project_above(self._map_path)) is None:
            return {}
        project = _read(path)
        listed = [(found, path) for found in project.property_types]
        if old_file := _object_types_file(project, path):
            for raw in open_object_types(old_file):
                old = elements.check(raw, elements.ObjectType, str(old_file))
                found = elements.CustomType(old.name, "class", old.properties, ["object", "tile"])
                listed.append((found, old_file))
        definitions = {}
        for found, source in reversed(listed):  # Of two with one name and use, the first counts.
            members = {member.name: member for member in found.members}
            for use in found.use_as:
                definitions[found.name.strip(), use] = Definition(found, source, members)
        # Tiled lets two names differ only in letter case, so an exact one comes first.
        return {(fold(name), use): own for (name, use), own in definitions.items()} | definitions


def _read(path: Path) -> elements.Project:
    return elements.check(open_project(path), elements.Project, str(path))


def _object_types_file(project: elements.Project, path: Path) -> Path | None:
    """Before Tiled 1.9, the classes of objects and tiles had a file of their own."""
    if project.object_types_file:
        with suppress(DataError):  # Tiled too goes on without it.
            return find(project.object_types_file, path.parent, f"{path}: objectTypesFile")
    return None


def _project_above(map_path: Path) -> Path | None:
    """The nearest project: above the map's folder or, if a link leads there, the real one."""
    folder = Path(os.path.normpath(map_path.absolute())).parent
    real = os.path.realpath(folder)
    return _nearest(folder) or (_nearest(Path(real)) if real != str(folder) else None)


def _nearest(folder: Path) -> Path | None:
    for above in (folder, *folder.parents):
        if names := _projects_in(above):
            projects = [find(name, above, str(above)) for name in sorted(names)]
            several = len(projects) > 1
            return next((p for p in projects if several and _lists(p, folder)), projects[0])
    return None


def _projects_in(folder: Path) -> list[str]:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (names are all that is needed)
    except OSError:
        return []
    if SUFFIX not in "/".join(names).lower():  # A quick way out for the usual case.
        return []
    # macOS leaves a "._" file beside each one that it copies to a foreign disk.
    named = (name for name in names if name.lower().endswith(SUFFIX) and name[:2] != "._")
    return [name for name in named if (folder / name).is_file()]


def _lists(project: Path, folder: Path) -> bool:
    """Whether `folder` is within the folders that a project shows."""
    listed = (os.path.normpath(project.parent / name) for name in _read(project).folders)
    return any(map(folder.is_relative_to, listed))
