"""The sample game, played with the mouse and keys alone."""

import pygame
import pytest

from ecs_tiles import Game, Zone
from ecs_tiles.assets import demo, rules
from ecs_tiles.components import Door, Position, Sent, Sprite


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Game(demo.SCENE) as game:
        rules.setup(game)
        yield game


def hero(game):
    return game.world.find("hero")


def click(game, point):
    game.input.point(*map(int, game.world.camera.world_to_screen(*point)))
    game.input.tap("click")
    game.step()


def walk_to(game, entity, lift=0):
    """Click an entity, even off screen, and wait; jump whenever a monster is about to bite."""
    world = game.world
    x, y = world.grid.feet(entity)
    click(game, (x, y - lift))
    for _ in range(3000):
        if game.world is not world or not world.has(hero(game), Sent):
            return
        if world.grid.nearest(hero(game), rules.Fierce, within=26):
            game.input.tap("jump")
        game.step()
    pytest.fail(f"never reached entity {entity}")


def gather_and_leave(game):
    scene = game.scene
    for ember, _ in game.world.query(rules.Ember):
        walk_to(game, ember)
        assert game.scene == scene
    walk_to(game, next(game.world.query(Door))[0])
    assert game.scene != scene


def test_the_game_can_be_won(game):
    beacon = game.world.find("beacon")
    walk_to(game, beacon, lift=20)
    assert "needs five embers" in game.flags["line"]
    gather_and_leave(game)
    assert (game.scene, game.flags["embers"]) == ("cave.toml", 3)
    gather_and_leave(game)
    assert (game.scene, game.flags["embers"], game.flags["won"]) == ("village.toml", 5, False)
    walk_to(game, beacon)
    walk_to(game, beacon, lift=20)
    assert game.flags["won"]


def test_standing_still_in_the_cave_ends_back_in_the_village(game):
    game.go("cave.toml", (14, 7))
    game.step(600)
    assert (game.scene, game.flags["hearts"]) == ("village.toml", 3)
    assert game.world.get(hero(game), Position) == Position(28 * 32, 24 * 32)


def test_a_jump_lifts_the_picture_alone(game):
    before = game.world.grid.feet(hero(game))
    game.input.tap("jump")
    game.step(15)
    assert game.world.get(hero(game), Sprite).offset_y == pytest.approx(26)
    assert game.world.grid.feet(hero(game)) == before
    game.step(16)
    assert game.world.get(hero(game), Sprite).offset_y == 0


def test_quick_save_and_load(game):
    game.input.tap("load")
    game.step()
    assert "beacon.save" in game.flags["line"]
    game.input.tap("save")
    game.step()
    saved = game.digest()
    game.go("cave.toml", "entrance")
    game.step(30)
    game.input.tap("load")
    game.step()
    assert (game.scene, game.digest()) == ("village.toml", saved)


def test_the_village_has_all_nine_zones(game):
    world, screen, zones = game.world, pygame.Surface((800, 600)), set()
    for x in (0, 900, 1760):
        for y in (0, 700, 1400):
            position = world.get(hero(game), Position)
            position.x, position.y = x, y
            game.step()
            game.draw(screen)
            zones.add(world.camera.zone)
    assert zones == set(Zone)


def test_a_save_that_cannot_be_written_is_told_of_and_the_game_goes_on(game):
    rules.SAVE_FILE.mkdir()
    game.input.tap("save")
    game.step(2)
    assert "beacon.save: cannot be written" in game.flags["line"]
