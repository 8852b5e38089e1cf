"""The parts of a save while a migration changes them, and all the places where a name can be."""

import re
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ecs_tiles.components import Script
from ecs_tiles.formats.names import fold, same_name
from ecs_tiles.saves.baseline import place_name
from ecs_tiles.saves.document import SavedFiles, SavedTable, SavedWorld, Value, pack, unpack
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.labels import label_for_path, label_of, short
from ecs_tiles.saves.reader import MAPPINGS, SEQUENCES
from ecs_tiles.saves.script_edits import (
    BUILT_IN_STEPS,
    drop_steps,
    rename_fields,
    rename_units,
    steps_in,
)
from ecs_tiles.saves.tables import rows
from ecs_tiles.saves.unit_merge import ADDED
from ecs_tiles.saves.values import DictReader, DictWriter, Record, nodes

DROPPED = "(dropped)"


@dataclass
class Pending:
    """What migrations leave for the rest of the load to do."""

    types: set[str] = field(default_factory=set)
    files: set[Path] = field(default_factory=set)
    """The unit types and the files that have been dropped."""
    renames: list[tuple[str, str | None]] = field(default_factory=list)
    """For layers and tilesets. Maps share such names, so each map sees whether one applies."""
    fields: list[tuple[int, Value]] = field(default_factory=list)
    """For an entity's index, what a component's fields were before a migration set them."""


class Editor:
    """Some values of a save, and the annotations of their classes."""

    def __init__(
        self, annotations: dict[str, dict[str, str]], folders: Folders, values: list[Value]
    ) -> None:
        self._annotations, self._folders, self._own = annotations, folders, values
        self._open: dict[int, tuple[Value, Any]] = {}
        self._reader = DictReader(folders)
        self.pending = Pending()

    def opened(self, node: Value) -> dict[str, Any]:
        """A dict or an object's fields, to change."""
        if id(node) not in self._open:
            self._open[id(node)] = node, self._reader.value(node)
        fields: dict[str, Any] = self._open[id(node)][1]
        return fields

    def write_back(self) -> None:
        """Write the dicts that `opened` has handed out back into the save."""
        writer = DictWriter(self._folders)
        for node, value in self._open.values():
            before = _forms(node)
            node[:] = unpack(pack(writer.copy_of(value)), list[Any])
            # Without its annotation, a field is held to today's type.
            for label, name, _ in before ^ _forms(node):
                self._annotations.get(label, {}).pop(name, None)

    def reread(self) -> None:
        """Refresh the dicts that `opened` has handed out, after a change to the save."""
        self._reader = DictReader(self._folders)
        for node, value in self._open.values():
            value.clear()
            value.update(self._reader.value(node))
            if isinstance(value, Record):
                value.label = node[1]

    def close(self) -> None:
        self.write_back()
        self._open.clear()

    def change_class(self, old: str, new: str | None) -> None:
        """Rename a class, one of its fields, or an enum's member. Without `new`, drop it."""
        owner, dot, part = old.rpartition(".") if "." in old else (old, "", "")
        labels = {label for label in self._labels() if same_name(short(label), owner)}
        if labels and dot:
            self._change_part(labels, part, new and new.rpartition(".")[2])
        elif labels:
            self._change_label(labels, label_for_path(new) if new and ":" in new else new)

    def change_file(self, old: Path, new: Path | None) -> None:
        for node in self._nodes():
            if node[0] == "file" and new:
                path = self._folders.read(node[1], node[2].replace("\\", "/"))
                if path.absolute() == old:
                    node[1:3] = self._folders.write(new)[1:3]
        self.pending.files |= set() if new else {old}

    def _change_label(self, labels: set[str], new: str | None) -> None:
        for label in labels:
            _rename(self._annotations, label, new)
        for node in list(self._nodes()):
            if node[0] in ("object", "without", "enum") and node[1] in labels and new:
                node[1] = new
            elif not new:
                _take_out(node, lambda item: item[0] in ("object", "enum") and item[1] in labels)

    def _change_part(self, labels: set[str], old: str, new: str | None) -> None:
        for label in labels:
            _rename(self._annotations.get(label, {}), old, new)
        for node in list(self._nodes()):
            if node[0] == "object" and node[1] in labels:
                _rename(node[2], old, new)
            elif node[0] == "enum" and node[1] in labels and isinstance(node[2], str):
                members = (new if name == old else name for name in node[2].split("|"))
                node[2] = "|".join(filter(None, members)) or node[2]
            if not new:
                _take_out(node, lambda it: it[0] == "enum" and it[1] in labels and it[2] == old)

    def _labels(self) -> set[str]:
        labels = {node[1] for node in self._nodes() if node[0] in ("object", "without", "enum")}
        return labels - BUILT_IN_STEPS

    def _nodes(self) -> Iterator[list[Any]]:
        return nodes(self._own)


