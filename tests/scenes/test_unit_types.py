import enum
from dataclasses import field

import numpy as np
import pytest

from ecs_tiles import DataError, TileMap, World, component
from ecs_tiles.components import Body, Direction, Facing, GridCell, Identity, Position, Velocity
from ecs_tiles.world import engine_of


class School(enum.Enum):
    FIRE = "fire"
    DEEP_ICE = "deep ice"


@component
class Venom:
    damage: float = 1.0
    doses: int = 1
    targets: list[str] = field(default_factory=list)
    school: School = School.FIRE


@component
class HitPoints:
    most: int


UNITS = """
[monster]
velocity = {}
body = { size = [20, 12], blocks = true }

[venomous]
venom = { damage = 3, targets = ["hero"] }
body = { blocks = false }

[goblin]
extends = ["monster", "venomous"]
direction = { facing = "left" }
venom = { damage = 2 }
"""


@pytest.fixture
def world():
    return World(TileMap.blank(10, 10))


@pytest.fixture
def load(world, tmp_path):
    def load(text):
        (tmp_path / "units.toml").write_bytes(text.encode())
        world.load_units(tmp_path / "units.toml")

    return load


def test_types_merge_field_by_field_and_later_wins(world, load):
    load(UNITS)
    goblin = world.spawn("goblin", at=(3, 4), velocity={"x": 30}, name="Chief")
    assert world.get(goblin, Body) == Body((20, 12), blocks=False)
    assert world.get(goblin, Venom) == Venom(2, 1, ["hero"])
    assert world.get(goblin, Position) == Position(96, 128)
    assert world.get(goblin, Velocity) == Velocity(30, 0)
    assert world.get(goblin, Direction).facing is Facing.LEFT
    assert world.get(goblin, Identity) == Identity("goblin", "Chief", ("monster", "venomous"))
    assert world.find("chief") == world.find("Monster") == goblin


def test_an_empty_type_still_stands_somewhere_and_false_drops_a_component(world, load):
    load(UNITS + '[marker]\n[wraith]\nextends = "goblin"\nbody = false')
    assert world.has(world.spawn("marker"), Position, GridCell)
    assert not world.has(world.spawn("wraith"), Body)
    assert not world.has(world.spawn("goblin", venom=False), Venom)


def test_changing_one_unit_changes_neither_its_type_nor_its_kin(world, load):
    load(UNITS)
    first, second = world.spawn("goblin"), *world.spawn_many("goblin", count=1)
    for unit in (first, second):
        world.get(unit, Venom).targets.append("hen")
        world.get(unit, Body).size = (1, 1)
    third = world.spawn("goblin")
    assert world.get(first, Venom).targets == ["hero", "hen"]
    assert (world.get(third, Venom).targets, world.get(third, Body).size) == (["hero"], (20, 12))


def test_a_file_as_people_save_and_type_it(world, load):
    load(
        '\ufeff[Goblin]\r\nVENOM = { Doses = 2.0, school = " Deep Ice" }\r\nhitpoints.most = 3\r\n'
    )
    goblin = world.spawn("gOBLIN")
    assert world.get(goblin, Venom) == Venom(doses=2, school=School.DEEP_ICE)
    assert type(world.get(goblin, Venom).doses) is int
    assert world.get(goblin, HitPoints).most == 3


