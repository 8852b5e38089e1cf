"""Tiled leaves out of a map whatever a class says by default. This puts it back."""

from typing import Any

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import Properties
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.custom_types import Definition, Project
from ecs_tiles.formats.tiled.properties import PropertyReader, inherit
from ecs_tiles.formats.tiled.property_values import ClassValue

MOST_VALUES = 10_000
"""The defaults of one class, counting those of the classes in it."""


class ClassDefaults:
    def __init__(self, project: Project) -> None:
        self.reader = PropertyReader(project)
        """Reads the properties that a file states, to which `added` adds the defaults."""
        self._project = project
        self._stated: dict[int, Properties] = {}
        self._whole: dict[int, Properties] = {}
        """Each class's members by its definition's id: as the project has them, and filled in."""
        self._open: list[Definition] = []

    def added(self, stated: Properties, class_name: str, *uses: str) -> Properties:
        """All the properties that Tiled shows. The class is the first that has one of `uses`."""
        if not (self._project.has_types if class_name else stated):
            return stated
        whole = {name: self._filled(value) for name, value in stated.items()}
        for use in uses:
            if definition := self._project.definition(class_name, use):
                break
        else:
            return whole
        defaults = self._defaults(definition)
        whole = inherit(defaults, whole)
        for name, value in whole.items():
            if not isinstance(value, ClassValue):
                continue
            if name not in stated:
                value.stated, value.inherited = False, frozenset(value)
            elif isinstance(shown := defaults.get(name), ClassValue):
                set_by_class = self._stated[id(definition)][name]
                value.inherited |= _repeated(stated[name], shown, set_by_class)
        return whole

    def _filled(self, value: Any) -> Any:
        """A value in which every class has all of its members."""
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        if not (isinstance(value, ClassValue) and value.class_name and self._project.has_types):
            return value
        definition = self._project.definition(value.class_name, "property")
        own = {name: self._filled(member) for name, member in value.items()}
        whole = ClassValue(inherit(self._defaults(definition), own) if definition else own)
        whole.class_name, whole.folder = value.class_name, value.folder
        whole.inherited = frozenset(whole.keys() - own.keys())
        return whole

    def _defaults(self, definition: Definition) -> Properties:
        if (key := id(definition)) in self._whole:
            return self._whole[key]
        where = f'{definition.path}: class "{definition.found.name:.80}"'
        if any(other is definition for other in self._open):
            raise DataError(f"{where}: is a member of itself.")
        if len(self._open) >= limits.NESTING:
            raise DataError(f"{where}: classes nest deeper than the limit of {limits.NESTING}.")
        owner = elements.Described(properties=definition.found.members)
        stated = self.reader.read(owner, definition.path.parent, where)
        whole, room = {}, MOST_VALUES
        self._open.append(definition)
        try:
            for name, value in stated.items():
                whole[name] = self._filled(value)
                if (room := room - _count(whole[name], where)) < 0:
                    raise DataError(f"{where}: has more values than the limit of {MOST_VALUES:,}.")
        finally:
            self._open.pop()
        self._stated[key], self._whole[key] = stated, whole
        return whole


def _repeated(own: Properties, shown: Properties, set_by_class: Properties) -> set[str]:
    """The members that Tiled has copied from the owner's class, rather than been told.

    Editing one member stores all that the class sets, and a resolved export stores every one.
    """
    copies = shown if own.keys() >= shown.keys() else set_by_class
    return {name for name in own if name in copies and own[name] == shown[name]}


def _count(value: Any, where: str, depth: int = 0) -> int:
    if depth > limits.NESTING:
        raise DataError(f"{where}: nested deeper than the limit of {limits.NESTING}.")
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(_count(each, where, depth + 1) for each in inner)
