"""Whole games: one step and one draw, beside the same game on the usual stack and tuned by hand."""

from benchmarks.games import ours, rules, tuned, usual
from benchmarks.games.ecology import ecology_case
from benchmarks.scenes import DT
from benchmarks.timing import Case
from ecs_tiles.window import Window

PATIENCE = 4
"""These get so many times as long as other cases, so that rare frames count."""
OPENING, SETTLING = 1200, 40
"""The ticks that ours plays before a peer copies it, and then the frames before either is timed."""
GAMES = {
    "Survivors": (rules.Meadow, rules.check_survivors),
    "Battle": (rules.Battlefield, rules.check_battle),
}


def in_full_swing(name):
    game = getattr(ours, name)(GAMES[name][0]().prepare())
    game.world.step(OPENING)
    return game


def settled(game):
    for _ in range(SETTLING):
        game.frame()
    game.start_counting()
    return game


def compare(name):
    game, check_one = in_full_swing(name), GAMES[name][1]
    moment, window = game.moment(), None
    for stack, target, in_play in (usual, 15, False), (tuned, 1, False), (tuned, 1, True):
        peer = settled(getattr(stack, name)(game.scene, moment))
        if in_play:
            window = Window(game.world, (), "benchmark")
            game.screen = window.surface
        settled(game)

        def check(peer=peer):
            check_one(game)
            check_one(peer)

        frame = (lambda window=window: window.frame(DT)) if in_play else game.frame
        title, peer_name = name.lower() + ", in `play`" * in_play, stack.__name__.split(".")[-1]
        yield Case(title, frame, peer.frame, target, peer_name, check)
        peer.close()
    game.close()


def cases():
    for name in GAMES:
        yield from compare(name)
    yield ecology_case()
