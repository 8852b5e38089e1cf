"""Functions that take the World, each run both by `each` and in plain Python."""

import inspect
import math
import os
import random
from dataclasses import field
from types import SimpleNamespace

import esper
import numpy as np
import pytest

from ecs_tiles import DataError, Entity, EntityError, NonNegative, TileMap, World, component
from ecs_tiles.components import Body, Chase, GridCell, Position, Velocity
from ecs_tiles.ecs.component import NAMED, name_of
from ecs_tiles.jit.kernel import COMPILED

UNITS = """
[wolf]
hunter = {}
velocity = {}
chase = { speed = 0 }
body = { size = [40, 12], blocks = false }

[sheep]
grazer = { meat = 2 }
velocity = {}

[ram]
extends = "sheep"
almanac = { days = [1] }
"""


@component(packed=True)
class Hunter:
    food: float = 0.0
    count: int = 0
    mark: Entity = 0


@component(packed=True)
class Grazer:
    meat: NonNegative = 1.0
    age: int = 0


@component
class Almanac:
    days: list[int] = field(default_factory=list)


def in_python(world, function, *args):
    """What `each` promises, written with `query`."""
    hints = inspect.get_annotations(function, eval_str=True)
    hints.pop("return", None)
    kinds = [hint for hint in hints.values() if hint in (Hunter, Grazer)]
    for entity, components in world.query(*kinds):
        known = {World: world, Entity: entity, **dict(zip(kinds, components, strict=True))}
        function(*[known[hint] for hint in hints.values()], *args)


@pytest.fixture
def meadow(tmp_path, monkeypatch):
    for kind in (Hunter, Grazer, Almanac):
        monkeypatch.setitem(NAMED, name_of(kind), kind)
    (units := tmp_path / "units.toml").write_text(UNITS)

    def make(wolves=0, sheep=0, seed=0):
        world, rng = World(TileMap.blank(12, 9, (32, 24)), seed=seed), np.random.default_rng(seed)
        world.map.solid = rng.random((9, 12)) < 0.15
        world.load_units(units)
        for name in rng.permutation(["wolf"] * wolves + ["sheep"] * sheep).tolist():
            x, y = rng.integers(0, [45, 25]) * 8.0  # So that many are equally far.
            world.spawn(name, position={"x": x, "y": y})
        return world

    def compare(function, *args, prepare=lambda world: None, rounds=2, **population):
        """Assert that both ways end alike, and give the compiled way's world and errors."""
        endings = []
        for run in (in_python, World.each):
            prepare(world := make(**population))
            states, errors = [], []
            for _ in range(rounds):
                try:
                    run(world, function, *args)
                except Exception as error:
                    errors.append(error)
                states += [world.digest(), [world.grid.at(c, r) for c, r in np.ndindex(12, 9)]]
                world.step()
            endings.append(([type(error) for error in errors], states, world.digest()))
        assert endings[0] == endings[1], (endings[0][0], errors)
        return world, errors

    return SimpleNamespace(make=make, compare=compare)


def hunt(wolf: Hunter, me: Entity, world: "World") -> None:
    prey = world.grid.nearest(me, Grazer, within=64)
    if prey is not None:
        wolf.food += world.get(prey, Grazer).meat
        world.despawn(prey)
    if wolf.food > 1:
        wolf.food = 0
        cub = world.spawn("wolf", at=(3, 4))
        world.get(cub, Hunter).count = wolf.count + 1


def test_two_wolves_never_eat_one_sheep_and_a_cub_is_not_visited(meadow):
    world = meadow.make()
    for name, col in ("wolf", 1), ("wolf", 3), ("sheep", 2), ("sheep", 4), ("sheep", 9):
        world.spawn(name, at=(col, 4))
    world.spawn("wolf", at=(2, 4))
    world.each(hunt)
    assert [unit for unit, _ in world.query(Grazer)] == [5]
    assert [(unit, wolf.count) for unit, (wolf,) in world.query(Hunter)] == [
        *[(1, 0), (2, 0), (6, 0)],
        *[(7, 1), (8, 1)],
    ]
    assert world.grid.at(3, 4) == [2, 7, 8]


def test_a_large_hunt(meadow):
    world, errors = meadow.compare(hunt, wolves=300, sheep=500, rounds=3)
    assert not errors and not list(world.query(Grazer))


