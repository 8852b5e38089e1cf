import math

import pygame
import pytest
from pygame.event import Event

from ecs_tiles import TileMap, World
from ecs_tiles.components import Controlled, Velocity
from ecs_tiles.systems import ControlSystem
from ecs_tiles.testing import run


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
