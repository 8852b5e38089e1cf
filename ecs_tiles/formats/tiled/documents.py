"""Opens any of Tiled's files as a table in the shape of its JSON format.

XML is recast in that shape here, so that everything else is written once for both formats.
"""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.files import read_bytes
from ecs_tiles.formats.tiled.elements import Table, check

JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
# Groups, and class properties at two elements a level, may both nest to the limit.
XML_DEPTH = 4 * limits.NESTING


def open_document(path: Path, kind: str) -> Table:
    """The contents of a file that should hold a `kind`: a map, a tileset or a template."""
    content = read_bytes(path)
    if path.suffix.lower() in JSON_SUFFIXES:
        document = _parse_json(content, path)
        found = document.get("type", kind) if isinstance(document, dict) else "JSON value"
    else:
        root = _parse_xml(content, path)
        document, found = _table(root, path, 0), root.tag
    if found != kind:
        raise DataError(f"{path}: holds a {found!s:.40}, not a Tiled {kind}.")
    return dict(document)


def open_project(path: Path) -> Any:
    return _parse_json(read_bytes(path), path)


def open_object_types(path: Path) -> list[Table]:
    """The contents of a file of object types, as Tiled wrote them before 1.9."""
    content = read_bytes(path)
    if path.suffix.lower() in JSON_SUFFIXES:
        return check(_parse_json(content, path), list[Table], str(path))
    types: list[Table] = []
    for element in _parse_xml(content, path).iter("objecttype"):
        members = [
            member | {"value": member.get("default", member["value"])}
            for member in _table(element, path, 0).get("items", [])
        ]
        types.append({"name": element.get("name", ""), "properties": members})
    return types


def _parse_json(content: bytes, path: Path) -> Any:
    try:
        return msgspec.json.decode(content.decode("utf-8-sig"))
    except (ValueError, msgspec.DecodeError) as error:
        raise DataError(f"{path}: not JSON in UTF-8: {error}.") from None
    except RecursionError:
        raise DataError(f"{path}: nested deeper than the limit of {limits.NESTING}.") from None


def _parse_xml(content: bytes, path: Path) -> Element:
    def refuse_declarations(name: str, system: object, public: object, declares: int) -> None:
        if declares:
            raise ValueError("it declares entities of its own, which Tiled never does")

    tree = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = tree.start
    parser.EndElementHandler = tree.end
    parser.CharacterDataHandler = tree.data
    parser.StartDoctypeDeclHandler = refuse_declarations
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise DataError(f"{path}: cannot be read as XML: {error}.") from None
    return tree.close()


def _table(element: Element, path: Path, depth: int) -> Table:
    """An element's attributes, and its children under the keys that JSON has for them."""
    if depth > XML_DEPTH:
        raise DataError(f"{path}: nested deeper than the limit of {limits.NESTING}.")
    table: Table = {key: value.strip() for key, value in element.attrib.items()}
    lists: dict[str, list[Table]] = {}
    for child in element:
        if child.tag == "tile" and element.tag in ("data", "chunk"):
            continue  # Cells are many; `_cells` reads them without a table for each.
        inner = _table(child, path, depth + 1)
        match element.tag, child.tag:
            case ("template", "tileset" | "object") | ("tile", "objectgroup") | (_, "tileoffset"):
                table[child.tag] = inner
            case _, tag if tag in LAYER_TYPES:
                lists.setdefault("layers", []).append(inner | {"type": LAYER_TYPES[tag]})
            case _, "tileset" | "tile" | "object" | "frame":
                lists.setdefault(child.tag + "s", []).append(inner)
            case _, "chunk":
                lists.setdefault("chunks", []).append(inner | _cells(child))
            case _, "property" | "item":
                lists.setdefault("items", []).append(inner | {"value": _value(child, inner)})
            case _, "properties":
                table["properties"] = inner.get("items", [])
            case _, "animation":
                table["animation"] = inner.get("frames", [])
            case _, "data":
                table |= inner | _cells(child)
            case _, "image":
                table["image"] = inner.get("source", "")
                table |= {f"image{side}": inner.get(side) or 0 for side in ("width", "height")}
                table["imagedata"] = inner.get("data", "")
                table["transparentcolor"] = inner.get("trans", "")
            case _, "ellipse" | "capsule" | "point":
                table[child.tag] = True
            case _, "polygon" | "polyline":
                pairs = (pair.partition(",") for pair in inner.get("points", "").split())
                table[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
            case _, "text":
                table["text"] = inner | {"text": child.text or ""}
    return table | lists


def _cells(element: Element) -> Table:
    """The cells of a layer or chunk as text. One element for each becomes CSV."""
    gids = [tile.get("gid", "0") for tile in element.findall("tile")]
    return {"data": ",".join(gids) if gids else element.text or ""}


def _value(element: Element, table: Table) -> Any:
    match table.get("type", "string"):
        case "class":
            return table.get("properties", [])
        case "list":
            return table.get("items", [])
        case _:  # Text of several lines is the element's content.
            return element.get("value", element.text or "")
