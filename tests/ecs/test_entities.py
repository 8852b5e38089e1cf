import copy
import dataclasses
import enum
import gc
import pickle

import esper
import numpy as np
import pytest

from ecs_tiles import Byte, DataError, EntityError, Shared, TileMap, World, component
from ecs_tiles.components import Body, Direction, Facing, GridCell, Identity, Position, Velocity
from ecs_tiles.world import engine_of


class Mood(enum.Enum):
    CALM = "calm"
    CROSS = "cross"


@component(packed=True)
class Temper:
    heat: float = 1.5
    count: int = 0
    awake: bool = True
    mood: Mood = Mood.CALM
    color: tuple[Byte, Byte, Byte] = (1, 2, 3)
    words: Shared[tuple[str, ...]] = ()

    def doubled(self):
        return self.heat * 2


@component
class Note:
    text: str = ""


@pytest.fixture
def world():
    with World(TileMap.blank(20, 20)) as world:
        yield world


def test_the_object_passed_in_is_live_and_a_copy_is_not(world):
    position = Position(1, 2)
    entity = world.spawn(position, Velocity(60, 0))
    twins = [copy.copy(position), copy.deepcopy(position), pickle.loads(pickle.dumps(position))]
    world.step()
    assert world.get(entity, Position) is position
    assert position == Position(2, 2)
    assert twins == [Position(1, 2)] * 3


def test_every_kind_of_field_survives_attaching_growing_and_detaching(world):
    values = (2.5, -7, False, Mood.CROSS, (9, 8, 255), ("a", "b"))
    temper = Temper(*values)
    entity = world.spawn(temper)
    world.spawn_many(Temper(), count=1000)
    assert dataclasses.astuple(temper) == values
    world.despawn(entity)
    assert dataclasses.astuple(temper) == values
    assert temper.doubled() == 5


@pytest.mark.parametrize("attached", [False, True])
@pytest.mark.parametrize(
    "field, value",
    [("heat", "hot"), ("count", 1.5), ("mood", 7), ("color", (5, 5, 256)), ("words", {1, 2})],
)
def test_a_wrong_value_is_refused_by_name(world, attached, field, value):
    temper = Temper()
    if attached:
        world.spawn(temper)
    with pytest.raises((TypeError, ValueError), match=f"Temper.{field} cannot be"):
        setattr(temper, field, value)
    assert temper == Temper()


def test_a_packed_component_refuses_a_field_that_cannot_be_packed():
    with pytest.raises(TypeError, match=r"Sign\.text"):

        @component(packed=True)
        class Sign:
            text: str = ""


@pytest.mark.parametrize("slots", [False, True])
def test_an_existing_dataclass_can_be_packed(world, slots):
    @component(packed=True)
    @dataclasses.dataclass(slots=slots)
    class Fuel:
        litres: float = 3.0

    world.spawn(Fuel(4))
    with world.arrays(Fuel) as (fuel,):
        assert fuel.litres.tolist() == [4]


def test_one_object_on_two_entities_is_refused(world):
    position = Position(5, 5)
    first, second = world.spawn(position), world.spawn()
    with pytest.raises(ValueError, match="already on an entity"):
        world.spawn(position)
    with pytest.raises(ValueError, match="already on an entity"):
        world.add(second, position)
    esper.add_component(second, position)
    with pytest.raises(ValueError, match="already on an entity"):
        world.step()
    assert [entity for entity, _ in world.query(Position)] == [first]


def test_an_old_handle_never_touches_another_row(world):
    old = Position(1, 1)
    world.despawn(world.spawn(old))
    for entity in world.spawn_many(Position(), count=200):
        world.despawn(entity)
    survivors = world.spawn_many(Position(7, 7), count=3)
    world.step(5)
    old.x = 99
    assert [world.get(entity, Position).x for entity in survivors] == [7, 7, 7]


def test_a_stale_id_is_named_except_by_despawn(world):
    entity = world.spawn(Position())
    world.despawn(entity)
    world.despawn(entity)
    world.step()
    for call in (world.get, world.has, world.remove):
        with pytest.raises(EntityError, match=f"Entity {entity} does not exist"):
            call(entity, Position)
    with pytest.raises(EntityError, match="has no Body"):
        world.get(world.spawn(), Body)


