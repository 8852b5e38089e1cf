import json
from dataclasses import field

import pytest

from ecs_tiles import DataError, Entity, component, load_scene
from ecs_tiles.components import Chase, GridCell, Patrol


@component
class Lever:
    gate: Entity = 0
    lamps: list[Entity] = field(default_factory=list)
    room: str = ""


def thing(id, kind="", fields=(), **properties):
    listed = [
        {"name": name.replace("_", "."), "type": "object" if type(value) is int else "string"}
        | {"value": value}
        for name, value in properties.items()
    ]
    return {"id": id, "type": kind, "x": 5, "y": 5, "properties": listed, **dict(fields)}


@pytest.fixture
def load(tmp_path):
    def load(*objects):
        layer = {"type": "objectgroup", "name": "Units", "objects": objects}
        size = {"width": 9, "height": 9, "tilewidth": 10, "tileheight": 10}
        data = {**size, "orientation": "orthogonal", "tilesets": [], "layers": [layer]}
        (tmp_path / "map.tmj").write_text(json.dumps(data))
        (tmp_path / "units.toml").write_text("[prop]")
        (tmp_path / "scene.toml").write_text('map = "map.tmj"\nunits = "units.toml"')
        return load_scene(tmp_path / "scene.toml")

    return load


def test_a_reference_becomes_the_objects_entity_even_if_that_comes_later(load):
    world = load(
        thing(70, "prop", {"name": "lever"}, lever_gate=50, lever_lamps="50, 70", chase_target=50),
        thing(50, "prop", {"name": "gate"}, lever_gate=0),
    )
    lever, gate = world.find("lever"), world.find("gate")
    assert world.get(lever, Lever) == Lever(gate, [gate, lever])
    assert world.get(lever, Chase).target == gate
    assert not world.has(gate, Lever)


@pytest.mark.parametrize("name", ["", "line", "rounds"])
def test_a_route_is_the_very_object_whether_its_name_is_missing_shared_or_its_own(load, name):
    def line(name, x, y):
        return {"name": name, "polyline": [{"x": 0, "y": 0}, {"x": x, "y": y}]}

    routes = thing(1, "", line("line", 0, 80)), thing(2, "", line(name, 80, 0))
    world = load(*routes, thing(3, "prop", patrol_route=2))
    world.step(30)
    [(_, (cell, _))] = world.query(GridCell, Patrol)
    assert (cell.col, cell.row) == (3, 0)


def test_a_reference_to_what_is_no_unit_is_a_fault(load):
    with pytest.raises(DataError, match=r"object 1\.lever\.gate: object 2 is not a unit"):
        load(thing(1, "prop", lever_gate=2), thing(2))


def test_a_reference_in_a_field_of_text_is_the_objects_name(load):
    world = load(thing(1, "prop", lever_room=2), thing(2, "", {"name": "vault"}))
    assert world.get(1, Lever).room == "vault"


def test_a_plain_number_in_a_field_of_text_is_no_reference(load):
    number = {"properties": [{"name": "lever.room", "type": "int", "value": 2}]}
    with pytest.raises(DataError, match="expected text, not 2"):
        load(thing(1, "prop", number), thing(2, "", {"name": "vault"}))


def test_a_reference_that_a_game_keeps_is_saved_as_a_number(load):
    world = load(thing(1, "prop", friend=2), thing(2))
    world.add(1, Lever(world.map.object(1).properties["friend"]))
    world.restore(world.snapshot())
    assert world.get(1, Lever).gate == 2
