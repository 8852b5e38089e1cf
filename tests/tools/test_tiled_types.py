"""The custom types, through what Tiled does with them, and back."""

import enum
import json
from dataclasses import dataclass, field
from pathlib import Path

import pygame
import pytest

from ecs_tiles import component, load_scene
from ecs_tiles.components import Body, Direction, Door, Facing, Patrol, Sprite, Wander
from ecs_tiles.tools.cli import main


class Sense(enum.Flag):
    SIGHT = 1
    SMELL = 2
    SOUND = 4


@dataclass
class Den:
    depth: int = 0
    picture: Path | None = None


@component
class Tracker:
    dens: list[Den] = field(default_factory=list)
    senses: Sense = Sense.SIGHT
    favourite: Facing | None = None
    reach: float | None = None
    note: str | None = None
    seed: int = 2**40
    howls: list[Path] = field(default_factory=list)


UNITS = """
[wolf]
sprite = { sheet = "wolf.png", frame = [8, 8] }
body = { blocks = false, crosses = ["ground", "wall"] }
wander = { speed = 40, radius = 64 }
patrol = { speed = 30 }
tracker = { senses = ["smell", "sound"], howls = ["wolf.png"] }
door = {}
"""
KINDS = Sprite, Body, Wander, Patrol, Tracker, Direction