class WorldEditor(Editor):
    def __init__(self, saved: SavedWorld, folders: Folders) -> None:
        super().__init__(saved.annotations, folders, [])
        self.saved = saved
        self._files = unpack(saved.files, SavedFiles) if saved.files else None

    def each(self, name: str) -> list[dict[str, Any]]:
        self._unpack(lambda table: same_name(short(table.kind), name))
        found = [(i, node) for i, node in self._components() if same_name(short(node[1]), name)]
        return [self.opened(node) for _, node in sorted(found, key=lambda pair: pair[0])]

    def write_back(self) -> None:
        opened = [(i, node, node[2]) for i, node in self._components() if id(node) in self._open]
        super().write_back()
        for index, (tag, label, now), then in opened:
            changed = {key: old for key, old in then.items() if key not in now or now[key] != old}
            if changed := changed | dict.fromkeys(now.keys() - then.keys(), ADDED.written):
                self.pending.fields.append((index, [tag, label, changed]))

    def finish(self) -> Pending:
        self.saved.files = pack(self._files) if self._files else b""
        return self.pending

    def has_class(self, name: str) -> bool:
        return any(same_name(short(label), name) for label in self._labels())

    def has_type(self, name: str) -> bool:
        return fold(name) in (fold(own.get("type", "")) for own in self._fields_of("identity"))

    def change_other_names(self, old: str, new: str | None) -> None:
        _rename(self.saved.systems, old, new)
        self.pending.renames.append((old, new))

    def change_arrival(self, old: str, new: str | None) -> None:
        for door in self._fields_of("door"):
            arrive = door.get("arrive", "")
            if place_name(DictReader(self._folders).value(arrive)) == old:
                door["arrive"] = new or ""

    def change_file(self, old: Path, new: Path | None) -> None:
        super().change_file(old, new)
        edits = self.saved.map
        for name, node in list(edits.tilesets.items()):
            if not new and self._folders.read(*node[1:3]) == old:
                del edits.tilesets[name]
                self.pending.renames.append((name, None))

    def move_to(self, scene: Path) -> None:
        """The scene's file is another now, and the paths in it start from another folder."""
        old, self.saved.scene = self._folders, scene.name
        self._folders = Folders(scene.parent)
        for node in self._nodes():
            if node[0] == "file" and node[1]:
                node[1:3] = self._folders.write(old.read(*node[1:3]))[1:3]

    def change_type(self, old: str, new: str | None) -> None:
        old = fold(old)
        if not new:  # Its units go after the merge. Until then, its name is free for another type.
            self.pending.types.add(new := f"{old} {DROPPED}")

        def renamed(name: Any) -> Any:
            return new if isinstance(name, str) and fold(name) == old else name

        for fields in self._fields_of("identity"):
            if "type" in fields:
                fields["type"] = renamed(fields["type"])
            if "extends" in fields:
                fields["extends"] = ["tuple", list(map(renamed, fields["extends"][1]))]
        for fields in self._fields_of("chase"):
            fields |= {"target": renamed(fields["target"])} if "target" in fields else {}
        rename_units(self._steps(), renamed)
        for fields in self._fields_of("attachments"):
            for key in fields.keys() & {"types", "spawned"}:
                names = fields[key][1] if isinstance(fields[key], list) else [fields[key]]
                fields[key] = ["tuple", list(map(renamed, names))]
        if self._files:
            _rename(self._files.types, old, fold(new))
            self._files.camera.follow = renamed(self._files.camera.follow)
            for spawn in self._files.spawns:
                spawn.type = renamed(spawn.type)

    def change_class(self, old: str, new: str | None) -> None:
        """A Bar or a step follows the field that it names, and goes if that is dropped."""
        super().change_class(old, new)
        owner, _, part = old.partition(".")
        name = re.split("[.:]", new or "")[-1]

        def renamed(path: str) -> str | None:
            component, dot, field = path.partition(".")
            if not same_name(component, owner) or (part and fold(part) != fold(field)):
                return path
            return new and (f"{component}.{name}" if part else f"{name}{dot}{field}")

        for bar in self._fields_of("bar"):
            if isinstance(measured := bar.get("of"), str):
                bar["of"] = renamed(measured) or DROPPED
        rename_fields(self._steps(), renamed)

    def _steps(self) -> Iterator[list[Any]]:
        script = ["object", label_of(Script)]  # A game's own component may be called that too.
        return steps_in([node[2] for node in self._nodes() if node[:2] == script])

    def _change_label(self, labels: set[str], new: str | None) -> None:
        entities = self.saved.entities
        if not new:
            entities.tables = [table for table in entities.tables if table.kind not in labels]
            drop_steps(self._steps(), labels)
        self._unpack_holders(labels, new)
        super()._change_label(labels, new)
        for table in entities.tables:
            table.kind = new if new and table.kind in labels else table.kind
        if not new:
            dropped = {id(node) for _, node in self._components() if node[1] in labels}
            entities.plain = [pair for pair in entities.plain if id(pair[1]) not in dropped]
            for parts in self._descriptions():
                parts[:] = [part for part in parts if part[1] not in labels]

    def _change_part(self, labels: set[str], old: str, new: str | None) -> None:
        for table in self.saved.entities.tables:
            if table.kind in labels:
                _rename(table.columns, old, new)
                _rename(table.members, old, new)
        self._unpack_holders(labels, new)
        super()._change_part(labels, old, new)

    def _unpack_holders(self, enums: set[str], new: str | None) -> None:
        """Before dropping enum members, unpack the tables that use them: a column has no gaps."""
        if not new:
            self._unpack(lambda t: any(m[1] in enums for ms in t.members.values() for m in ms))

    def _unpack(self, wanted: Callable[[SavedTable], bool]) -> None:
        """Turn some tables into plain components, which can be edited one by one."""
        entities = self.saved.entities
        for table in [table for table in entities.tables if wanted(table)]:
            entities.tables = [other for other in entities.tables if other is not table]
            entities.plain += rows(table, entities.ids.shape[0])

    def _components(self) -> list[tuple[int, Value]]:
        tagged = (pair for pair in self.saved.entities.plain if isinstance(pair[1], list))
        return [pair for pair in tagged if pair[1][0] in ("object", "enum")]

    def _descriptions(self) -> list[list[Value]]:
        if not (files := self._files):
            return []
        return [*files.types.values(), *(spawn.parts for spawn in files.spawns), files.defaults]

    def _fields_of(self, name: str) -> Iterator[dict[str, Value]]:
        for node in self._nodes():
            if node[0] == "object" and same_name(short(node[1]), name):
                yield node[2]

    def _nodes(self) -> Iterator[list[Any]]:
        entities, edits = self.saved.entities, self.saved.map
        for table in entities.tables:
            yield from nodes(["object", table.kind, fields] for fields in table.shared or [{}])
            yield from nodes(member for members in table.members.values() for member in members)
        yield from nodes(value for _, value in [*entities.plain, *self.pending.fields])
        yield from nodes([*edits.settings.values(), *edits.tilesets.values()])
        yield from nodes(part for parts in self._descriptions() for part in parts)


def _forms(value: Value) -> set[tuple[str, str, object]]:
    """The class, the name and the sort of contents of each field in a value."""
    fields = ((n[1], *item) for n in nodes([value]) if n[0] == "object" for item in n[2].items())
    return {(label, name, v[0] if isinstance(v, list) else type(v)) for label, name, v in fields}


def _rename(table: MutableMapping[str, Any], old: str, new: str | None) -> None:
    if old in table:
        value = table.pop(old)
        if new:
            table[new] = value


def _take_out(node: list[Any], is_dropped: Callable[[Value], bool]) -> None:
    """Remove dropped values from an object or a container. A field then takes its default."""

    def keep(item: Value) -> bool:
        return not (isinstance(item, list) and is_dropped(item))

    if node[0] == "object":
        for name in [name for name, item in node[2].items() if not keep(item)]:
            del node[2][name]
    elif node[0] in SEQUENCES or node[0] == "deque":
        node[-1] = list(filter(keep, node[-1]))
    elif node[0] in MAPPINGS or node[0] == "defaultdict":
        node[-1] = [pair for pair in node[-1] if all(map(keep, pair))]
