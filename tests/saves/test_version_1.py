"""Files that ecs-tiles 0.1.0 wrote. `fixtures/version-1/town.py` says how the town was played."""

import shutil
from pathlib import Path

import pygame
import pytest

from ecs_tiles import Game, LeftArea, Recorder, component, load_scene, play_back
from ecs_tiles.assets import rules
from ecs_tiles.components import (
    Chase,
    Clip,
    Controlled,
    Door,
    Identity,
    Lifetime,
    Position,
    Sent,
    Sprite,
)
from ecs_tiles.ecs.component import NAMED
from ecs_tiles.saves import labels
from ecs_tiles.testing import as_text, assert_replay, collect, until
from ecs_tiles.tools.cli import main

FIXTURES = Path(__file__).with_name("fixtures") / "version-1"


@pytest.fixture(scope="module")
def town():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FIXTURES)
        patch.setitem(NAMED, "vigour", None)
        yield __import__("town")


def test_a_world_goes_on():
    world = load_scene(FIXTURES / "yard.toml", view=(64, 64))
    world.load(FIXTURES / "yard.save")
    hero, porter = world.find("hero"), world.find("porter")
    assert (world.clock.tick, world.seed, as_text(world)[:5]) == (30, 5, "#...#")
    assert world.get(hero, Position) == Position(62, 32)
    assert world.get(hero, Clip).elapsed == pytest.approx(0.5)
    assert world.get(hero, Sprite).sheet == FIXTURES / "figure.png"
    assert world.get(hero, Sprite).clips["wave"].frames == (1, 0)
    assert world.get(world.find("dog"), Chase).quarry == hero
    assert world.get(world.find("guard"), Lifetime).seconds == pytest.approx(8.5)
    assert world.get(world.find("gate"), Door).scene == FIXTURES / "walk.toml"
    until(world, lambda: not world.has(porter, Sent))
    assert world.get(porter, Position) == Position(7 * 32, 3 * 32)


def test_a_game_has_every_unit_field_tile_and_flag(town):
    game = town.start()
    world = game.world
    game.load(FIXTURES / "town.save")
    hero = game.world.find("hero")
    assert (game.scene, game.world.get(hero, Position)) == ("cellar.toml", Position(16, 0))
    assert game.world.get(hero, town.Vigour) == town.Vigour(2, town.Spirits.LOW, "onward")
    assert game.world.get(hero, town.Satchel).wares == [town.Ware("rope", 2.5)]
    assert (game.flags["coins"], game.flags["last"]) == (7, town.Ware("egg"))
    names = [who.name or who.type for _, (who,) in world.query(Identity)]
    assert names == ["guard", "porter", "thief", "hen", "hatch", "chick"]
    tiles, stains = world.map, world.map.layer("Stains")
    assert tiles.layer("Ground").tiles[1:3, 3].tolist() == [1, 2]
    assert (stains.tiles[1, 0], stains.tiles.sum(), stains.opacity) == (1, 1, 0.5)
    assert tiles.obstacles[tiles.obstacle[1, 6]] == "mud"

    game.go("town.toml", (0, 0))
    porter = world.find("porter")
    until(game, lambda: not world.has(porter, Sent))
    assert world.get(porter, Position) == Position(5 * 16, 2 * 16)


def test_the_hero_leaves_the_area_that_it_stood_in(town):
    game = town.start()
    left = collect(game, LeftArea)
    game.load(FIXTURES / "town.save")
    game.go("town.toml", (7, 0))
    game.step(2)
    assert LeftArea(game.world.find("hero"), "square") in left


def test_a_traveller_s_ids_mean_what_they_did_when_it_comes_home(town):
    game = town.start()
    game.load(FIXTURES / "town.save")
    satchel = game.world.get(game.world.find("hero"), town.Satchel)
    satchel.friend = 3  # As 0.1.0 left it: the porter's id in the town.
    game.restore(game.snapshot())
    for scene, friend_is_there in ("town.toml", True), ("cellar.toml", False), ("town.toml", True):
        game.go(scene, (0, 0))
        game.step()
        assert game.world.exists(satchel.friend) == friend_is_there
    assert satchel.friend == game.world.find("porter")


def test_once_saved_again_it_follows_patches(town, tmp_path, monkeypatch):
    monkeypatch.setattr(town, "HERE", shutil.copytree(FIXTURES, tmp_path / "town"))
    game = town.start()
    game.load(FIXTURES / "town.save")
    game.save(tmp_path / "slot")
    for name, old, new in (
        ("town.toml", "speed = 60", "speed = 75"),
        ("cellar.toml", "[3, 1] }", "[3, 1], lifetime = {} }"),
    ):
        (town.HERE / name).write_text((town.HERE / name).read_text().replace(old, new))
    game = town.start()
    game.load(tmp_path / "slot")
    assert game.world.get(game.world.find("hero"), Controlled).speed == 75
    assert game.world.has(game.world.find("stray"), Lifetime)


def test_the_sample():
    game = Game(Path(rules.__file__).with_name("village.toml"))
    game.load(FIXTURES / "sample.save")
    assert (game.scene, game.flags["embers"]) == ("cave.toml", 2)
    game.step(60)
    game.draw(pygame.Surface(game.world.camera.view))


def test_a_replay_plays_its_inputs_and_can_be_recorded_anew(town, tmp_path):
    old, new = FIXTURES / "town.replay", tmp_path / "new.replay"
    game = town.start()
    with pytest.warns(UserWarning, match="can't be checked") as said, Recorder(game, new):
        play_back(game, old)
    assert (len(said), game.world.get(game.world.find("hero"), Position).x) == (1, 32)
    again = town.start()
    assert_replay(again, new)
    assert again.digest() == game.digest()
    with pytest.raises(AssertionError, match="--replay OLD --record NEW"):
        assert_replay(town.start(), old)


@pytest.mark.filterwarnings("default")
def test_recording_anew_on_the_command_line(tmp_path, capsys):
    run, new = ["run", str(FIXTURES / "walk.toml"), "--headless", "--replay"], str(tmp_path / "new")
    assert main([*run, str(FIXTURES / "walk.replay"), "--record", new]) == 0
    assert capsys.readouterr().err.count("can't be checked") == 1
    assert main([*run, new]) == 0
    assert "all as recorded" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["Label", "Bar", "Attached"])
def test_a_games_own_component_wins_over_the_engines_namesake(name, monkeypatch):
    engines = NAMED[name.lower()]
    monkeypatch.setitem(NAMED, name.lower(), engines)
    own = component(type(name, (), {}))
    monkeypatch.setitem(globals(), name, own)
    label = labels.label_for_path(f"moved_since:{name}")
    assert labels.find(label, (), {engines}, is_enum=False) is own