@pytest.mark.parametrize(
    "text, message",
    [
        ("body = { sise = [1, 2] }", 'goblin.body.sise: no such field. Did you mean "size"?'),
        ("bdy = {}", 'goblin.bdy: no such component. Did you mean "body"?'),
        ('velocity = { x = "3" }', 'goblin.velocity.x: expected a number, not "3".'),
        ("velocity = { x = nan }", "goblin.velocity.x: expected a finite number, not nan."),
        ("velocity = { x = true }", "goblin.velocity.x: expected a number, not true."),
        ("velocity = 3", "goblin.velocity: expected a table"),
        ("velocity = { x = 1, X = 2 }", "goblin.velocity.X: given twice"),
        ("body = { size = [1] }", "goblin.body.size: expected a list of 2, not a list of 1."),
        ("body = { size = [1, -2] }", "goblin.body.size[1]: expected a number >= 0.0, not -2.0."),
        ("venom = { doses = 1.5 }", "goblin.venom.doses: expected a whole number, not 1.5."),
        ('direction = { facing = "lfet" }', 'Did you mean "left"?'),
        ("hit_points = {}", "goblin.hit_points: needs a value for most."),
        ('extends = "gobiln"', 'goblin.extends: there is no unit type "gobiln". Did you mean'),
        ('extends = "orc"\n[orc]\nextends = "goblin"', "a cycle: goblin -> orc -> goblin."),
        ('sprite = { sheet = "nope.png" }', 'goblin.sprite.sheet: there is no "nope.png"'),
        ("[GOBLIN]", "GOBLIN: is also defined in"),
        ("body = {", "not valid TOML"),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_cause(world, load, text, message):
    with pytest.raises(DataError, match=r"units\.toml: ") as raised:
        load(f"[sound]\n[goblin]\n{text}")
    assert message in str(raised.value)
    assert len(raised.value.faults) == 1
    assert not engine_of(world).unit_types


def test_every_fault_is_raised_at_once(load):
    with pytest.raises(DataError) as raised:
        load("[a]\nbdy = {}\nvelocity = { z = 1, y = [] }\n[b]\nextends = 'c'")
    assert len(raised.value.faults) == 4


@pytest.mark.parametrize("order", [1, -1])
def test_extends_has_a_limit(load, order):
    chain = [f"[t{n}]\nextends = ['t{n + 1}', 't{n + 2}']" for n in range(2000)]
    with pytest.raises(DataError, match="more than 32 types deep"):
        load("\n".join([*chain, "[t2000]", "[t2001]"][::order]))


def test_a_base_may_leave_a_required_field_to_those_that_extend_it(world, load):
    load("[mortal]\nhit_points = {}\n[hen]\nextends = 'mortal'\nhit_points = { most = 2 }")
    assert world.get(world.spawn("hen"), HitPoints).most == 2
    with pytest.raises(DataError, match="needs a value for most"):
        world.spawn("mortal")


def test_a_folder_is_one_set_of_types(world, tmp_path):
    (tmp_path / "a.toml").write_text("[cub]\nextends = 'bear'")
    (tmp_path / "b.TOML").write_text("[bear]\nvelocity.x = 4")
    world.load_units(tmp_path)
    assert world.get(world.spawn("cub"), Velocity).x == 4


def test_spawn_many_takes_a_value_for_all_or_one_for_each(world, load):
    load(UNITS)
    goblins = world.spawn_many(
        "goblin",
        position={"x": np.array([1, 2, 3]), "y": 7},
        body={"size": [5, 6]},
        direction={"facing": ["up", "left", "up"]},
        venom={"damage": [7, 8, 9], "targets": ["a", "b"]},
    )
    assert [world.get(goblin, Position) for goblin in goblins] == [
        Position(x, 7) for x in (1, 2, 3)
    ]
    assert world.get(goblins[1], Body).size == (5, 6)
    assert world.get(goblins[1], Direction).facing is Facing.LEFT
    assert world.get(goblins[2], Venom) == Venom(9, 1, ["a", "b"])


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"position": {"x": [1, 2], "y": [1]}}, "arrays of one length"),
        ({"position": {"x": [1, np.nan]}}, "finite"),
        ({"position": {"z": [1]}}, "no such field"),
        ({"at": [(0, 0), (10, 0)]}, "off the map"),
        ({}, "give a count"),
    ],
)
def test_a_faulty_spawn_many_spawns_nobody(world, load, arguments, message):
    load(UNITS)
    with pytest.raises(DataError, match=message):
        world.spawn_many("goblin", **arguments)
    assert not list(world.query(Position))


def test_too_many_entities_are_refused(world):
    with pytest.raises(ValueError, match="at most 4,000,000"):
        world.spawn_many(Position(), count=10**12)