def test_a_loop_skips_the_despawned_and_does_not_reach_the_spawned(world):
    first, second, third = (world.spawn(Note(text)) for text in "abc")
    seen = []
    for entity, (note,) in world.query(Note):
        seen.append(note.text)
        world.despawn(second)
        world.spawn(Note("new"))
        assert entity in dict(world.query(Note))
    assert seen == ["a", "c"]
    assert [entity for entity, _ in world.query(Note)][:2] == [first, third]


def test_a_loop_is_not_upset_by_an_earlier_entity_joining(world):
    early = world.spawn()
    later = [world.spawn(Note()) for _ in range(3)]
    seen = []
    for entity, _ in world.query(Note):
        seen.append(entity)
        world.add(early, Note())
        assert len(list(world.query(Note))) >= 3
        world.despawn(later[2])
    assert seen == later[:2]


@pytest.mark.parametrize("scattered", [False, True])
def test_array_writes_land_even_if_the_world_grows_in_the_block(world, scattered):
    entities = world.spawn_many(Temper(), Direction(), position={"x": [0, 50, 100, 150]})
    if scattered:
        world.despawn(entities.pop(1))
    with world.arrays(Position, Temper, Direction) as (position, temper, direction):
        heat, far = temper.heat, position.x > 60
        world.spawn_many(Position(), count=5000)
        world.get(entities[0], Temper).heat = 8
        heat[far] = 4
        temper.color[far, 1] = 77
        direction.facing = Facing.LEFT
        assert position.entities.tolist() == entities
    assert [world.get(e, Temper).heat for e in (entities[0], entities[-1])] == [8, 4]
    assert world.get(entities[-1], Temper).color == (1, 77, 3)
    assert world.get(entities[0], Direction).facing is Facing.LEFT


def test_arrays_of_nobody_are_empty(world):
    with world.arrays(Position, Temper) as (position, temper):
        position.x += temper.heat
        assert len(position) == 0


def test_arrays_need_packed_components(world):
    with pytest.raises(TypeError, match="Note is not packed"):
        world.arrays(Note)


@pytest.mark.slow_uncompiled
def test_churn_leaves_no_growth(world):
    living = world.spawn_many(Position(), Temper(), count=200)
    rng = np.random.default_rng(1)
    for tick in range(1500):
        for _ in range(2):
            world.despawn(living.pop(rng.integers(len(living))))
            living.append(world.spawn(Position(tick % 600, 0), Temper(words=[str(tick)])))
        world.step()
    assert engine_of(world).entities.end < 500
    assert len(engine_of(world).entities.table(Temper).shared.values) < 700
    assert world.get(living[-1], Temper).words == ("1499",)
    assert sorted(e for col in range(20) for e in world.grid.at(col, 0)) == living


def test_a_position_always_gets_its_grid_cell_back(world):
    entity = world.spawn(Position(32, 0))
    world.step()
    world.remove(entity, GridCell)
    world.step()
    assert world.get(entity, GridCell).index == 1


def test_two_worlds_never_mix(world):
    other = World(TileMap.blank(3, 3))

    def meddle(_, dt):
        other.spawn(Note("other"))
        other.step()
        esper.create_entity(Note("own"))

    world.add_system(meddle)
    world.step()
    assert [note.text for _, note in esper.get_component(Note)] == ["own"]
    assert [note.text for _, (note,) in other.query(Note)] == ["other"]
    assert [note.text for _, note in esper.get_component(Note)] == ["other"]


def test_closing_or_dropping_a_world_frees_its_context():
    gc.collect()
    before = esper.list_worlds()
    closed, dropped = World(TileMap.blank(3, 3)), World(TileMap.blank(3, 3))
    dropped.add_system(lambda world, dt: None)
    dropped.on(Note, lambda note, world=dropped: world.step())
    dropped.step()
    closed.close()
    del dropped
    gc.collect()
    assert esper.list_worlds() == before
    with pytest.raises(RuntimeError, match="closed"):
        closed.spawn()


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        (lambda world: world.spawn([Position(), Body()]), "argument of its own"),
        (lambda world: world.add(world.spawn(), (Body(),)), "tuple is no component"),
        (lambda world: world.get(world.spawn(Body()), "body"), "by its class"),
        (lambda world: World("village.tmx"), "use load_scene"),
    ],
)
def test_a_likely_slip_is_refused_with_the_remedy(world, slip, remedy):
    with pytest.raises(TypeError, match=remedy):
        slip(world)


