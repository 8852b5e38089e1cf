import pytest

from ecs_tiles import EnteredDoor, EnteredScene, Game, TileMap, World
from ecs_tiles.components import Controlled, Door, Position, TileStep, Velocity, Wander
from ecs_tiles.testing import collect


@pytest.mark.parametrize("victim", ["hero", "other door"])
def test_an_event_never_names_what_an_earlier_handler_despawned(victim):
    world, heard = World(TileMap.blank(4, 4)), []
    hero, door, other = (world.spawn(kind(), at=(1, 1)) for kind in (Controlled, Door, Door))
    world.on(EnteredDoor, heard.append)
    world.on(EnteredDoor, lambda event: world.despawn(hero if victim == "hero" else other))
    world.step()
    assert heard == [EnteredDoor(hero, door)]


@pytest.fixture
def game(tmp_path):
    for name in ("yard", "cellar"):
        (tmp_path / f"{name}.toml").write_text('map.rows = "........"')
    with Game(tmp_path / "yard.toml") as game:
        yield game


def carry(game, unit, cell):
    """Take a unit to the cellar, and give its id there."""
    entered = collect(game, EnteredScene)
    game.go("cellar.toml", cell, [unit])
    game.step()
    return entered[0].travellers[0]


def test_a_door_calls_off_a_walk_that_a_unit_was_sent_on(game):
    unit = game.world.spawn(at=(0, 0))
    game.world.send(unit, (7, 0))
    unit = carry(game, unit, (3, 0))
    game.step(5)
    assert game.world.get(unit, Position) == Position(96, 0)


def test_a_door_calls_off_a_tile_step(game):
    unit = carry(game, game.world.spawn(TileStep(), Velocity(60, 0), at=(0, 0)), (2, 0))
    game.world.add(unit, Velocity())
    game.step(5)
    assert game.world.get(unit, Position) == Position(64, 0)


def test_a_wanderer_makes_its_home_where_it_arrives(game):
    unit = carry(game, game.world.spawn(Wander(speed=0), at=(0, 0)), (6, 0))
    game.step(130)  # Longer than any pause.
    assert game.world.get(unit, Wander).home == (192, 0)


@pytest.mark.parametrize("velocity", [(9000, 0), (1e9, 0), (6000, 600)])
def test_a_fast_unit_opens_the_doors_that_it_walks_through_in_their_order(velocity):
    world = World(TileMap.blank(40, 9, 16))
    far, near, aside = (world.spawn(Door(size=(0, 40)), at=at) for at in ((5, 0), (3, 0), (4, 5)))
    hero, heard = world.spawn(Controlled(), at=(0, 0)), collect(world, EnteredDoor)
    world.add_system(lambda world, dt: world.add(hero, Velocity(*velocity)))
    world.step(3)
    assert heard == [EnteredDoor(hero, near), EnteredDoor(hero, far)]
    world.move_to(hero, 0, 80)
    world.step()
    world.move_to(hero, 0, 0)
    assert heard[2:] == [EnteredDoor(hero, aside)]
