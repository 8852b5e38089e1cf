"""Whole frames with effects, beside the same crowd without them."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.frames import HORDE
from benchmarks.stacks import Ours
from benchmarks.timing import Case, Way
from ecs_tiles import component
from ecs_tiles.components import Attached, Bar, Label, Sprite

PEER = "without"
LABELS = 800


@component(packed=True)
class Vigour:
    now: float = 100.0


def beside_plain(name, scene, begin, target=1 / 1.5):
    """`begin` adds the effect, and gives the game's own work for each frame, which is not timed."""
    ours, plain = Ours(scene.prepare()), Ours(scene)
    change = begin(ours.world, np.random.default_rng(1))

    def before():
        ours.before()
        change()

    for _ in range(120):
        before()
        ours.frame()
    return Case(name, Way(ours.frame, before), plain.way, target, PEER, plain.check)


def turn(world, rng):
    with world.arrays(Sprite) as (sprites,):
        sprites.angle, rates = rng.uniform(0, 360, (2, len(sprites)))

    def change():
        with world.arrays(Sprite) as (sprites,):
            sprites.angle += rates / 60

    return change


def aim(world, rng):
    with world.arrays(Sprite) as (sprites,):
        sprites.aims = True
    return lambda: None


def flash(world, rng):
    def change():
        with world.arrays(Sprite) as (sprites,):
            sprites.flash = rng.random(len(sprites))

    return change


def badges(world, rng, new_texts):
    """Every bar changes in each frame, and so many labels get a new number."""
    units = [unit for unit, _ in world.query(Sprite)]
    for unit in units:
        world.add(unit, Vigour(), Bar("vigour.now"))
    labels = [Label("0") for _ in range(LABELS)]
    for unit, label in zip(units[:: len(units) // LABELS], labels, strict=True):
        world.add(unit, label)

    def change():
        with world.arrays(Vigour) as (vigour,):
            vigour.now = rng.uniform(0, 100, len(vigour))
        for index in rng.choice(LABELS, new_texts, replace=False).tolist():
            labels[index].text = str(rng.integers(1000))

    return change


def children(world, rng):
    """Every other unit is carried by the one before it."""
    units = [unit for unit, _ in world.query(Sprite)]
    for parent, child in zip(units[::2], units[1::2], strict=True):
        world.add(child, Attached(parent, (0, -16)))
    return lambda: None


def cases():
    yield beside_plain("10,000 turning, 32x48", HORDE, turn)
    yield beside_plain("10,000 turning, 32x48, one sheet", replace(HORDE, kinds=1), turn)
    yield beside_plain("10,000 turning, 16x16", replace(HORDE, sprite=(16, 16)), turn)
    yield beside_plain("10,000 turning, 64x64", replace(HORDE, sprite=(64, 64)), turn)
    yield beside_plain("10,000 aiming, 32x48", HORDE, aim)
    yield beside_plain("10,000 flashing", HORDE, flash)
    for count in 80, LABELS:
        name = f"4,000 bars, 800 labels, {count} new a frame"
        yield beside_plain(name, replace(HORDE, units=4000), partial(badges, new_texts=count))
    yield beside_plain("5,000 parents and their children", HORDE, children, target=0)
