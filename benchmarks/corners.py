"""Whole frames of the village, changed one way at a time, beside the usual stack."""

from dataclasses import replace

import pygame

from benchmarks.frames import VILLAGE, compare
from benchmarks.scenes import DT
from benchmarks.stacks import Ours, Usual
from benchmarks.timing import Case, Way
from ecs_tiles.window import Window

CHANGES = {
    "16 px tiles": {"tile": 16, "tiles": (128, 128), "sprite": (16, 24)},
    "64 px tiles": {"tile": 64, "sprite": (64, 96)},
    "1920x1080": {"view": (1920, 1080)},
    "zoom 2": {"zoom": 2},
    "zoom 1.37": {"zoom": 1.37},
    "zoom 0.5": {"zoom": 0.5, "tiles": (128, 128)},
    "200x260 sprites": {"sprite": (200, 260)},
    "translucent sprites": {"alpha": 150},
    "translucent sprites, 3,000": {"alpha": 150, "units": 3000},
    "tinted sprites": {"tinted": True},
    "sorted forest": {"walls": 0.4, "sorted": True},
    "layers above units": {"walls": 0.4, "above": True},
    "parallax": {"parallax": 0.8},
    "animated ground": {"animated": True},
    "100 units": {"units": 100},
    "10 units": {"units": 10},
}


def in_a_window():
    """Our whole loop, with events and interpolation. Both draw on the display, and flip it."""
    ours, peer = Ours(VILLAGE.prepare()), Usual(VILLAGE)
    window = Window(ours.world, (), "benchmark")
    ours.screen = peer.screen = window.surface

    def peer_frame():
        pygame.event.get()
        peer.frame()
        pygame.display.flip()

    ours_way = Way(lambda: window.frame(1.01 * DT), ours.before)
    return Case("the window loop", ours_way, Way(peer_frame, peer.before), 1, "usual", ours.check)


def beside_plain(name, **change):
    """It may take half as long again as our own plain village."""
    ours, plain = Ours(replace(VILLAGE, **change).prepare()), Ours(VILLAGE.prepare())
    return Case(name, ours.way, plain.way, 1 / 1.5, "plain village", ours.check)


def cases():
    yield in_a_window()
    yield beside_plain("`box` bodies", body_shape="box")
    yield beside_plain("shapes on every wall", wall_shapes=True)
    yield beside_plain("`box` bodies and shapes", body_shape="box", wall_shapes=True)
    for name, change in CHANGES.items():
        yield from compare(replace(VILLAGE, name=name, **change), {Usual: 1})