def swarm(wolf: Hunter, me: Entity, world: World):
    solid, cell = world.map.solid, world.get(me, GridCell)
    for index in range(400):
        lamb = world.spawn("ram", grazer={"age": index}, position={"x": index * 1.5})
        wolf.count += world.get(lamb, Grazer).age + solid[0, index % 12] + cell.col
        wolf.mark = world.grid.nearest((index, 0.0), Grazer)
    world.despawn(me)
    wolf.food = 9
    world.get(wolf.mark, Grazer).meat = wolf.food


def calve(wolf: Hunter, world: World):
    if wolf.count:
        world.get(world.spawn("wolf"), Hunter).food += 1


def test_a_spawn_in_a_later_run_follows_what_has_changed_meanwhile(meadow, tmp_path):
    world = meadow.make()
    world.spawn(Hunter(count=1))

    def calf():
        world.each(calve)
        *_, (entity, (own, chase)) = world.query(Hunter, Chase)
        world.despawn(entity)
        return own.food, chase.target

    assert calf() == calf() == (1, Chase().target)
    (more := tmp_path / "more.toml").write_text("[wolf]\nhunter.food = 5\nchase.target = 'ram'")
    world.load_units(more)
    assert calf() == calf() == (6, "ram")
    world.spawn_many(Position(), count=500)  # The tables grow.
    assert calf() == (6, "ram")
    for batch in range(2):  # No unit has the target "ram", so its place is freed and then reused.
        world.spawn_many(chase={"target": [f"hen {batch} {number}" for number in range(99)]})
        world.step()
    assert calf() == (6, "ram")


def test_handles_outlast_the_tables_growing_and_their_own_despawn(meadow):
    world, errors = meadow.compare(swarm, wolves=3)
    almanacs = [almanac for _, (almanac,) in world.query(Almanac)]
    assert not errors and almanacs == [Almanac([1])] * 1200
    assert almanacs[-1].days is not almanacs[-2].days


def test_the_limit_of_entities_stops_it_where_it_stops_python(meadow, monkeypatch):
    monkeypatch.setattr("ecs_tiles.formats.limits.ENTITIES", 100)
    _, errors = meadow.compare(swarm, wolves=3)
    assert "at most 100 entities" in str(errors[0])


def aim(chase: Chase, me: Entity, world: World):
    if prey := world.grid.nearest(me, Grazer):
        chase.target = prey


def retarget(chase: Chase, target):
    chase.target = target


def test_a_target_is_assigned_as_an_id(meadow):
    world = meadow.make(wolves=90, sheep=90)
    world.each(aim)
    for wolf, (chase,) in world.query(Chase):
        assert chase.target == world.grid.nearest(wolf, Grazer)
    world.each(retarget, 7)
    assert {chase.target for _, (chase,) in world.query(Chase)} == {7}


def breed(world, name):
    return world.spawn(name, at=(5, 5))


def jostle(wolf: Hunter, me: Entity, world: World):
    for _ in range(9):
        lamb = breed(world, "sheep")
        for _ in range(40):
            world.push(lamb, 1, 0)
        wolf.count += len(world.grid.at(5, 5))


def test_more_pushes_than_there_is_room_for(meadow):
    world, errors = meadow.compare(jostle, wolves=2, rounds=1)
    assert not errors
    assert [wolf.count for _, (wolf,) in world.query(Hunter)] == [
        sum(range(10)),
        sum(range(10, 19)),
    ]


def test_inside_an_arrays_block(meadow):
    digests = []
    for run in (in_python, World.each):
        world = meadow.make(wolves=50, sheep=13)
        with world.arrays(Hunter) as (wolves,):
            wolves.food[:] = 1.5
            run(world, hunt)
            assert not wolves.food.any()
            wolves.count += 7
        digests.append(world.digest())
    assert digests[0] == digests[1]


@pytest.mark.skipif(not COMPILED, reason="Nothing is compiled.")
def test_the_world_has_to_be_a_parameter_that_is_annotated(meadow):
    world = meadow.make()

    def captured(wolf: Hunter):
        world.despawn(wolf.mark)

    def given(wolf: Hunter, its):
        its.despawn(wolf.mark)

    with pytest.raises(TypeError, match="Use a parameter annotated World"):
        world.each(captured)
    with pytest.raises(TypeError, match='annotate "its" as World'):
        world.each(given, world)


def census(wolf: Hunter, world: World):
    for unit in range(-1, 9):
        wolf.count = 2 * wolf.count + world.exists(unit)
    world.despawn(3)
    wolf.food += world.has(3, Position)


def test_an_entity_that_esper_is_about_to_delete(meadow):
    _, errors = meadow.compare(census, wolves=5, prepare=lambda _: esper.delete_entity(3), rounds=1)
    assert not errors


