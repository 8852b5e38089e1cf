"""`ecs-tiles schema`: what editors need to complete and check a game's files."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ecs_tiles.ecs.component import NAMED
from ecs_tiles.formats.convert import is_flags
from ecs_tiles.formats.fields import FieldType
from ecs_tiles.formats.files import find
from ecs_tiles.formats.scene_file import SceneFile, Spawn
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.tools.declarations import as_data, doc_of, fields_of
from ecs_tiles.tools.modules import import_modules
from ecs_tiles.tools.output import write_file
from ecs_tiles.tools.reference import reference_page
from ecs_tiles.tools.tiled_types import tiled_types

Schema = dict[str, Any]

DRAFT = "http://json-schema.org/draft-07/schema#"
TYPES = {float: "number", int: "integer", bool: "boolean", str: "string"}
KEYWORDS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
    "pattern": "pattern",
    "min_length": "minLength",
    "max_length": "maxLength",
}


def schema(
    units: Sequence[Path], modules: Sequence[str], output: Path, reference: Path | None
) -> None:
    units = units or [path for path in [Path("units.toml")] if path.is_file()]
    import_modules(modules, beside=units[0] if units else None)
    if reference:
        write_file(reference, reference_page(NAMED.values()).encode())
        print(f"Wrote {reference}")
        return
    types = UnitTypes()
    types.load([find(str(path), Path(), "schema") for path in units])
    documents = {
        "units.schema.json": units_schema(types),
        "scene.schema.json": scene_schema(types),
        "propertytypes.json": tiled_types(types),
    }
    for name, document in documents.items():
        write_file(output / name, f"{json.dumps(document, indent=2)}\n".encode())
        print(f"Wrote {output / name}")


def units_schema(type_names: Iterable[str] = ()) -> Schema:
    tables, name = _Tables(), _offering(type_names)
    extends = {
        "description": "The type or types to start from. They merge field by field; later wins.",
        "anyOf": [name, {"type": "array", "items": name}],
    }
    unit = _table({"extends": extends, **tables.components()}) | {"description": "A unit type."}
    return tables.document("Unit types", {"type": "object", "additionalProperties": unit})


def scene_schema(type_names: Iterable[str] = ()) -> Schema:
    tables = _Tables()
    scene: Schema = tables.table(SceneFile) | {"required": ["map"]}
    spawn = tables.table(Spawn)
    spawn["properties"]["type"] |= _offering(type_names)
    spawn["properties"] = tables.components() | spawn["properties"]
    scene["properties"]["spawn"] |= {"type": ["array", "object"], "items": tables.refer(Spawn)}
    scene["properties"]["spawn"] |= {"if": {"type": "object"}, "then": tables.refer(Spawn)}
    tables.definitions[tables.names[Spawn]] = spawn
    return tables.document("A scene", scene)


def _offering(names: Iterable[str]) -> Schema:
    """Any text, with these to complete. So a new type needs no new schema."""
    known = list(names)
    return {"anyOf": [{"enum": known}, {"type": "string"}]} if known else {"type": "string"}


def _table(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


class _Tables:
    """Makes the schemas of annotations, and keeps those of the dataclasses that they refer to."""

    def __init__(self) -> None:
        self.names: dict[type[Any], str] = {}
        self.definitions: Schema = {}

    def document(self, title: str, body: Schema) -> Schema:
        return {"$schema": DRAFT, "title": title, **body, "definitions": self.definitions}

    def components(self) -> Schema:
        """No field is required, since a base or a spawn may give it. `false` leaves one out."""
        return {
            name: self.table(kind) | {"type": ["object", "boolean"], "required": []}
            for name, kind in sorted(NAMED.items())
        }

    def table(self, kind: type[Any]) -> Schema:
        properties = {}
        for field in fields_of(kind):
            doc = f"{field.doc} Set by the engine." if field.internal else field.doc
            notes = {"description": doc or None, "default": as_data(field.default)}
            known = {key: note for key, note in notes.items() if note is not None}
            properties[field.name] = self.value(field.type) | known
        required = [field.name for field in fields_of(kind) if field.required]
        notes = {"description": doc_of(kind), "required": required}
        return _table(properties) | {key: note for key, note in notes.items() if note}

    def refer(self, kind: type[Any]) -> Schema:
        if kind not in self.names:
            taken = kind.__name__ in self.names.values()
            self.names[kind] = f"{kind.__name__}{len(self.names) if taken else ''}"
            self.definitions[self.names[kind]] = self.table(kind)
        # In this draft, a description beside a bare reference would be ignored.
        return {"allOf": [{"$ref": f"#/definitions/{self.names[kind]}"}]}

    def value(self, declared: FieldType) -> Schema:
        shape = declared.in_data()
        match shape.form:
            case "single":
                limits = {
                    keyword: getattr(meta, name)
                    for meta in shape.marks
                    for name, keyword in KEYWORDS.items()
                    if getattr(meta, name, None) is not None
                }
                return {"type": TYPES[shape.kind], **limits}
            case "path":
                return {"type": "string", "minLength": 1}
            case "choice" if is_flags(shape):
                flag = {"enum": list(shape.choices)}
                return {"anyOf": [flag, {"type": "array", "items": flag}]}
            case "choice":
                return {"enum": list(shape.choices)}
            case "either":
                return {"anyOf": [self.value(part) for part in shape.parts]}
            case "list" if shape.fixed:
                items, length = [self.value(part) for part in shape.parts], len(shape.parts)
                each = items[0] if items == items[:1] * length else items
                form = ["array", "string"] if shape.spelling() else "array"
                return {"type": form, "items": each, "minItems": length, "maxItems": length}
            case "list":
                item = self.value(shape.parts[0])
                alone = item.get("type") == "string"  # One name where several may stand.
                if "enum" in item:
                    return {"anyOf": [item, {"type": "array", "items": item}]}
                return {"type": ["array", "string"] if alone else "array", "items": item}
            case "named":
                return {"type": "object", "additionalProperties": self.value(shape.parts[-1])}
            case "table":
                return self.refer(shape.kind)
            case "variant":
                return {"anyOf": list(map(self.refer, shape.choices.values()))}
            case _:
                return {}
