"""No number given through the API crashes or hangs the interpreter.

A stray index is sure to show only under NUMBA_BOUNDSCHECK=1, which is one of the ways that CI runs.
"""

import math
import random

import numpy as np
import pygame
import pytest

from ecs_tiles import Bumped, EnteredCell, TileMap, Touched, World, components
from ecs_tiles.components import (
    Body,
    Chase,
    Clip,
    Controlled,
    Lifetime,
    Patrol,
    Position,
    Sent,
    Sprite,
    TileStep,
    Velocity,
    Wander,
)
from ecs_tiles.ecs.component import PACKED

WILD = [math.nan, math.inf, -math.inf, 1e308, -1e308, 1e-320, 2**63 - 1, -(2**63), 2**31, -7, 0, 5]
FIELDS = [
    (kind, name)
    for kind in map(vars(components).get, components.__all__)
    if kind in PACKED
    for name in kind._layout.packed_names
]
SHEET = pygame.Surface((16, 32))
UNIT = 2


def spoil(position: Position, velocity: Velocity, body: Body, which: int, number: float):
    if which == 0:
        position.y = number
    elif which == 1:
        velocity.x = number
    else:
        body.size = (number, number)


CALLS = [
    lambda world, n: world.each(spoil, 0, float(n)),
    lambda world, n: world.each(spoil, 1, float(n)),
    lambda world, n: world.each(spoil, 2, float(n)),
    lambda world, n: world.spawn(Body(), at=(n, n)),
    lambda world, n: world.spawn_many(Position(), count=n),
    lambda world, n: world.spawn(Patrol([(n, n), (0, 0)]), Chase(n)),
    lambda world, n: world.spawn(Sprite(SHEET, (n, n), origin=(n, n))),
    lambda world, n: world.move_to(UNIT, n, n),
    lambda world, n: world.send(UNIT, (n, n), nearest=True),
    lambda world, n: world.send(UNIT, (6, 1), n),
    lambda world, n: world.push(UNIT, n, 1, 0.1),
    lambda world, n: world.push([UNIT], 99, 1, n),
    lambda world, n: world.find_path((0, 0), (6, 3), size=n),
    lambda world, n: world.grid.overlapping(n, 0, 9, n),
    lambda world, n: world.find_path((0, 0), (n, n), nearest=True),
    lambda world, n: world.find_path((0, 0), (6, 3), costs=np.full((4, 7), n), diagonal=True),
    lambda world, n: world.distance_field((6, 3), costs=np.full((4, 7), n)),
    lambda world, n: world.draw(pygame.Surface((64, 48)), n),
    lambda world, n: world.unit_at((n, n)),
    lambda world, n: world.camera.drag(n, n),
    lambda world, n: setattr(world.camera, "zoom", n),
    lambda world, n: setattr(world.camera, "focus", (n, n)),
    lambda world, n: setattr(world.camera, "dead_zone", (n, n)),
    lambda world, n: setattr(world.clock, "dt", n),
    lambda world, n: world.grid.at(n, n),
    lambda world, n: world.grid.in_rect(0, n, n, 9),
    lambda world, n: world.grid.in_radius(n, 1, n),
    lambda world, n: world.grid.nearest((n, n)),
    lambda world, n: world.grid.line_of_sight((0, 0), (n, n)),
    lambda world, n: world.map.set_obstacle(n, n, "mud"),
    lambda world, n: TileMap.blank(n, n, n),
]


def busy_world(chance):
    world = World(TileMap.from_ascii(".......\n..#....\n..#.#..\n.......", (12, 10)), (64, 48))
    for kind in (Bumped, Touched, EnteredCell):
        world.on(kind, id)
    world.spawn(Controlled(), Body(), at=(6, 3))
    for col, will in enumerate([Wander(), Chase(), Patrol([(0, 3), (5, 1)]), Sent((6, 2))]):
        gait = TileStep() if chance.random() < 0.5 else Velocity()
        looks = Sprite(SHEET, (8, 8)), Clip("walk", loop=True)
        body = Body(shape=chance.choice(list(components.Shape)), mass=chance.choice([0, 1]))
        world.spawn(will, gait, body, Lifetime(9), *looks, at=(col, 0))
    world.camera.follow(UNIT)
    world.step(2)
    return world


def by_attribute(world, kind, name, number):
    for _, (part,) in world.query(kind):
        old = getattr(part, name)
        setattr(part, name, (number,) * len(old) if isinstance(old, tuple) else number)


def by_array(world, kind, name, number):
    with world.arrays(kind) as (fields,):
        getattr(fields, name)[...] = np.array(number)  # As an array, it wraps to fit.


def survives(action, *arguments):
    """False if it raises an ordinary error. Any other, or a stray index, fails the test."""
    try:
        action(*arguments)
    except (ValueError, TypeError, OverflowError, LookupError) as error:
        assert "out of bounds" not in str(error) or not isinstance(error, IndexError)
        assert "No matching definition" not in str(error), "a kernel was given another type"
        return False
    return True


def abuse(seed):
    """Whether the world still steps and draws after two rounds of wild numbers."""
    chance, screen = random.Random(seed), pygame.Surface((64, 48))
    with busy_world(chance) as world:
        for _ in range(2):
            write = chance.choice([by_attribute, by_array])
            survives(write, world, *chance.choice(FIELDS), chance.choice(WILD))
            survives(chance.choice(CALLS), world, chance.choice(WILD))
            alive = survives(world.step, 5) & survives(world.draw, screen, 0.5)
        # Once the units that hold the wild numbers are gone, nothing is left broken.
        for entity, _ in world.query(Position):
            world.despawn(entity)
        world.clock.dt, world.camera.dead_zone = 1, (0, 0)
        world.map.solid[0] = False
        walker = world.spawn(Velocity(12, 0), Body(), Sprite(SHEET), at=(0, 0))
        world.step()
        assert world.grid.at(1, 0) == [walker]
        return alive


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_wild_numbers_raise_ordinary_errors_at_worst():
    assert sum(map(abuse, range(150))) > 100, "most wild numbers are harmless"