@pytest.mark.parametrize("slots", [False, True])
def test_super_works_in_a_packed_components_methods(world, slots):
    class Noisy:
        def noise(self):
            return "hum"

        @classmethod
        def family(cls):
            return "machine"

    def loudly(method):
        return lambda self: method(self).upper()

    @component(packed=True)
    @dataclasses.dataclass(slots=slots)
    class Motor(Noisy):
        turns: int = 2

        @loudly
        def noise(self):
            return super().noise() * self.turns

    @component(packed=True)
    class Pump(Noisy):
        @classmethod
        def family(cls):
            return f"wet {super().family()}"

    assert world.get(world.spawn(Motor()), Motor).noise() == "HUMHUM"
    assert Pump.family() == "wet machine"


@pytest.mark.parametrize(
    "options", [{"at": (3, 3)}, {"position": {"x": 99}}, {"name": "thief"}, {"velocity": {"x": 9}}]
)
def test_a_refused_spawn_changes_nothing_that_it_was_given(world, options):
    world.spawn(position := Position(5, 5), identity := Identity(name="owner"))
    with pytest.raises(ValueError, match="already on an entity"):
        world.spawn(position, identity, velocity := Velocity(), **options)
    with pytest.raises(DataError, match="off the map"):
        world.spawn(velocity, at=(99, 0), velocity={"x": 9})
    assert (position, identity.name, velocity) == (Position(5, 5), "owner", Velocity())


@pytest.mark.parametrize("many", [{"count": 3}, {"velocity": {"x": [1, 2, 3]}}])
def test_one_cell_serves_for_many(world, many):
    assert world.spawn_many(at=(2, 1), **many) == world.grid.at(2, 1) == [1, 2, 3]


def test_a_loop_hands_out_a_component_that_was_replaced_under_it(world):
    _, second = world.spawn(Note("first")), world.spawn(Note("old"))
    read = []
    for _, (note,) in world.query(Note):
        read.append(note.text)
        world.add(second, Note("new"))
    assert read == ["first", "new"]


def test_a_query_follows_the_component_that_it_leaves_out(world):
    unit = world.spawn(Position())
    assert list(dict(world.query(Position, without=[Note]))) == [unit]
    world.add(unit, Note())
    assert list(dict(world.query(Position, without=[Note]))) == []
    world.remove(unit, Note)
    assert list(dict(world.query(Position, without=[Note]))) == [unit]


@pytest.mark.parametrize("enabled", [True, False])
def test_spawning_many_leaves_the_garbage_collector_as_it_was(world, enabled):
    gc.enable() if enabled else gc.disable()
    try:
        world.spawn_many(Position(), count=3)
        assert gc.isenabled() == enabled
    finally:
        gc.enable()


def test_a_new_shared_value_inherits_nothing_from_those_that_went_out_of_use(world):
    world.map.solid[0, 1] = True
    unit = world.spawn(Body(), Velocity(), at=(0, 0))
    for copies in range(2, 100):  # Enough distinct values for the unused ones to be freed.
        world.get(unit, Body).crosses = ("ground",) * copies
    world.step()
    world.get(unit, Body).crosses = ("ground", "wall")
    world.get(unit, Velocity).x = 64 * 60
    world.step()
    assert world.get(unit, Position).x == pytest.approx(64)


@pytest.mark.parametrize("form", [list, tuple, set, iter, np.array])
@pytest.mark.parametrize("count", [0, 3, 40])
def test_despawning_many_is_despawning_each(form, count):
    digests = []
    for in_bulk in (True, False):
        world = World(TileMap.blank(50, 1))
        units = world.spawn_many(Body(crosses=["wall"]), at=[(col, 0) for col in range(50)])
        world.step()
        kept, loop = world.get(units[1], Position), world.query(Position)
        going = [*units[:count], *units[:count], *([999] if count else [])]
        for part in [form(going)] if in_bulk else going:
            world.despawn(part)
        assert [unit for unit, _ in loop] == world.grid.in_rect(0, 0, 9999, 99) == units[count:]
        world.spawn_many(Position(), count=200)
        world.step(9)
        assert kept == Position(32, 0)
        digests.append(world.digest())
    assert digests[0] == digests[1]


def test_a_mask_is_not_taken_for_ids():
    world = World(TileMap.blank(4, 4))
    world.spawn(Position())
    with pytest.raises(TypeError, match="Entities are whole numbers"):
        world.despawn(np.array([True]))
