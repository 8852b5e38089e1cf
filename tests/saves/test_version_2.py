"""Files of format version 2. `fixtures/version-2/keep.py` says how the game was played."""

import importlib
import shutil
from pathlib import Path

import pytest

from ecs_tiles import Signalled
from ecs_tiles.components import Controlled, Label, Position, Script, Sprite
from ecs_tiles.components.script_steps import STEPS
from ecs_tiles.ecs.component import NAMED
from ecs_tiles.testing import assert_replay, collect, until

FIXTURES = Path(__file__).with_name("fixtures") / "version-2"


@pytest.fixture(scope="module")
def keep():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FIXTURES)
        patch.setitem(NAMED, "stamina", None)
        patch.setitem(STEPS.named, "proclaim", None)
        yield importlib.import_module("keep")


def test_all_that_was_under_way_goes_on(keep):
    game = keep.start()
    game.load(FIXTURES / "keep.save")
    world, heard = game.world, collect(game, Signalled)
    hero, hat, barrel, herald = map(world.find, ("hero", "hat", "barrel", "herald"))
    assert (game.flags, world.get(hero, keep.Stamina).left) == ({"coins": 7}, 2)
    assert [world.get(each, Position) for each in (hero, hat)] == [Position(62, 0), Position(62, 4)]
    assert world.map.obstacles[world.map.obstacle[3, 0]] == "mud"
    assert world.get(herald, Label).text == "Hérault"
    assert world.get(herald, Sprite).opacity == pytest.approx(0.75)
    assert keep.Proclaim("Hear ye") in world.get(herald, Script).current
    assert 0 < world.camera.x < 64

    assert until(game, lambda: heard) == 90
    assert world.get(herald, Position) == Position(7 * 16, 3 * 16)
    assert world.get(barrel, Position).x == pytest.approx(16 + 32 / 2)
    assert world.camera.x == 64
    game.go("vault.toml", (0, 0))
    game.step()
    assert game.world.grid.at(3, 1) == []


def test_it_follows_a_patch_and_a_migration(keep, tmp_path):
    folder = shutil.copytree(FIXTURES, tmp_path / "later")
    text = (folder / "units.toml").read_text("utf-8").replace("speed = 60", "speed = 75")
    (folder / "units.toml").write_text(text, "utf-8")

    def rest(save):
        for stamina in save.each("stamina"):
            stamina["left"] += 1

    game = keep.start(folder, rest)
    game.load(FIXTURES / "keep.save")
    hero = game.world.find("hero")
    assert game.world.get(hero, Controlled).speed == 75
    assert game.world.get(hero, keep.Stamina).left == 3


def test_a_replay_plays_as_it_was_recorded(keep):
    assert_replay(game := keep.start(), FIXTURES / "keep.replay")
    assert game.world.get(game.world.find("hero"), Position).x == 64
