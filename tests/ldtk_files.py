"""Small LDtk projects, in the form that LDtk's JSON reference gives."""

import json
from itertools import count

import numpy as np
import pygame

COLUMNS, ROWS = 4, 2
_uids = count(100)


def tile_pixels(number, side=8):
    """By `[y, x]`. Every tile is unlike the others, and unlike itself when flipped."""
    y, x = np.mgrid[:side, :side]
    return np.dstack([x * 0 + 30 * number + 20, x * 200 // side, y * 200 // side]).astype(np.uint8)


def write_tileset(path, side=8, padding=0, spacing=0):
    size = [2 * padding + n * (side + spacing) - spacing for n in (COLUMNS, ROWS)]
    picture = pygame.Surface(size)
    for number in range(COLUMNS * ROWS):
        tile = pygame.surfarray.make_surface(tile_pixels(number, side).swapaxes(0, 1))
        picture.blit(tile, source(number, side, padding, spacing))
    pygame.image.save(picture, path)
    return {
        "uid": 1,
        "identifier": "Land",
        "relPath": path.name,
        "pxWid": size[0],
        "pxHei": size[1],
        "tileGridSize": side,
        "padding": padding,
        "spacing": spacing,
    }


def source(number, side=8, padding=0, spacing=0):
    return [padding + n * (side + spacing) for n in (number % COLUMNS, number // COLUMNS)]


def tile(number, x, y, f=0, a=1, **cut):
    return {"px": [x, y], "src": source(number, **cut), "f": f, "t": number, "d": [0], "a": a}


def layer(name, kind, grid=8, offset=(0, 0), definition=(), **more):
    return {
        "__identifier": name,
        "__type": kind,
        "__gridSize": grid,
        "__opacity": 1,
        "__pxTotalOffsetX": offset[0],
        "__pxTotalOffsetY": offset[1],
        "__tilesetDefUid": None,
        "layerDefUid": (uid := next(_uids)),
        "visible": True,
        "intGridCsv": [],
        "autoLayerTiles": [],
        "gridTiles": [],
        "entityInstances": [],
        "definition": {"uid": uid, "identifier": name, **dict(definition)},
    } | more


def painted(name, *tiles, **more):
    return layer(name, "Tiles", gridTiles=list(tiles), **{"__tilesetDefUid": 1} | more)


def auto(name, *tiles, **more):
    return layer(name, "AutoLayer", autoLayerTiles=list(tiles), **{"__tilesetDefUid": 1} | more)


def int_grid(name, rows, *tiles, **more):
    """`rows` has a digit for each value, and spaces between rows. 1 is wall; 2 and 3 are wet."""
    definition = {
        "intGridValues": [
            {"value": 3, "identifier": "swamp", "color": "#00ff00", "groupUid": 1},
            {"value": 1, "identifier": "wall", "color": "#ff0000", "groupUid": 0},
            {"value": 2, "identifier": "water", "color": "#0000ff", "groupUid": 1},
        ],
        "intGridValuesGroups": [{"uid": 1, "identifier": "wet"}],
    }
    more |= {"intGridCsv": list(map(int, rows.replace(" ", ""))), "autoLayerTiles": list(tiles)}
    more |= {"__tilesetDefUid": 1 if tiles else None}
    return layer(name, "IntGrid", definition=definition, **more)


def entities(*items, **more):
    return layer("Entities", "Entities", entityInstances=list(items), **more)


def entity(identifier, x, y, size=(8, 8), pivot=(0, 0), iid=None, **fields):
    """Each field is a type and a value."""
    return {
        "__identifier": identifier,
        "__pivot": pivot,
        "__tags": [],
        "iid": iid or f"{identifier}-{x}-{y}",
        "width": size[0],
        "height": size[1],
        "px": [x, y],
        "fieldInstances": field_list(fields),
    }


def field_list(fields):
    return [{"__identifier": n, "__type": kind, "__value": v} for n, (kind, v) in fields.items()]


def reference(iid, level):
    return "EntityRef", {
        "entityIid": iid,
        "levelIid": f"iid-{level}",
        "layerIid": "",
        "worldIid": "",
    }


def level(name, *layers, at=(0, 0), size=(32, 24), **more):
    """The layers are given back to front, though the file has them the other way round."""
    for each in layers:
        each["__cWid"], each["__cHei"] = (-(-side // each["__gridSize"]) for side in size)
    return {
        "identifier": name,
        "iid": f"iid-{name}",
        "worldX": at[0],
        "worldY": at[1],
        "worldDepth": 0,
        "pxWid": size[0],
        "pxHei": size[1],
        "__bgColor": "#000000",
        "bgRelPath": None,
        "externalRelPath": None,
        "fieldInstances": [],
        "layerInstances": list(layers[::-1]),
    } | more


def write_project(path, *levels, tileset=(), cut=(), **more):
    land = write_tileset(path.with_name("land.png"), **dict(cut)) | dict(tileset)
    every = [*levels, *(each for world in more.get("worlds", ()) for each in world["levels"])]
    definitions = [each["definition"] for own in every for each in own["layerInstances"] or ()]
    project = {
        "jsonVersion": "1.5.3",
        "worldLayout": "Free",
        "defs": {"layers": definitions, "entities": [], "tilesets": [land]},
        "levels": levels,
        "worlds": [],
    }
    path.write_text(json.dumps(project | more), "utf-8")
    return path
