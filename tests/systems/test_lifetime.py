import math

import pytest

from ecs_tiles import Expired, TileMap, World
from ecs_tiles.components import Lifetime


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_life_is_exact_in_ticks(rate):
    world, ends = World(TileMap.blank(1, 1), dt=1 / rate), []
    for ticks in range(1, 201):
        world.spawn(Lifetime(ticks / rate))
    world.on(Expired, lambda event: ends.append((event.entity, world.clock.tick)))
    world.step(200)
    assert ends == [(ticks, ticks) for ticks in range(1, 201)]


def test_it_despawns_without_a_listener_and_rounds_up():
    world = World(TileMap.blank(1, 1))
    units = [world.spawn(Lifetime(seconds)) for seconds in (0, math.nan, 0.5, 0.501, math.inf)]
    world.step(30)
    assert list(map(world.exists, units)) == [False, False, False, True, True]


def test_a_handler_can_renew_keep_or_despawn():
    world, heard = World(TileMap.blank(1, 1)), []
    renewed, kept, victim, _ = units = [world.spawn(Lifetime(0)) for _ in range(4)]

    def meddle(event):
        heard.append(event.entity)
        if event.entity == renewed:
            world.get(renewed, Lifetime).seconds = 1
            world.despawn(victim)
        elif event.entity == kept:
            world.remove(kept, Lifetime)

    world.on(Expired, meddle)
    world.step(2)
    assert heard == [renewed, kept, units[3]]
    assert list(map(world.exists, units)) == [True, True, False, False]
