from __future__ import annotations

import gc
import math
import weakref
from contextlib import suppress
from enum import Enum
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from numba.core import event

from ecs_tiles import Byte, Entity, TileMap, World, component
from ecs_tiles.components import Body, Direction, Facing, Position, Velocity

compiled_only = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="Nothing is compiled.")

GRAVITY = 10.0
WINDS = [1.0]
settings = SimpleNamespace(wind=(1.0, 2.0))


class Mood(Enum):
    CALM = "calm"
    ANGRY = "angry"


@component(packed=True)
class Temper:
    mood: Mood = Mood.CALM
    grudge: int = 0
    level: Byte = 0


@component
class Anchored:
    pass


@pytest.fixture
def world():
    return World(TileMap.blank(9, 9), dt=0.5)


def drift(pos: Position, vel: Velocity, dt: float, boost: float):
    if vel.x > 0:
        pos.x += vel.x * dt * boost


def test_it_reaches_just_the_entities_that_fit_with_arguments_given_any_way(world):
    gone, *units = (world.spawn(Position(), Velocity(x, 0)) for x in (4, 4, -4, 8))
    units += [world.spawn(Position()), world.spawn(Position(), Velocity(4, 0), Anchored())]
    world.despawn(gone)
    world.each(drift, 1.0, without=[Anchored])
    with event.install_recorder("numba:compile") as compiles:
        world.each(drift, 1, 10, without=[Anchored])
        world.each(drift, boost=100, dt=1, without=[Anchored])
    assert [world.get(unit, Position).x for unit in units] == [442, 0, 884, 0, 0]
    assert not compiles.buffer


def length(vel):
    return math.hypot(vel.x, vel.y)


def test_every_kind_of_field_in_order_of_id(world):
    def react(entity: Entity, vel: Velocity, look: Direction, body: Body, own: Temper, seen, *, to):
        seen[0] = seen[0] * 10 + entity
        if length(vel) == 5 and own.mood is Mood.CALM and body.blocks:
            look.facing, own.mood, own.grudge, own.level = Facing.UP, to, -entity, 200
            body.size, body.blocks = (body.size[1] * 2, 3), False
        elif look.facing == Facing.DOWN:
            look.facing = Facing((1, 2, 3, 0)[look.facing])
            own.level = int(look.facing) - 3

    fast, slow = (
        world.spawn(Velocity(3, y), Direction(), Body((1, 2), crosses=["wall"]), Temper())
        for y in (4, 0)
    )
    world.each(react, seen := np.zeros(1, int), to=Mood.ANGRY)
    assert seen[0] == 12
    assert [world.get(unit, Direction).facing for unit in (fast, slow)] == [Facing.UP, Facing.LEFT]
    assert world.get(fast, Body) == Body((4, 3), False, ["wall"])
    assert [world.get(e, Temper) for e in (fast, slow)] == [Temper(Mood.ANGRY, -1, 200), Temper()]


def pull():
    return GRAVITY


def test_numbers_from_outside_are_read_afresh_without_compiling_again(world, monkeypatch):
    position = world.get(world.spawn(Position()), Position)

    def tick(push):
        scale = lambda value: value * push  # noqa: E731

        def blow(pos: Position):
            pos.x, pos.y = scale(settings.wind[1]), pull() + push

        world.each(blow)
        return position.x, position.y

    assert tick(1.0) == (2, 11)
    monkeypatch.setitem(globals(), "GRAVITY", 20.0)
    monkeypatch.setattr(settings, "wind", (0.0, 7.0))
    with event.install_recorder("numba:compile") as compiles:
        assert tick(3.0) == (21, 23)
    assert not compiles.buffer
    monkeypatch.setitem(globals(), "pull", lambda: -1)
    assert tick(3.0) == (21, 2)


def test_a_closure_is_current_for_a_new_type_of_argument_and_keeps_no_world_alive():
    def run(base, extra):
        world = World(TileMap.blank(1, 1), dt=base)

        def place(pos: Position, extra):
            pos.x = world.clock.dt + extra

        unit = world.spawn(Position())
        world.each(place, extra)
        return world.get(unit, Position).x, weakref.ref(world)

    (first, older), (second, newer) = run(10.0, 1), run(20.0, 0.5)
    gc.collect()
    assert (first, second, older(), newer()) == (11, 20.5, None, None)


def test_a_captured_enum_member_and_a_helpers_default_are_those_of_this_call(world):
    temper = world.get(world.spawn(Temper()), Temper)

    def provoke(mood, amount):
        def offence(size=amount):
            return size

        def react(own: Temper):
            own.mood, own.grudge = mood, offence()

        world.each(react)
        return temper.mood, temper.grudge

    for given in (Mood.ANGRY, 1), (Mood.CALM, 1), (Mood.CALM, 2):
        assert provoke(*given) == given


def test_a_byte_above_127_is_read_as_positive(world):
    def brood(own: Temper):
        own.grudge = own.level

    unit = world.spawn(Temper(level=200))
    world.each(brood)
    assert world.get(unit, Temper).grudge == 200


