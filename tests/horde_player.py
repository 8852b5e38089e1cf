"""A player for The Long Night. It sees what is near the hero, and only presses keys."""

import numpy as np

from ecs_tiles.assets.horde.components import Enemy, Loot
from ecs_tiles.components import Position

WAYS = {
    "": (0, 0),
    "right": (1, 0),
    "right down": (0.7, 0.7),
    "down": (0, 1),
    "left down": (-0.7, 0.7),
    "left": (-1, 0),
    "left up": (-0.7, -0.7),
    "up": (0, -1),
    "right up": (0.7, -0.7),
}
STEPS = np.array(list(WAYS.values()))
FAVOURITES = ["axes", "bell", "wand", "storm", "whetstone", "magnet", "hourglass", "boots"]
REACTION = 12
"""The ticks for which it keeps to a decision."""


def act(game, walk=True):
    """Sets the keys for the next tick."""
    menu, offers = game.flags["menu"], game.flags["offers"]
    if menu == "title":
        game.input.tap("confirm")
    elif menu == "level":
        game.input.tap(f"card {offers.index(min(offers, key=FAVOURITES.index)) + 1}")
    elif walk and not menu and game.world.clock.tick % REACTION == 0:
        way = best_way(game.world).split()
        for action in ("up", "right", "down", "left"):
            (game.input.press if action in way else game.input.release)(action)


def best_way(world):
    """Away from foes and walls, toward loot, and if all else is equal toward the map's middle."""
    hero = world.get(world.find("hero"), Position)
    ends = (hero.x, hero.y) + STEPS * 40

    def distances(position):
        x, y = position.x - ends[:, :1], position.y - ends[:, 1:]
        return np.sqrt(x * x + y * y)

    with world.arrays(Enemy, Position) as (foes, position):
        nearness = np.maximum(1 - (distances(position) - foes.reach) / 70, 0)
        score = -(nearness * nearness * foes.bite).sum(axis=1)
    with world.arrays(Loot, Position) as (loot, position):
        away = distances(position)
        lure = (away < 400) * (np.sqrt(loot.gems) + loot.life) * 300 / (away + 60)
        score += lure.max(axis=1, initial=0) * 2
    off_centre = ends / world.map.pixel_size - 0.5
    score -= (off_centre * off_centre).sum(axis=1) * 40
    for reach in (20, 44):
        cols, rows = (((hero.x, hero.y) + STEPS * reach + 16) // 32).astype(int).T
        score -= world.map.solid[rows, cols] * 50
    return list(WAYS)[score.argmax()]
