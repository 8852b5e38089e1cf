"""The ecology example, played without a window."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from ecs_tiles.ecs.component import NAMED
from ecs_tiles.testing import press


@pytest.fixture(scope="module")
def example():
    components = dict(NAMED)
    yield SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "examples/ecology.py")))
    NAMED.clear()
    NAMED.update(components)


def having(world, kind):
    return {entity for entity, _ in world.query(kind)}


def test_both_kinds_are_born_and_die(example):
    world = example.build(40)
    kinds = example.Sheep, example.Wolf
    before = [having(world, kind) for kind in kinds]
    world.step(900)
    for first, kind in zip(before, kinds, strict=True):
        assert having(world, kind) - first and first - having(world, kind)


def test_of_two_wolves_beside_a_sheep_only_the_first_is_fed(example):
    world = example.build(9)
    world.despawn(having(world, example.Life))
    sheep, *wolves = (world.spawn(name, at=(4, 4)) for name in ("sheep", "wolf", "wolf"))
    world.each(example.hunt)
    assert not world.exists(sheep)
    assert [world.get(wolf, example.Life).energy for wolf in wolves] == [9, 4]


def test_the_arrows_move_the_view(example):
    world = example.build(60)
    press(world, "right", ticks=5)
    assert world.camera.x == 30