def test_a_fault_while_running_is_an_ordinary_error_that_names_the_entity(world):
    def risk(own: Temper, look: Direction, table, index: int, turn: int, share: int):
        table[index] = 1
        look.facing = turn
        own.level = 512 // share

    unit, table = world.spawn(Temper(), Direction()), np.zeros(2)
    for error, *args in [
        (IndexError, 10**9, 0, 4),
        (ValueError, 0, 4, 4),
        (ValueError, 0, 0, 2),
        (ZeroDivisionError, 0, 0, 0),
    ]:
        with pytest.raises(error) as caught:
            world.each(risk, table, *args)
        assert caught.value.__notes__[0].endswith(f"for entity {unit}.")
    assert (world.get(unit, Temper), world.get(unit, Direction).facing) == (Temper(), Facing.UP)


@compiled_only
def test_a_fault_before_the_loop_names_no_entity(world):
    def halve(own: Temper, share: int):
        own.level = 8 // share

    world.spawn(Temper())
    for earlier in 2, 0:
        with suppress(ZeroDivisionError):
            world.each(halve, earlier)
        with pytest.raises(OverflowError) as caught:
            world.each(halve, 2**70)
        assert not hasattr(caught.value, "__notes__")


def hidden(body: Body):
    body.shared = 99


def misspelt(body: Body):
    body.blocks = not body.block


def fraction(own: Temper):
    own.grudge -= 0.5


def wrong_enum(own: Temper):
    own.mood = Facing.UP


def enum_value(own: Temper):
    own.grudge = own.mood.value


def listed(pos: Position):
    pos.x = WINDS[0]


def undefined(pos: Position):
    pos.x = nowhere  # noqa: F821


def endless(pos: Position):
    endless(pos)


def unseeded(pos: Position):
    pos.x = np.random.random()


def nonsense(pos: Position):
    pos.x = pos.y + "far"


def via_helper(pos: Position):
    nonsense(pos)


@compiled_only
@pytest.mark.parametrize(
    "function, cause",
    [
        (hidden, 'Body has no field "shared"'),
        (misspelt, 'Did you mean "blocks"?'),
        (fraction, "Temper.grudge cannot be float"),
        (wrong_enum, "Temper.mood cannot be"),
        (enum_value, "only an IntEnum has a value"),
        (listed, "WINDS is a list"),
        (undefined, "nowhere is not defined"),
        (endless, "calls itself"),
        (unseeded, "np.random.random cannot be called"),
        (via_helper, "add(float64"),
    ],
)
def test_what_cannot_be_compiled_gets_one_line_that_names_the_place(world, function, cause):
    line = (nonsense if function is via_helper else function).__code__.co_firstlineno + 1
    with pytest.raises(TypeError) as caught:
        world.each(function)
    message = str(caught.value)
    assert message.startswith(f"{__file__}, line {line}: ")
    assert cause in message and "\n" not in message


def flattened(pos: Position, table):
    table.flat[99] = 1


def scattered(pos: Position, table):
    table[table] = 1


@compiled_only
@pytest.mark.parametrize("function", [flattened, scattered])
def test_ways_into_an_array_that_check_no_index_are_refused(world, function):
    with pytest.raises(TypeError, match="cannot be compiled"):
        world.each(function, np.full(2, 99))


def unpacked(pos: Position, anchored: Anchored):
    pos.x = 0


@pytest.mark.parametrize(
    "function, args, keywords, cause",
    [
        (drift, (), {}, '"boost" is no packed component, and not given'),
        (drift, (1, 2, 3), {}, "3 arguments for 2"),
        (drift, (), {"bost": 1}, 'no parameter "bost"'),
        (unpacked, (), {}, "Anchored is not packed"),
        (length, (), {}, "annotate a parameter"),
        (print, (), {}, "plain function"),
    ],
)
def test_a_call_that_does_not_fit_says_why(world, function, args, keywords, cause):
    with pytest.raises(TypeError, match=cause):
        world.each(function, *args, **keywords)


def test_a_function_without_a_source_file_and_with_a_local_component(world):
    @component(packed=True)
    class Charge:
        volts: float = 1.0

    scope = {}
    exec("def double(charge: Charge):\n    charge.volts *= max([2, 1])", scope)
    unit = world.spawn(Charge())
    world.each(scope["double"])
    assert world.get(unit, Charge).volts == 2


def test_a_position_written_by_each_is_a_teleport():
    def fling(position: Position):
        position.x = 1e6

    world = World(TileMap.blank(4, 4))
    entity = world.spawn(Position())
    world.step()
    world.each(fling)
    world.step()
    assert (world.get(entity, Position).x, world.grid.at(3, 0)) == (96, [entity])


@compiled_only
def test_numba_treats_other_programs_enums_as_it_always_has(world):
    def turn(look: Direction, steps, usual=Facing.DOWN):
        if look.facing is usual:
            look.facing = Facing(steps[look.facing] + int(Facing.RIGHT) + (5, 0)[Facing.RIGHT])

    unit = world.spawn(Direction())
    world.each(turn, np.arange(4))
    assert world.get(unit, Direction).facing == Facing.LEFT
    with pytest.raises(numba.TypingError):
        numba.njit(lambda: int(Facing.LEFT))()
