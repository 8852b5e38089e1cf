"""Objects, and the templates that they are made from."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.files import find
from ecs_tiles.formats.map_data import MapObject, Properties, Text
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.documents import open_document
from ecs_tiles.formats.tiled.properties import PropertyReader, inherit, read_color

SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
STYLES = ("bold", "italic", "underline", "strikeout", "kerning", "wrap")


class ForeignTileset(NamedTuple):
    """The tileset that a template's gid counts in, which the map may number otherwise."""

    path: Path
    first_gid: int


Renumber = Callable[[int, ForeignTileset | None, str], int]
"""Gives the map's gid for an object's, or raises under the given place."""


class _Resolved(NamedTuple):
    """An object with its templates worked in."""

    fields: elements.Table
    properties: Properties
    tileset: ForeignTileset | None


class ObjectReader:
    """Reads the objects of one map and its tilesets, opening each template once.

    They get only the properties that they and their templates state.
    """

    def __init__(self, properties: PropertyReader) -> None:
        self._properties = properties
        self._templates: dict[tuple[Path, str], _Resolved] = {}

    def read(self, raw: elements.Table, folder: Path, where: str, renumber: Renumber) -> MapObject:
        where = f"{where}: object {raw.get('id', 0)!s:.20}"
        fields, properties, tileset = self._resolve(raw, folder, where, ())
        found = elements.check(fields, elements.Object, where)
        shapes = (shape for shape in SHAPES if getattr(found, shape) not in (None, False))
        shape: Any = "tile" if found.gid else next(shapes, "rectangle")
        return MapObject(
            id=found.id,
            name=found.name,
            class_name=found.class_name,
            shape=shape,
            x=found.x,
            y=found.y,
            width=found.width,
            height=found.height,
            rotation=found.rotation,
            points=tuple((point.x, point.y) for point in found.polygon or found.polyline or ()),
            gid=found.gid and renumber(found.gid, tileset, where),
            text=_text(found.text, where) if found.text else None,
            visible=found.visible,
            opacity=min(found.opacity, 1.0),
            properties=properties,
        )

    def _resolve(
        self, raw: elements.Table, folder: Path, where: str, open_templates: tuple[Path, ...]
    ) -> _Resolved:
        own = elements.check(raw, elements.Object, where)
        properties = self._properties.read(own, folder, where)
        fields = raw | {"class": own.class_name or own.type, "properties": None}
        if not own.template:
            return _Resolved(fields, properties, None)
        key = folder, own.template
        if key not in self._templates:
            path = find(own.template, folder, f"{where}: template")
            self._templates[key] = self._open_template(path, open_templates)
        base = self._templates[key]
        # To Tiled, these override nothing while they are blank.
        for name in ("name", "class", "gid", "width", "height"):
            if fields.get(name) in ("", "0", 0):
                del fields[name]
        replaced = SHAPES if any(fields.get(shape) for shape in SHAPES) else ()
        kept = {name: value for name, value in base.fields.items() if name not in replaced}
        tileset = None if own.gid else base.tileset
        return _Resolved(kept | fields, inherit(base.properties, properties), tileset)

    def _open_template(self, path: Path, open_templates: tuple[Path, ...]) -> _Resolved:
        if path in open_templates:
            raise DataError(f"{path}: the template includes itself.")
        if len(open_templates) >= limits.NESTING:
            raise DataError(f"{path}: templates nest deeper than the limit of {limits.NESTING}.")
        template = elements.check(open_document(path, "template"), elements.Template, str(path))
        resolved = self._resolve(template.object, path.parent, str(path), (*open_templates, path))
        if link := template.tileset:
            source = find(link.source, path.parent, f"{path}: tileset")
            return resolved._replace(tileset=ForeignTileset(source, link.firstgid))
        return resolved


def _text(text: elements.Text, where: str) -> Text:
    return Text(
        text=text.text,
        font=text.fontfamily,
        size=text.pixelsize,
        color=read_color(text.color, f"{where}: color") or Text.color,
        styles=frozenset(style for style in STYLES if getattr(text, style)),
        align=(text.halign, text.valign),
    )
