from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

from ecs_tiles import DataError, EnteredScene, Entity, Game, component
from ecs_tiles.components import Chase, Controlled, GridCell, Identity, Patrol, Position, Velocity
from ecs_tiles.scenes.game import scenes_of
from ecs_tiles.testing import press


@component
class Purse:
    coins: int = 0


@component
class Pet:
    owner: Entity = 0


VILLAGE = """
units = "units.toml"
map = { rows = "......" }
spawn = [
    { type = "hen", at = [5, 0] },
    { type = "hero", at = [0, 0] },
    { name = "gate", at = [2, 0], door = { scene = "places/cave.toml", arrive = "mouth" } },
]
"""
CAVE = """
units = "../units.toml"
map = { rows = "......" }
spawn = [
    { type = "hero", at = [5, 0] },
    { name = "mouth", at = [3, 0], door = { scene = "../village.toml", arrive = "gate" } },
]
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "places").mkdir()
    (tmp_path / "units.toml").write_text("[hero]\ncontrolled.speed = 60\n[hen]\nvelocity.x = -6")
    (tmp_path / "village.toml").write_text(VILLAGE)
    (tmp_path / "places" / "cave.toml").write_text(CAVE)
    with Game(tmp_path / "village.toml") as game:
        yield game


def test_through_a_door_and_back(game):
    village = game.world
    hero, hen = village.find("hero"), village.find("hen")
    village.add(hero, purse := Purse(3))
    village.add(hen, Pet(hero))
    village.map.solid[0, 4] = True

    press(game, "right", ticks=47)
    assert game.scene == "village.toml"
    press(game, "right", ticks=1)
    assert game.scene == "places/cave.toml"
    assert [entity for entity, _ in game.world.query(Controlled)] == [hero]
    assert game.world.get(hero, Purse) is purse
    assert (game.world.get(hero, GridCell).col, game.world.camera.target) == (3, hero)
    assert not list(village.query(Controlled))

    game.step(10)
    press(game, "right", ticks=20)
    assert game.scene == "places/cave.toml"
    press(game, "left", ticks=5)
    assert game.world is village
    assert village.get(hen, Position).x == pytest.approx(160 - 4.8)
    assert village.map.solid[0, 4]
    assert village.get(village.get(hen, Pet).owner, Purse) is purse
    assert village.get(hero, Position).x == 64


def test_systems_and_handlers_apply_in_every_scene_and_scenes_change_between_ticks(game):
    log = []
    game.add_system(lambda world, dt: log.append(game.scene), stage="late")
    game.on(EnteredScene, log.append)
    game.add_system(lambda world, dt: len(log) or game.go("PLACES\\cave.toml"))
    game.step(2)
    cave = "places/cave.toml"
    assert log == ["village.toml", EnteredScene(cave, (2,), first_visit=True), cave]
    assert game.world.get(2, Position) == Position(160, 0)


def test_a_companion_that_joins_later_gets_an_id_of_its_own(game):
    game.go("places/cave.toml", (0, 0))
    game.step()
    game.go("village.toml", (0, 0))
    game.step()
    game.go("places/cave.toml", (1, 0), travellers=[game.world.find("hen"), 2])
    game.step()
    assert game.world.get(game.world.find("hen"), Velocity).x == -6
    assert game.world.grid.at(1, 0) == [2, game.world.find("hen")]


def test_a_door_to_nowhere_leaves_the_traveller_where_it_was(game):
    game.go("places/cave.toml", "moth")
    with pytest.raises(DataError, match=r'cave\.toml: a door arrives at "moth".*"mouth"'):
        game.step()
    game.step()
    assert (list(scenes_of(game).worlds), game.world.find("hero")) == (["village.toml"], 2)


@pytest.mark.parametrize("route", [[(8, 0), (9, 0)], "beat"])
def test_a_traveller_whose_route_is_not_on_the_new_map_stands_until_it_is_back(tmp_path, route):
    (tmp_path / "wide.tmx").write_text(
        '<map orientation="orthogonal" width="10" height="1" tilewidth="32" tileheight="32">'
        '<objectgroup><object id="1" name="beat" x="272" y="16"><polyline points="0,0 32,0"/>'
        "</object></objectgroup></map>"
    )
    (tmp_path / "narrow.toml").write_text('map.rows = "..."')
    game = Game(tmp_path / "wide.tmx")
    guard = game.world.spawn(Patrol(route, speed=300), at=(0, 0))
    game.go("narrow.toml", (1, 0), [guard])
    game.step(30)
    game.restore(game.snapshot())
    game.step(30)
    assert game.world.get(guard, Position) == Position(32, 0)
    game.go("wide.tmx", (0, 0), [guard])
    game.step(90)
    assert game.world.get(guard, Position).x >= 256


@dataclass(frozen=True)
class Grudge:
    against: Entity


@component
class Bonds:
    dog: Entity = 0
    rival: Entity | None = None
    debts: dict[Entity, int] = field(default_factory=dict)
    grudges: tuple[Grudge, ...] = ()
    count: int = 0


def test_a_travellers_references_name_nobody_away_from_their_units_and_the_same_ones_back(tmp_path):
    names = {"farm": ["dog", "cat"], "palace": ["king", "queen"]}
    for scene, units in names.items():
        spawns = ", ".join(f'{{ name = "{name}" }}' for name in units)
        (tmp_path / f"{scene}.toml").write_text(f'map.rows = "..."\nspawn = [{spawns}]')
    game = Game(tmp_path / "farm.toml")
    game.go("palace.toml", (0, 0), []), game.step(), game.go("farm.toml", (0, 0), []), game.step()
    bonds = Bonds(1, 2, {1: 5, 2: 6}, (Grudge(2),), count=1)
    game.world.spawn(bonds, Chase(1, speed=0), name="hero")

    def travel(scene, *names):
        game.go(scene, (0, 0), map(game.world.find, names))
        game.step(2)
        game.restore(game.snapshot())
        world, chase = game.world, game.world.get(game.world.find("hero"), Chase)
        held = bonds.dog, bonds.rival, *bonds.debts, bonds.grudges[0].against, chase.target
        return [world.exists(unit) and world.get(unit, Identity).name for unit in held]

    assert travel("palace.toml", "hero") == [False] * 6
    assert travel("farm.toml", "hero") == ["dog", "cat", "dog", "cat", "cat", "dog"]
    assert travel("palace.toml", "hero", "cat") == [False, "cat", False, "cat", "cat", False]
    game.go("farm.toml", (0, 0), []), game.step()
    assert travel("palace.toml", "dog") == ["dog", "cat", "dog", "cat", "cat", "dog"]
    assert (list(bonds.debts.values()), bonds.count) == ([5, 6], 1)


def test_a_named_tuple_s_ids_are_translated_too(tmp_path):
    class Leash(NamedTuple):
        pet: Entity

    for name, spawns in ("a", "{ controlled = {} }, { name = 'dog' }"), ("b", "{ name = 'king' }"):
        (tmp_path / f"{name}.toml").write_text(f"map.rows = '..'\nspawn = [{spawns}]")
    game = Game(tmp_path / "a.toml")
    game.world.add(1, Leash(2))
    for scene, is_there in ("b.toml", False), ("a.toml", True):
        game.go(scene, (0, 0))
        game.step()
        assert game.world.exists(game.world.get(1, Leash).pet) == is_there
