import esper
import pygame
import pytest

from ecs_tiles import DataError, EnteredScene, Game, load_scene
from ecs_tiles.components import Position
from ecs_tiles.scenes.game import scenes_of
from ecs_tiles.testing import collect, press, until

HOME = """
map.rows = "......"
spawn = [
    { name = "hero", at = [0, 0], controlled.speed = 60 },
    { name = "gate", at = [2, 0], door = { scene = "cave.toml", arrive = [1, 0] } },
]
"""
CAVE = """
map.rows = "......"
spawn = [{ at = [0, 0], door = { scene = "home.toml", arrive = "gate" } }]
"""


@pytest.fixture
def new_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home.toml").write_text(HOME)
    (tmp_path / "cave.toml").write_text(CAVE)
    return lambda: Game("home.toml")


def test_a_save_holds_every_scene_the_flags_and_who_is_who(new_game):
    game = new_game()
    game.world.map.solid[0, 5] = True
    game.flags["quests"] = {"lamp": 2}
    press(game, "right", ticks=60)
    game.save("slot")

    other = new_game()
    flags, arrivals = other.flags, collect(other, EnteredScene)
    other.load("slot")
    assert (other.scene, flags) == ("cave.toml", {"quests": {"lamp": 2}})
    assert other.digest() == game.digest()
    assert other.world.get(1, Position).x == 32 + 12
    other.input.press("left")
    until(other, lambda: arrivals)
    assert arrivals == [EnteredScene("home.toml", (1,), first_visit=False)]
    assert other.world.map.solid[0, 5]


def test_loading_forgets_scenes_visited_since_and_keeps_a_trip_that_was_due(new_game):
    game = new_game()
    game.go("cave.toml", (4, 0))
    moment = game.snapshot()
    game.step()
    game.restore(moment)
    assert (list(scenes_of(game).worlds), scenes_of(game).id_maps) == (["home.toml"], [])
    game.step()
    assert (game.scene, game.world.get(1, Position).x) == ("cave.toml", 128)


def test_a_save_in_the_tick_that_opens_a_door_is_of_the_far_side(new_game):
    game = new_game()
    game.add_system(lambda world, dt: scenes_of(game).trip and game.save("slot"), "late")
    press(game, "right", ticks=48)
    other = new_game()
    other.add_system(lambda world, dt: world.clock.tick == 3 and other.load("slot"))
    other.step(3)
    assert (other.scene, other.digest()) == ("cave.toml", game.digest())


def test_a_scene_that_cannot_be_opened_leaves_the_game_as_it_was(new_game, tmp_path):
    game = new_game()
    press(game, "right", ticks=60)
    game.save("slot")
    (tmp_path / "cave.toml").write_text(CAVE.replace("door", "dor"))
    other = new_game()
    before = other.snapshot()
    with pytest.raises(DataError, match=r"slot: cave\.toml: .*no such component"):
        other.load("slot")
    assert other.snapshot() == before


def test_saves_of_other_games_and_of_worlds_are_refused(new_game):
    game = new_game()
    game.save("game")
    load_scene("home.toml").save("world")
    with pytest.raises(DataError, match=r'begins in "home\.toml", not in "cave\.toml"'):
        Game("cave.toml").load("game")
    with pytest.raises(DataError, match=r'from the scene "home\.toml".* the scene "cave\.toml"'):
        Game("cave.toml").world.load("world")
    with pytest.raises(DataError, match="is a world save, not a game save"):
        game.load("world")


def test_a_scene_s_world_saves_and_loads_the_whole_game(new_game):
    game, other = new_game(), new_game()
    game.flags["score"] = 9
    game.add_system(lambda world, dt: game.scene == "cave.toml" and world.save("slot"))
    press(game, "right", ticks=50)
    other.add_system(lambda world, dt: world.load("slot"))
    other.step()
    assert (other.scene, other.flags, other.digest()) == ("cave.toml", {"score": 9}, game.digest())


def test_a_save_of_one_world_goes_into_that_scene(new_game):
    world, game = load_scene("home.toml"), new_game()
    world.move_to(1, 128, 0)
    world.save("slot")
    game.world.load("slot")
    assert game.world.get(1, Position).x == 128


def test_each_game_has_its_own_copy_of_the_default_flags(new_game):
    defaults = {"keys": []}
    Game("home.toml", flags=defaults).flags["keys"].append("iron")
    assert Game("home.toml", flags=defaults).flags == {"keys": []}


def test_a_layer_added_to_every_scene_is_there_for_a_save_to_fill(new_game):
    pygame.image.save(pygame.Surface((32, 32)), "snow.png")
    game, other = new_game(), new_game()
    for each in game, other:
        each.every_scene(lambda world: world.add_layer("Snow", "snow.png", -1))
    press(game, "right", ticks=60)
    snow = game.world.map.gid("snow", 0)
    game.world.map.set_tile("Snow", 4, 0, snow)
    other.restore(game.snapshot())
    assert other.scene == "cave.toml"
    assert other.world.map.tile_layer("Snow").tiles.tolist() == [[0, 0, 0, 0, snow, 0]]


def test_a_snapshot_in_mid_tick_warns_and_one_between_ticks_does_not(new_game, recwarn):
    game = new_game()
    game.add_system(lambda world, dt: game.turns.between(game.snapshot))
    game.on(EnteredScene, lambda event: game.snapshot())
    press(game, "right", ticks=60)
    assert game.scene == "cave.toml" and not recwarn.list
    game.add_system(lambda world, dt: (game.snapshot(), world.snapshot()))
    with pytest.warns(RuntimeWarning, match="turns.between") as caught:
        game.step()
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_a_tick_from_esper_is_refused_since_no_door_would_open(new_game):
    game = new_game()
    with pytest.raises(RuntimeError, match="In a Game, call"):
        esper.process(1 / 60)
    assert game.world.clock.tick == 0
