"""The tree of groups and layers, flattened: each layer gets what its groups add."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import Depth, Layer, Properties, property_named
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.class_defaults import ClassDefaults
from ecs_tiles.formats.tiled.documents import LAYER_TYPES
from ecs_tiles.formats.tiled.properties import inherit, read_color

DEPTHS = {depth.value: depth for depth in Depth}


class Leaf(NamedTuple):
    """A layer whose contents are still to be read."""

    settings: Layer
    found: elements.Layer
    where: str


def flatten(
    entries: list[elements.Table], path: Path, classes: ClassDefaults, warnings: list[str]
) -> list[Leaf]:
    """The layers that are not groups, in file order."""
    leaves = []
    for number, leaf in enumerate(_walk(entries, Layer(), (), path, classes, warnings), 1):
        if number > limits.LAYERS:
            raise DataError(f"{path}: has more layers than the limit of {limits.LAYERS:,}.")
        if leaf.found.type != "group":
            leaves.append(leaf)
    return leaves


def _walk(
    entries: list[elements.Table],
    parent: Layer,
    groups: tuple[str, ...],
    path: Path,
    classes: ClassDefaults,
    warnings: list[str],
) -> Iterator[Leaf]:
    for entry in entries:
        name = "/".join([*groups, f"{entry.get('name', '')!s:.80}"])
        where = f'{path}: layer "{name}"'
        if len(groups) > limits.NESTING:
            raise DataError(f"{where}: groups nest deeper than the limit of {limits.NESTING}.")
        found = elements.check(entry, elements.Layer, where)
        if found.type not in LAYER_TYPES.values():
            near = hint(found.type, LAYER_TYPES.values())
            raise DataError(f'{where}: type: "{found.type}" is no kind of layer.{near}')
        stated = classes.reader.read(found, path.parent, where)
        properties = classes.added(stated, found.class_name, "layer")
        leaf = Leaf(_settings(found, parent, properties, where, warnings), found, where)
        leaf.settings.groups = groups
        yield leaf
        if found.type == "group":
            inside = (*groups, found.name)
            yield from _walk(found.layers, leaf.settings, inside, path, classes, warnings)


def _settings(
    found: elements.Layer, parent: Layer, properties: Properties, where: str, warnings: list[str]
) -> Layer:
    depth = property_named(properties, "depth")
    if depth not in (None, "") and fold(str(depth)) not in DEPTHS:
        # Another game's map may mean something else by the word, so it still loads.
        warnings.append(f'{where}: depth "{depth}" has no effect.{hint(str(depth), DEPTHS)}')
    tint = read_color(found.tintcolor, f"{where}: tintcolor") or Layer.tint
    if found.tintcolor and not found.tintcolor.startswith("#"):
        warnings.append(f'{where}: tintcolor has no effect without its "#", as in Tiled.')
        tint = Layer.tint
    red, green, blue, alpha = (round(a * b / 255) for a, b in zip(tint, parent.tint, strict=True))
    # Before Tiled 0.15, x and y placed an image layer.
    x, y = (found.x, found.y) if found.type == "imagelayer" else (0.0, 0.0)
    layer = Layer(
        name=found.name,
        class_name=found.class_name,
        visible=parent.visible and found.visible,
        opacity=parent.opacity * min(found.opacity, 1.0),
        tint=(red, green, blue, alpha),
        offset=(
            parent.offset[0] + (x if found.offsetx is None else found.offsetx),
            parent.offset[1] + (y if found.offsety is None else found.offsety),
        ),
        parallax=(parent.parallax[0] * found.parallaxx, parent.parallax[1] * found.parallaxy),
        blend=found.mode,  # Tiled draws layer by layer, so a group's mode has no effect.
        depth=DEPTHS.get(fold(str(depth)), parent.depth),
        properties=inherit(parent.properties, properties),
    )
    elements.check(layer.offset, tuple[elements.Number, ...], f"{where}: offset with its groups'")
    elements.check(
        layer.parallax, tuple[elements.Factor, ...], f"{where}: parallax with its groups'"
    )
    return layer
