"""The sample game, played with the mouse and keys alone."""

from pathlib import Path

import pygame
import pytest

from ecs_tiles import Game, Zone
from ecs_tiles.assets import combat, demo, rules
from ecs_tiles.components import Claimed, Clip, Door, GridCell, Position, Sent, Sprite
from ecs_tiles.testing import press

OLD_SAVE = Path(__file__).parents[1] / "saves" / "fixtures" / "version-1" / "sample.save"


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


def defend(game):
    """Swing at a foe that is in reach, or jump a stomp that is about to land."""
    world, me = game.world, hero(game)
    for _, (_, clip) in world.query(combat.Fierce, Clip):
        if 0.25 < clip.elapsed < 0.7:
            press(game, *["jump"] * (clip.elapsed > 0.55))
            return
    if foe := world.grid.nearest(me, combat.Fierce, within=54):
        x, y = pygame.Vector2(world.grid.feet(foe)) - world.grid.feet(me)
        press(game, ("left", "right")[x > 0] if abs(x) > abs(y) else ("up", "down")[y > 0])
        press(game, "sword")
    game.step()


def walk_to(game, entity, lift=0):
    """Click an entity, even off screen, and wait; click again after each fight on the way."""
    world, talks = game.world, game.world.has(entity, rules.Talk)
    for turn in range(3000):
        if game.world is not world or not world.exists(entity):
            return
        if turn == 0 or not world.has(hero(game), Sent):
            x, y = world.grid.feet(entity)
            click(game, (x, y - lift))
        defend(game)
        if talks and not world.has(hero(game), Sent):
            return
    pytest.fail(f"never reached entity {entity}")


def gather_and_leave(game):
    scene, world = game.scene, game.world
    for keeper, (fierce,) in world.query(combat.Fierce):
        if fierce.drops:
            walk_to(game, keeper)
    for ember, _ in world.query(rules.Ember):
        walk_to(game, ember)
    assert game.scene == scene
    walk_to(game, next(world.query(Door))[0])
    assert game.scene != scene


def light_the_beacon(game):
    beacon = game.world.find("beacon")
    walk_to(game, beacon)  # Only what is on screen can be picked.
    walk_to(game, beacon, lift=20)
    game.step()
    assert game.world.has(hero(game), Claimed)
    assert not game.flags["won"]
    game.step(15 * 60)
    assert game.flags["won"]
    assert game.world.get(beacon, Clip).name == "burn"
    assert not game.world.has(hero(game), Claimed)


def put_hero(game, col, row, down=0):
    assert game.world.move_to(hero(game), col * 32, row * 32 + down)
    return game.world.get(hero(game), Position)


def test_the_game_can_be_won(game):
    walk_to(game, game.world.find("beacon"), lift=20)
    assert "needs five embers" in game.flags["line"]
    gather_and_leave(game)
    assert (game.scene, game.flags["embers"]) == ("cave.toml", 3)
    gather_and_leave(game)
    assert (game.scene, game.flags["embers"]) == ("village.toml", 5)
    light_the_beacon(game)


def test_a_quick_save_of_the_first_release_can_be_won(game):
    rules.SAVE_FILE.write_bytes(OLD_SAVE.read_bytes())
    press(game, "load")
    assert (game.scene, game.flags["embers"]) == ("cave.toml", 2)
    gather_and_leave(game)
    walk_to(game, next(game.world.query(rules.Ember))[0])
    light_the_beacon(game)


def test_the_cutscene_takes_no_orders_and_survives_a_save(game):
    game.flags["embers"] = 5
    walk_to(game, game.world.find("beacon"), lift=20)
    game.step(20)
    press(game, "save")
    game.step(15 * 60)
    ending = game.digest()
    press(game, "load")
    click(game, (0, 0))
    press(game, "left", "jump", "sword", "interact", ticks=59)
    game.step(14 * 60)
    assert game.digest() == ending


def test_the_hero_brushes_past_a_lamp_post_and_stands_beside_the_elder(game):
    assert game.world.map.solid[21, 33]  # The lamp. Its foot is in the lowest third of its cell.
    at = put_hero(game, 34, 21, down=-4)
    press(game, "left", ticks=24)
    assert at == Position(34 * 32 - 60, 21 * 32 - 4)

    at = put_hero(game, 31, 22)
    press(game, "left", ticks=24)
    assert at.x == game.world.get(game.world.find("elder"), Position).x + 20


def test_the_ledge_can_be_jumped_down_but_not_climbed(game):
    put_hero(game, 8, 23)
    press(game, "down", ticks=12)
    assert game.world.get(hero(game), Sprite).offset_y > 0
    press(game, "up", ticks=90)
    assert game.world.get(hero(game), GridCell).row == 25

    for row in (22, 27):  # A click finds the way round, and then the way over.
        click(game, (8.5 * 32, (row + 0.5) * 32))
        game.step(240 if row == 22 else 70)
        assert rules.cell_of(game.world, hero(game)) == (8, row)


def test_a_blow_flashes_a_foe_and_knocks_it_back_by_its_weight(game):
    world = game.world
    for kind, weight, row in ("monster", 1, 20), ("golem", 4, 24):
        put_hero(game, 27, row)
        foe = world.spawn(kind, Position(27 * 32 + 44, row * 32), chase=False, wander=False)
        press(game, "right")
        press(game, "sword", ticks=8)
        assert world.get(foe, Sprite).flash > 0.5
        game.step(30)
        assert world.get(foe, Sprite).flash == 0
        assert world.get(foe, Position).x == pytest.approx(27 * 32 + 44 + 520 * 0.3 / 2 / weight)


@pytest.mark.parametrize(("jumps", "hearts"), [(False, 2), (True, 3)])
def test_a_stomp_hurts_a_hero_who_is_on_the_ground(game, jumps, hearts):
    game.world.spawn("golem", at=(30, 24), chase=False)
    game.step(150)  # It waits two seconds, and its fists land 0.65 s later.
    press(game, *["jump"] * jumps, ticks=15)
    assert game.flags["hearts"] == hearts


def test_standing_still_in_the_cave_ends_back_in_the_village(game):
    game.go("cave.toml", (14, 7))
    game.step(900)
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