def blunder(wolf: Hunter, me: Entity, world: World, which):
    wolf.count += 1
    lamb = world.spawn("sheep", at=(me, 0), grazer={"meat": 1.0 - (which == 0 and me == 3) * 2})
    if me < 3:
        world.despawn(lamb)
    elif which == 1:
        world.get(lamb - 1, Grazer)
    elif which == 2:
        world.get(lamb, Hunter)
    elif which == 3:
        world.has(2**62, Hunter)
    elif which == 4:
        world.spawn("goat")
    elif which == 5:
        world.grid.in_radius(0, 0, -1)
    elif which == 6:
        world.grid.in_rect(0, math.nan, 1, 1)
    elif which == 7:
        world.get(lamb, Position).x = math.inf
        world.grid.at(0, 0)
    elif which == 8:
        world.get(world.grid.nearest((0, 0), Hunter, Grazer), Grazer)
    elif which == 9:
        wolf.food = world.map.solid[9, 0]
    elif which == 10:
        world.push(me, 5, 5)
        world.push([lamb, lamb - 1], 1, 1)
    elif which == 11:
        world.push(me, 5, 5, 0)


@pytest.mark.parametrize(
    "which, kind, cause",
    [
        (0, DataError, "grazer.meat: expected a number >= 0"),
        (1, EntityError, "Entity 6 does not exist"),
        (2, EntityError, "Entity 7 has no Hunter"),
        (3, EntityError, "does not exist"),
        (4, DataError, 'no unit type "goat"'),
        (5, ValueError, "A distance is 0 or more"),
        (6, ValueError, "is not a rectangle"),
        (7, ValueError, "Entity 7 has a number that is not finite"),
        (8, EntityError, "Entity None does not exist"),
        (9, IndexError, "out of bounds"),
        (10, EntityError, "Entity 6 does not exist"),
        (11, ValueError, "cannot be pushed"),
    ],
)
def test_an_error_half_way_leaves_what_python_would(meadow, which, kind, cause):
    digests = []
    for run in (in_python, World.each):
        world = meadow.make(wolves=4)
        with pytest.raises(kind, match=cause) as caught:
            run(world, blunder, which)
        digests.append(world.digest() if which != 7 else list(world.query(Hunter)))
    assert digests[0] == digests[1]
    assert caught.value.__notes__[-1].endswith("for entity 3.")
    if COMPILED and kind is not IndexError:
        lines, first = inspect.getsourcelines(blunder)
        line = int(caught.value.__notes__[0].rpartition("line ")[2].rstrip("."))
        assert "world." in lines[line - first]


@pytest.mark.skipif(not COMPILED, reason="Nothing is compiled.")
@pytest.mark.parametrize(
    "line, cause",
    [
        ("world.add(me, Body)", "has no world.add. Use it outside `each`."),
        ("world.grid.nerest(me)", 'Did you mean "nearest"?'),
        ("world.counts", "has no world.counts"),
        ("(world, 1)[0].ids[99999] = 1", "keep world in a variable of its own"),
        ("world.clock.tick = 3", "cannot be assigned"),
        ("world.get(me, Almanac)", "Almanac is not packed"),
        ("world.get(me, Body if me else Hunter)", "the same one whenever"),
        ("world.get(me)", "missing a required argument: 'kind'"),
        ("world.get(wolf.food, Body)", "expected an entity's id, not float64"),
        ("world.grid.at(wolf.food, 0)", "expected a whole number"),
        ("world.grid.in_radius(*world.grid.feet(me), 9)", "without a *"),
        ("world.grid.line_of_sight(me, me, crosses=['wall'])", "no `crosses`"),
        ("world.spawn('wolf' if me else 'sheep')", "constant text"),
        ("world.spawn('wolf', hunter={'fod': me})", 'Did you mean "food"?'),
        ("world.spawn('wolf', body={'size': (me, me)})", "assign it after the spawn"),
        ("wolf.mark = world.get(me, Chase).target", "assigned, but not read"),
        ("try: world.get(9, Body)\n    except Exception: pass", "Ask `exists` or `has`"),
    ],
)
def test_what_cannot_be_compiled_names_the_line_and_the_remedy(meadow, line, cause):
    with pytest.raises(TypeError) as caught:
        # With nothing after it, Python 3.14 would make a call with a choice into two plain calls.
        meadow.make(wolves=1).each(function_of([line, "for _ in range(me): pass"]))
    message = str(caught.value)
    assert message.startswith("<rule>, line 2: ") and cause in message and "\n" not in message


