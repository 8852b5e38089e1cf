import math

import pygame
import pytest
from pygame.event import Event

from ecs_tiles import EnteredCell, Interacted, TileMap, World
from ecs_tiles.components import Body, Controlled, Position, TileStep, Velocity
from ecs_tiles.systems import ControlSystem
from ecs_tiles.testing import collect, press, run


@pytest.fixture
def world():
    world = World(TileMap.blank(9, 9))
    world.spawn(Controlled(speed=100))
    return world


def velocity_after(world, *events):
    for event in events:
        world.input.handle(event)
    run(world, ControlSystem)
    return world.get(1, Velocity).x, world.get(1, Velocity).y


def down(key):
    return Event(pygame.KEYDOWN, key=key)


def up(key):
    return Event(pygame.KEYUP, key=key)


def test_actions_set_velocity(world):
    world.input.press("left")
    assert velocity_after(world) == (-100, 0)
    world.input.release("left")
    assert velocity_after(world) == (0, 0)


def test_two_arrow_keys_are_as_fast_as_one(world):
    velocity = velocity_after(world, down(pygame.K_RIGHT), down(pygame.K_DOWN))
    assert velocity == pytest.approx((100 / math.sqrt(2),) * 2)


def test_a_tap_between_two_ticks_counts_for_one(world):
    assert velocity_after(world, down(pygame.K_w), up(pygame.K_w)) == (0, -100)
    assert world.input.pressed("up") and world.input.released("up")
    assert velocity_after(world) == (0, 0)
    assert not world.input.pressed("up")


def test_an_action_is_held_until_all_its_keys_are_up(world):
    assert velocity_after(world, down(pygame.K_d), down(pygame.K_RIGHT), up(pygame.K_d)) == (100, 0)
    assert velocity_after(world, Event(pygame.WINDOWFOCUSLOST)) == (0, 0)


def test_rebinding(world):
    world.input.bind("left", "H", pygame.K_KP4)
    assert velocity_after(world, down(pygame.K_LEFT)) == (0, 0)
    assert velocity_after(world, down(pygame.K_h)) == (-100, 0)
    with pytest.raises(ValueError, match='Did you mean "space"'):
        world.input.bind("jump", "spcae")


def test_a_stick_has_a_dead_zone_and_a_pad_has_none(world):
    assert velocity_after(world, Event(pygame.JOYAXISMOTION, axis=0, value=0.2)) == (0, 0)
    assert velocity_after(world, Event(pygame.JOYAXISMOTION, axis=0, value=0.625)) == (50, 0)
    centred = Event(pygame.JOYAXISMOTION, axis=0, value=0.0)
    assert velocity_after(world, centred, Event(pygame.JOYHATMOTION, value=(0, 1))) == (0, -100)


def test_a_hero_that_is_not_enabled_stands_and_ignores_the_keys_but_can_be_sent(world):
    heard = collect(world, Interacted)
    world.input.press("right")
    world.step(6)
    world.get(1, Controlled).enabled = False
    press(world, "interact", ticks=6)
    assert (world.get(1, Position).x, heard) == (pytest.approx(10), [])
    world.send(1, (0, 1))
    world.step(30)
    assert world.get(1, Position) == Position(0, 32)


OPEN = "\n".join(["." * 9] * 9)


def stepper(rows=OPEN):
    world = World(TileMap.from_ascii(rows))
    world.spawn(Controlled(120), Body(), TileStep(), at=(1, 1))
    world.step()
    return world, collect(world, EnteredCell)


@pytest.mark.parametrize(
    "first, second, way",
    [
        ("down", "right", [(1, 2), (2, 2), (2, 3)]),
        ("right", "down", [(2, 1), (2, 2), (3, 2)]),
        ("right", "left", [(2, 1), (1, 1), (2, 1)]),
    ],
)
def test_tile_by_tile_the_newest_key_wins_for_as_long_as_it_is_held(first, second, way):
    world, entered = stepper()
    world.input.press(first)
    world.step(5)
    press(world, second, ticks=20)
    world.step(20)
    assert [event.cell for event in entered] == way


@pytest.mark.parametrize("wait", range(0, 15, 2))
@pytest.mark.parametrize("key, cell", [("down", (2, 2)), ("right", (3, 1))])
def test_a_tap_during_a_step_is_the_next_step_and_no_more(wait, key, cell):
    world, entered = stepper()
    world.input.tap("right")
    world.step(1 + wait)
    world.input.tap(key)
    world.step(90)
    assert [event.cell for event in entered] == [(2, 1), cell]


def test_where_the_newest_key_leads_nowhere_the_other_is_taken_at_full_speed():
    world, _ = stepper("...\n..#\n...")
    press(world, "down", "right", ticks=8)
    assert (world.get(1, Position).x, world.get(1, Position).y) == pytest.approx((32, 48))