@pytest.fixture
def types(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pygame.image.save(pygame.Surface((8, 8)), "wolf.png")
    Path("units.toml").write_text(UNITS)
    Path("maps").mkdir()
    assert main(["schema"]) == 0
    return {own["name"]: own for own in json.loads(Path("schema/propertytypes.json").read_text())}


def imported(types):
    Path("game.tiled-project").write_text(json.dumps({"propertyTypes": [*types.values()]}))


def stored(member, values):
    return {"name": member["name"], "type": "class", "propertytype": member["propertyType"]} | {
        "value": member["value"] | values
    }


def edited(types, name, **edits):
    """Tiled stores what the object's class sets for the property, with the edits."""
    return stored(next(m for m in types["wolf"]["members"] if m["name"] == name), edits)


def resolved(types):
    """Tiled's export with "Resolve object types and properties" stores every member."""
    return [
        stored(member, {m["name"]: m["value"] for m in types[member["propertyType"]]["members"]})
        for member in types["wolf"]["members"]
    ]


def wolf(properties, *kinds, name="wolf"):
    thing = {"id": 1, "type": name, "width": 24, "height": 16, "properties": properties}
    layer = {"type": "objectgroup", "objects": [thing]}
    size = {"width": 9, "height": 9, "tilewidth": 8, "tileheight": 8}
    Path("maps/a.tmj").write_text(json.dumps(size | {"layers": [layer]}))
    Path("scene.toml").write_text("map = 'maps/a.tmj'\nunits = 'units.toml'")
    world = load_scene("scene.toml")
    return [world.get(1, kind) if world.has(1, kind) else None for kind in kinds]


def test_tiled_shows_the_types_own_values(types):
    shown = {
        m["name"]: m["value"] for m in types[edited(types, "wander")["propertytype"]]["members"]
    }
    assert (shown["speed"], shown["radius"]) == (40, 64)
    assert types["tracker.senses"]["valuesAsFlags"]


@pytest.mark.parametrize("with_project", [False, True])
def test_an_edit_leaves_the_other_fields_to_the_unit_file(types, with_project):
    if with_project:
        imported(types)
    Path("units.toml").write_text(UNITS.replace("speed = 40", "speed = 90"))
    edits = [edited(types, "wander", radius=200), edited(types, "body", blocks=True)]
    wander, body = wolf(edits, Wander, Body)
    assert (wander.speed, wander.radius) == (90, 200)
    assert (body.blocks, body.crosses) == (True, ("ground", "wall"))


@pytest.mark.parametrize("with_project", [False, True])
def test_a_resolved_export_gives_the_same_unit(types, with_project):
    expected = wolf([], *KINDS, Door)
    if with_project:
        imported(types)
    assert wolf(resolved(types), *KINDS, Door) == expected
    assert expected[-1].size == (24, 16)


def test_a_project_that_is_out_of_date_does_not_hold_the_type_back(types):
    imported(types)
    Path("units.toml").write_text("[wolf]\nwander.speed = 90")
    assert wolf([], Wander, Body) == [Wander(speed=90), None]
    assert wolf(resolved(types), Wander)[0].speed == 90


def test_values_that_tiled_copied_from_the_class_of_an_older_schema_are_not_edits(types):
    [member] = [m for m in types["wolf"]["members"] if m["name"] == "wander"]
    member |= {"propertyType": "wander component", "value": {"speed": 40, "radius": 64}}
    imported(types)
    Path("units.toml").write_text(UNITS.replace("speed = 40", "speed = 90"))
    [wander] = wolf([edited(types, "wander", radius=200)], Wander)
    assert (wander.speed, wander.radius) == (90, 200)


def test_a_components_class_added_by_hand_sets_only_what_is_set(types):
    del types["wolf"]
    imported(types)
    body = {"name": "body", "propertyType": "body component", "value": {}}
    [found] = wolf([stored(body, {"blocks": True})], Body)
    assert (found.blocks, found.crosses) == (True, ("ground", "wall"))


def test_the_defaults_of_a_games_own_classes_set_fields(types):
    pace = {"type": "class", "name": "Pace", "members": [{"name": "speed", "value": 7}]}
    types["wolf"]["members"] = [
        {"name": "wander", "type": "class", "propertyType": "Pace", "value": {}},
        {"name": "patrol.speed", "type": "float", "value": 8},
        {"name": "sprite.frame", "type": "string", "value": ""},
    ]
    imported(types | {"Pace": pace})
    wander, patrol, sprite = wolf([], Wander, Patrol, Sprite)
    assert (wander.speed, wander.radius, patrol.speed, sprite.frame) == (7, 64, 8, (8, 8))


def test_a_list_of_classes_fills_a_list_of_dataclasses(types):
    members = [("depth", "int", 3), ("picture", "file", ""), ("smell", "string", "damp")]
    members = [{"name": name, "type": kind, "value": value} for name, kind, value in members]
    imported({"Den": {"type": "class", "name": "Den", "members": members}})
    dens = [{"type": "class", "propertytype": "Den", "value": own} for own in ({}, {"depth": 5})]
    [tracker] = wolf([{"name": "tracker.dens", "type": "list", "value": dens}], Tracker)
    assert tracker.dens == [Den(3), Den(5)]


def test_a_class_that_is_no_unit_type_can_make_doors(types):
    door = {"name": "door", "type": "class", "propertyType": "door component"}
    members = [door | {"value": {"arrive": "3, 4"}}]
    imported(
        types | {"": {"type": "class", "name": "Exit", "useAs": ["object"], "members": members}}
    )
    assert wolf([], Door, name="Exit") == [Door(arrive=(3, 4), size=(24, 16))]


def test_enums_saved_as_numbers_go_by_their_names(types):
    ways = {"type": "enum", "name": "Way", "storageType": "int", "values": ["Left", "Up"]}
    kinds = ways | {"name": "Kinds", "values": ["wall", "lava", "ground"], "valuesAsFlags": True}
    senses = kinds | {"name": "Senses", "values": ["sound", "sight"]}
    imported({"Way": ways, "Kinds": kinds, "Senses": senses})
    given = [("direction", "Way", 0), ("body.crosses", "Kinds", 5), ("tracker.senses", "Senses", 3)]
    listed = [{"name": n, "type": "int", "propertytype": t, "value": v} for n, t, v in given]
    direction, body, tracker = wolf(listed, Direction, Body, Tracker)
    assert (direction.facing, body.crosses) == (Facing.LEFT, ("wall", "ground"))
    assert tracker.senses == Sense.SOUND | Sense.SIGHT


def test_flags_with_none_ticked_are_empty(types):
    edits = [edited(types, "tracker", senses=""), {"name": "body.crosses", "value": ""}]
    tracker, body = wolf(edits, Tracker, Body)
    assert (tracker.senses, body.crosses) == (Sense(0), ())


def test_a_colour_sets_a_tint(types):
    as_property = {"name": "sprite.tint", "type": "color", "value": "#ff010203"}
    for given in as_property, edited(types, "sprite", tint="#ff010203"):
        assert wolf([given], Sprite)[0].tint == (1, 2, 3)


def test_a_file_in_a_json_template_is_relative_to_the_template(types):
    template = {"object": {"properties": [edited(types, "sprite", sheet="wolf.png")]}}
    Path("wolf.tj").write_text(json.dumps(template))
    wolf([])
    text = Path("maps/a.tmj").read_text().replace('"id": 1', '"id": 1, "template": "../wolf.tj"')
    Path("maps/a.tmj").write_text(text)
    assert load_scene("scene.toml").get(1, Sprite).sheet == Path("wolf.png").absolute()