def function_of(lines):
    scope = globals() | {kind.__name__: kind for kind in (Body, Velocity)}
    body = "".join(f"\n    {line}" for line in lines)
    exec(
        compile(f"def rule(wolf: Hunter, me: Entity, world: World):{body}", "<rule>", "exec"), scope
    )
    return scope["rule"]


def checksum(units):
    total = 0
    for unit in units:
        total = (total * 31 + unit) % 1_000_003
    return total


def closest(grid, origin, kind, fallback):
    found = grid.nearest(origin, kind)
    return fallback if found is None else found


STATEMENTS = [
    "it = closest(world.grid, {origin}, {kind}, me)",
    "it = world.grid.nearest({origin}{kinds}, within={length}) or me",
    "it = world.spawn({type}, at=({col}, {row}))",
    "it = world.spawn({type}, position={{'x': {x}, 'y': 40}}, grazer={{'age': me}})",
    "it = world.spawn({type}, at=(1, 2), velocity={{'x': {x}}}, name='stray')",
    "world.despawn({unit})",
    "if (near := world.grid.nearest((9, {x}), {kind}, within=40)) != it: wolf.count += not near",
    "world.despawn(world.grid.in_radius({x}, {x}, 20{kinds}))",
    "if world.exists(it): wolf.count += world.has(it{kinds})",
    "if world.exists(it): world.get(it, Position).x = {x}",
    "if world.exists(it): wolf.food += world.grid.feet(it)[0] + world.get(it, GridCell).col",
    "if world.exists(it) and world.has(it, Chase): world.get(it, Chase).target = me",
    "if world.exists(it) and world.has(it, Body): world.get(it, Body).size = {length}, 9",
    "if world.exists(it): wolf.count += world.grid.line_of_sight(it, ({col} - 1, {row}))",
    "wolf.count += checksum(world.grid.at({col} - 1, {row}))",
    "wolf.count += checksum(world.grid.in_rect({x}, {x}, {length}, -{length}{kinds}))",
    "wolf.count += checksum(world.grid.overlapping({x}, {x}, -{length}, {length}{kinds}))",
    "wolf.count += checksum(world.grid.in_radius({x}, {x}, {length}{kinds}))",
    "wolf.food += world.rng.normal() + world.clock.tick * world.clock.dt + world.clock.time",
    "if world.exists(it): world.push(it, {x}, -9)",
    "world.push(world.grid.in_radius({x}, 99, {length}{kinds}), 5, {x}, seconds=0.1)",
    "world.map.solid[{row}, {col}] = not world.map.solid[{row}, {col}]",
    "if world.rng.random() < 0.01: wolf.food += world.get(it, Velocity).x",
]
WORDS = {
    "origin": ["({x}, 48)", "(world.get(me, Position).x if world.exists(me) else 0.0, {x})"],
    "kind": ["Hunter", "Grazer", "Body"],
    "kinds": ["", ", Hunter", ", Grazer", ", Grazer, Velocity", ", Body, Grazer"],
    "type": ["'wolf'", "'sheep'", "'ram'"],
    "unit": ["it", "it", "me + 1", "world.rng.integers(400)"],
    "col": ["world.rng.integers(world.map.width)", "me % 12"],
    "row": ["world.rng.integers(0, world.map.height)", "4"],
    "length": ["0", "24", "(me % 9 * 16.0)", "1000"],
    "x": ["world.rng.uniform(-20, 400)", "(me * 8 % 200)"],
}
FUNCTIONS = int(os.environ.get("ECS_TILES_RANDOM_FUNCTIONS", "4"))


@pytest.mark.parametrize("seed", range(FUNCTIONS))
def test_random_functions_end_as_they_do_in_python(meadow, seed):
    """Every two functions have all the statements between them."""
    rng = random.Random(seed)

    class Words(dict):
        def __missing__(self, name):
            return rng.choice(WORDS[name]).format_map(self)

    statements = random.Random(seed // 2).sample(STATEMENTS, len(STATEMENTS))[seed % 2 :: 2]
    statements = rng.sample(statements + rng.sample(STATEMENTS[:6], 2), len(statements) + 2)
    function = function_of(["it = me", *(line.format_map(Words()) for line in statements)])
    for population in range(3):
        prepare = World.step if population else lambda world: None
        wolves, sheep = rng.choice([(5, 3), (40, 150), (120, 20)])
        _, errors = meadow.compare(
            function, wolves=wolves, sheep=sheep, seed=population, prepare=prepare
        )
        assert all(isinstance(error, EntityError) for error in errors)
