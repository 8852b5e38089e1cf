import random

import esper

from ecs_tiles import EntityError, TileMap, World
from ecs_tiles.components import Identity

WORDS = "Ann", "bat", "cat", "dog", "elk"


def found(world, word):
    try:
        return world.find(word.upper())
    except EntityError as error:
        return "several" if "any of" in str(error) else None


def by_the_rule(world, word):
    units = [(unit, its) for unit, (its,) in world.query(Identity)]
    named = [unit for unit, its in units if its.name == word]
    units = named or [unit for unit, its in units if word in (its.type, *its.extends)]
    return "several" if len(units) > 1 else next(iter(units), None)


def test_find_stays_right_through_every_kind_of_change():
    rng, world = random.Random(1), World(TileMap.blank(4, 4))
    saved = world.snapshot()

    def identity():
        kind, name, base = (rng.choice([*WORDS, *[""] * 9]) for _ in range(3))
        return Identity(kind, name, (base,) if base else ())

    changes = [
        lambda unit: world.spawn(identity()),
        lambda unit: world.spawn(identity()),
        lambda unit: world.despawn(world.spawn_many(identity(), count=40)[1:]),
        lambda unit: esper.create_entity(identity()),
        lambda unit: world.despawn(unit),
        lambda unit: esper.delete_entity(unit, immediate=True),
        lambda unit: world.add(unit, identity()),
        lambda unit: world.remove(unit, Identity),
        lambda unit: setattr(world.get(unit, Identity), "name", rng.choice(WORDS)),
        lambda unit: world.step(),
    ]
    for turn in range(1500):
        units = [unit for unit, _ in world.query(Identity)] or [world.spawn(identity())]
        rng.choice(changes)(rng.choice(units))
        if turn % 50 == 49:
            world.restore(saved)
        for word in rng.sample(WORDS, 2):
            assert found(world, word) == by_the_rule(world, word)
