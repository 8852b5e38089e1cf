import numpy as np
import pytest

from ecs_tiles import Bumped, EnteredCell, LeftCell, TileMap, Touched, World, component
from ecs_tiles.components import Lifetime, Velocity
from ecs_tiles.world import engine_of


@component
class Noted:
    pass


def crowd(seed):
    rng = np.random.default_rng(seed)
    world = World(TileMap.blank(12, 12))
    world.map.solid = rng.random((12, 12)) < 0.1
    x, y = rng.normal(0, 1, (2, 40)) * rng.choice([60, 3000], 40)
    bodies = {"size": rng.uniform(2, 50, (40, 2)), "blocks": rng.random(40) < 0.5}
    cells = rng.integers(12, size=(40, 2))
    units = world.spawn_many(Velocity(), at=cells, velocity={"x": x, "y": y}, body=bodies)
    for unit in units[::7]:
        world.add(unit, Noted(), Lifetime(99))
    return world, units[::7]


@pytest.mark.parametrize("having", [Noted, Lifetime])
@pytest.mark.parametrize("kind", [Touched, Bumped, EnteredCell, LeftCell])
@pytest.mark.parametrize("seed", range(3))
def test_having_hears_just_what_a_filter_in_the_handler_would(seed, kind, having):
    (world, noted), (choosy, _) = crowd(seed), crowd(seed)
    everything, chosen = [], []
    world.on(kind, everything.append)
    choosy.on(kind, chosen.append, having=having)
    world.step(60), choosy.step(60)
    assert chosen == [event for event in everything if event.entity in noted] != []


def test_a_wider_handler_added_later_gets_no_old_news_and_a_choosy_one_can_be_removed():
    world, _ = crowd(1)
    chosen, everything = [], []
    world.on(EnteredCell, chosen.append, having=Noted)
    world.step(5)
    with world.arrays(Velocity) as (velocity,):
        velocity.x = velocity.y = 0
    world.on(EnteredCell, everything.append)
    world.step()
    assert everything == []
    world.off(EnteredCell, chosen.append), world.off(EnteredCell, everything.append)
    assert not engine_of(world).events.wanted(EnteredCell)
