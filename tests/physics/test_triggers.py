import esper
import numpy as np
import pytest

from ecs_tiles import (
    Bumped,
    EnteredArea,
    EnteredCell,
    LeftArea,
    LeftCell,
    TileMap,
    Touched,
    World,
    component,
)
from ecs_tiles.components import Body, Lifetime, Velocity
from ecs_tiles.formats.map_data import MapData, MapObject, ObjectLayer
from ecs_tiles.world import engine_of


@component
class Noted:
    pass


def crowd(seed):
    rng = np.random.default_rng(seed)
    area = ObjectLayer(objects=[MapObject(name="yard", x=90, y=90, width=150, height=150)])
    world = World(TileMap(MapData(width=12, height=12, tile_size=(32, 32), layers=[area])))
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
    (world, noted), (filtered, _) = crowd(seed), crowd(seed)
    everything, chosen = [], []
    world.on(kind, everything.append)
    filtered.on(kind, chosen.append, having=having)
    world.step(60), filtered.step(60)
    assert chosen == [event for event in everything if event.entity in noted] != []


def test_a_wider_handler_added_later_gets_no_old_news_and_a_filtered_one_can_be_removed():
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


KINDS = EnteredCell, LeftCell, EnteredArea, LeftArea, Bumped, Touched


def hear_while_tags_come_and_go(seed, having, tag):
    """Tags change between ticks and inside handlers, along with teleports, bodies and saves."""
    (world, _), rng, heard = crowd(seed), np.random.default_rng(seed), []

    def toggle(unit):
        world.remove(unit, tag) if world.has(unit, tag) else world.add(unit, tag())

    def hear(event):
        if world.has(event.entity, tag):
            heard.append((world.clock.tick, event))
            if rng.random() < 0.2:
                toggle(getattr(event, "other", None) or rng.integers(1, 41))

    for kind in KINDS:
        world.on(kind, hear, having=tag if having else None)
    for _ in range(240):
        unit = int(rng.integers(1, 41))
        if rng.random() < 0.3:
            world.move_to(unit, *rng.uniform(0, 350, 2))
        if rng.random() < 0.2:
            world.add(unit, Body(tuple(rng.uniform(2, 90, 2)), blocks=False))
        if rng.random() < 0.3 and having:
            world.restore(world.snapshot())
        toggle(unit)
        world.step()
    return heard


@component(packed=True)
class PackedTag:
    pass


@pytest.mark.parametrize("tag", [Noted, PackedTag])
@pytest.mark.parametrize("seed", range(4))
def test_having_hears_the_same_while_tags_come_and_go(seed, tag):
    heard = hear_while_tags_come_and_go(seed, False, tag)
    assert {type(event) for _, event in heard} == set(KINDS)
    assert hear_while_tags_come_and_go(seed, True, tag) == heard


def test_tagging_a_standing_unit_is_no_event():
    world, heard = World(TileMap.blank(4, 4)), []
    for kind in (EnteredCell, Touched):
        world.on(kind, heard.append, having=Noted)
    unit, _ = world.spawn_many(count=2, at=(1, 1))
    world.step()
    world.add(unit, Noted())
    world.step()
    assert heard == []


@pytest.mark.parametrize("having", [None, Lifetime])
def test_subscribing_in_a_handler_costs_no_other_handler_its_event(having):
    world, touches = World(TileMap.blank(4, 4), dt=1), []
    walker, post = world.spawn(Noted(), Velocity(), at=(0, 0)), world.spawn(at=(1, 0))
    world.step()
    world.on(Touched, touches.append, having=Noted)
    world.on(EnteredCell, lambda event: world.on(Touched, id, having=having))
    world.get(walker, Velocity).x = 32
    world.step()
    assert touches == [Touched(walker, post)]


@pytest.mark.parametrize("how", ["world.add", "esper.add_component", "a handler for everyone"])
def test_a_unit_that_a_handler_brings_into_the_audience_is_heard_in_the_same_tick(how):
    world, heard = World(TileMap.blank(4, 4), dt=1), []
    leader = world.spawn(Noted(), Velocity(), at=(0, 0))
    follower = world.spawn(Velocity(), at=(0, 1))
    world.step()

    def bring_in(event):
        if event.entity == leader and how == "world.add":
            world.add(follower, Noted())
        elif event.entity == leader and how == "esper.add_component":
            esper.add_component(follower, Noted())
        elif event.entity == leader:
            world.on(EnteredCell, heard.append)

    world.on(EnteredCell, bring_in, having=Noted)
    world.on(EnteredCell, heard.append, having=Noted)
    world.get(leader, Velocity).x = world.get(follower, Velocity).x = 32
    world.step()
    assert heard == [EnteredCell(leader, (1, 0)), EnteredCell(follower, (1, 1))]


@pytest.mark.parametrize("kind", [Touched, Bumped])
@pytest.mark.parametrize("having", [None, Body])
@pytest.mark.parametrize("tag", [Noted, PackedTag])
def test_other_hears_the_same_as_a_check_in_the_handler(kind, having, tag):
    def play(filtered):
        (world, _), heard = crowd(3), []

        def hear(event):
            if event.other and world.has(event.other, tag):
                heard.append((world.clock.tick, event))
                world.add(event.entity, tag())  # That makes its own event wanted, in this tick.

        for unit in range(1, 41, 2):
            world.add(unit, tag())
        world.on(kind, hear, having=having, other=tag if filtered else None)
        world.step(120)
        return heard

    assert play(True) == play(False) != []


def test_other_is_refused_for_an_event_that_has_none():
    with pytest.raises(TypeError, match="EnteredCell has no `other`"):
        World(TileMap.blank(3, 3)).on(EnteredCell, print, other=Body)


@pytest.mark.parametrize("side", ["having", "other"])
def test_a_filter_takes_one_class(side):
    with pytest.raises(TypeError, match="one class"):
        crowd(0)[0].on(Touched, print, **{side: [Noted, Body]})
