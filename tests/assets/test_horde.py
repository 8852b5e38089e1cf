"""The Long Night, played with keys alone."""

import horde_player
import pygame
import pytest

from ecs_tiles import Game
from ecs_tiles.assets.horde import hud, rules
from ecs_tiles.assets.horde.components import Survivor, Upgrade
from ecs_tiles.testing import press
from ecs_tiles.tools.cli import main


def start(seed=0):
    game = Game(rules.SCENE, rules.RESOLUTION, seed)
    rules.setup(game)
    return game


def survivor(field):
    return field.get(field.find("hero"), Survivor)


def test_the_night_can_be_outlasted_against_thousands():
    """The player is not good enough to win every night, so it has a few tries."""
    for seed in range(6):
        with start(seed) as game:
            field, most = game.world, 0
            while game.flags["menu"] not in ("won", "lost"):
                horde_player.act(game)
                game.step()
                most = max(most, rules.count_foes(field))
            if game.flags["menu"] == "won":
                game.draw(pygame.Surface(rules.RESOLUTION))
                assert field.clock.time == pytest.approx(300, abs=0.1)
                assert most >= 2000
                return
    pytest.fail("It lost every night.")


def test_standing_still_loses_and_the_next_night_starts_afresh():
    with start() as game:
        field = game.world
        while game.flags["menu"] != "lost":
            horde_player.act(game, walk=False)
            game.step()
        assert field.clock.time < 150
        press(game, "confirm")
        assert game.flags["menu"] == "title"
        assert (survivor(field).life, survivor(field).kills, rules.count_foes(field)) == (100, 0, 0)


def test_a_card_is_taken_by_a_click_while_the_field_stands_still():
    with start() as game:
        field = game.world
        game.step()
        press(game, "confirm", ticks=5)
        survivor(field).gems = survivor(field).gems_needed
        game.step(2)
        tick, name = field.clock.tick, game.flags["offers"][2]
        level = field.get(field.find(name), Upgrade).level
        game.step(30)
        game.draw(pygame.Surface(rules.RESOLUTION))
        game.input.point(*hud.card_boxes(rules.RESOLUTION, 3)[2].center)
        press(game, "click")
        assert (game.world, field.clock.tick) == (field, tick)
        assert field.get(field.find(name), Upgrade).level == level + 1


def test_the_command_plays_it(tmp_path):
    shot = tmp_path / "shot.png"
    assert main(["demo", "horde", "--headless", "--frames", "3", "--screenshot", str(shot)]) == 0
    assert pygame.image.load(shot).get_size() == (1280, 720)
