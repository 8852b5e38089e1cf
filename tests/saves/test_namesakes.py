"""A game's own component wins over a built-in one of the same name, in data and in saves."""

import importlib
import sys
from pathlib import Path

import pygame
import pytest

from ecs_tiles import components
from ecs_tiles.ecs.component import NAMED
from ecs_tiles.steps import Wait

FIXTURES = Path(__file__).with_name("fixtures") / "version-1"


@pytest.fixture(scope="module")
def own():
    before = dict(NAMED)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FIXTURES)
        yield importlib.import_module("namesakes")
    NAMED.update(before)
    del sys.modules["namesakes"]


def all_of(world, own):
    kinds = own.Label, own.Bar, own.Script, own.Attached, own.Attachments, own.Claimed
    return [parts for _, parts in world.query(*kinds)]


def stall(own, price):
    script = own.Script(("greet", "sell"))
    rest = own.Attached(9), own.Attachments(2), own.Claimed("guild")
    return own.Label(price), own.Bar(0.5), script, *rest


def test_in_data(own):
    assert all_of(own.start(), own) == [stall(own, 7)]


def test_in_a_save_of_the_first_release(own):
    world = own.start()
    world.load(FIXTURES / "namesakes.save")
    world.step(3)
    first, second = all_of(world, own)
    assert first == stall(own, 8)
    assert second[:4] == (own.Label(1), own.Bar(2), own.Script(("bow",)), own.Attached(3))
    assert not any(world.query(components.Label))


def test_beside_the_built_in_ones_on_one_unit(own):
    world = own.start()
    unit, parent = world.find("stall"), world.spawn(at=(0, 0))
    world.add(unit, components.Label("Eggs"), components.Attached(parent))
    world.add(unit, components.Script([Wait(9)]))
    world.step()
    again = own.start()
    again.restore(world.snapshot())
    assert again.digest() == world.digest()
    again.step()
    again.draw(pygame.Surface((64, 48)))
    assert all_of(again, own) == [stall(own, 7)]
    assert again.get(unit, components.Label).text == "Eggs"
    assert again.get(unit, components.Script).steps == (Wait(9),)
    assert again.children(parent) == [unit]
