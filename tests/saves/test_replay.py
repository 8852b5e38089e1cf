from pathlib import Path

import pygame
import pytest

from ecs_tiles import DataError, Game, Recorder, ReplayDiffers, play_back
from ecs_tiles.components import Position
from ecs_tiles.saves.replay import Player
from ecs_tiles.testing import press
from ecs_tiles.tools.cli import main
from ecs_tiles.tools.run import QuitAtEnd
from ecs_tiles.window import Window

FIELD = f"""
map.rows = {["." * 40] * 30}
spawn = [
    {{ name = "hero", at = [20, 15], controlled.speed = 60 }},
    {{ at = [3, 3], wander = {{}} }},
    {{ at = [22, 15], door.scene = "shed.toml", door.arrive = [1, 0] }},
]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "field.toml").write_text(FIELD)
    (tmp_path / "shed.toml").write_text('map.rows = "...."')


def test_sticks_taps_the_mouse_resizes_and_doors_are_all_repeated():
    def watched():
        game, seen = Game("field.toml", seed=3), []
        game.add_system(
            lambda world, dt: seen.append((world.cell_at(), world.input.pressed("interact")))
        )
        return game, seen

    game, seen = watched()
    with Recorder(game, "run"):
        game.input.press("right", 0.5)
        game.step(10)
        game.input.tap("interact")
        game.input.point(300, 200)
        game.world.camera.view = 500, 400
        press(game, "right", ticks=50)
    again, seen_again = watched()
    play_back(again, "run")
    assert (again.scene, again.world.camera.view) == ("shed.toml", (500, 400))
    assert again.world.get(1, Position).x == 32 + 7
    assert seen_again == seen


def test_the_first_tick_that_differs_is_named():
    game = Game("field.toml")
    with Recorder(game, "run"):
        game.step(20)
    changed = Game("field.toml")
    changed.add_system(lambda world, dt: world.clock.tick >= 12 and world.rng.random())
    with pytest.raises(ReplayDiffers, match="run: tick 12 of 20 is the first") as caught:
        play_back(changed, "run")
    assert caught.value.tick == 12
    with pytest.raises(DataError, match="seed 0, not 1"):
        play_back(Game("field.toml", seed=1), "run")


def test_a_window_of_another_size_and_its_keys_change_nothing_and_it_closes_at_the_end():
    game = Game("field.toml")
    with Recorder(game, "run"):
        press(game, "left", ticks=6)
    again = Game("field.toml", view=(200, 100))
    pygame.display.init()
    with Player(again, "run") as player:
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_UP))
        Window(again, [QuitAtEnd(again, player)], "test").run(frames=200, fps=120)
    pygame.display.quit()
    assert player.tick == 6 <= again.world.clock.tick < 12


def test_the_command_records_replays_with_the_seed_and_fails_on_a_change(tmp_path, capsys):
    run = ["run", "field.toml", "--headless"]
    assert main([*run, "--frames", "15", "--seed", "8", "--record", "run"]) == 0
    assert main([*run, "--replay", "run"]) == 0
    assert "15 of 15 ticks" in capsys.readouterr().out
    (tmp_path / "field.toml").write_text(FIELD.replace("[3, 3]", "[4, 3]"))
    assert main([*run, "--replay", "run"]) == 1
    assert "the start differs" in capsys.readouterr().err


def test_a_replay_repeats_saves_and_loads_without_touching_their_files():
    def saving_game():
        game = Game("field.toml")
        script = {2: lambda: game.load("old.save"), 30: lambda: game.save("old.save")}
        game.add_system(lambda world, dt: script.get(world.clock.tick, lambda: None)())
        return game

    earlier = Game("field.toml")
    earlier.step(20)
    earlier.save("old.save")
    recorded, replayed = saving_game(), saving_game()
    with Recorder(recorded, "run.replay"):
        recorded.step(15)
    Path("old.save").write_text("hours of later play")
    play_back(replayed, "run.replay")
    assert replayed.world.clock.tick == 33
    assert Path("old.save").read_text() == "hours of later play"
