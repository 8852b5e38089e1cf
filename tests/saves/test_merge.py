"""Loading after an edit gives what hot reload gives. With no edit, it resumes bit for bit."""

import random

import pytest

from ecs_tiles import Bumped, EnteredArea, Game, LeftArea, Touched
from ecs_tiles.components import Body, Controlled, Identity, Position, Sprite, Wander
from ecs_tiles.testing import collect
from ecs_tiles.tools.reloader import Reloader

EDITS = [
    ("units.toml", "hp = 10", "hp = 11"),
    ("units.toml", "most = 2", "most = 5"),
    ("units.toml", "wallet = {}", "wander.speed = 40"),
    ("units.toml", "body = {}", "body.blocks = false"),
    ("units.toml", "person.png", "crown.png"),
    ("hall.toml", "[1, 3]", "[0, 3]"),
    ("hall.toml", '{ type = "hen", name = "supper", at = [3, 3] },', ""),
    ("hall.toml", "spawn = [", 'camera.zoom = 2\nspawn = [{ type = "person", at = [4, 3] },'),
    ("hall.toml", "controlled = {}", "controlled.speed = 50"),
    ("hall.tmx", "1,1,2,2,1,1", "2,1,1,2,2,4"),
    ("hall.tmx", "1,1,1,1,1,3", "1,2,2,1,1,3"),
    (
        "hall.tmx",
        'tilewidth="16" tileheight="16">\n<prop',
        'tilewidth="24" tileheight="20">\n<prop',
    ),
    ("hall.tmx", '"beat"', '"round"'),
    (
        "hall.tmx",
        '<object id="1"',
        '<object id="8" name="den" width="90" height="40"/><object id="1"',
    ),
    ("hall.tmx", 'value="rope"', 'value="gem"'),
    ("vault.toml", '"....", ".#.."', '"..#..", "#....", "....."'),
    ("vault.toml", "[3, 0]", "[1, 0]"),
]


def meddle(game, patch, rng):
    world, tiles = game.world, game.world.map
    units = [entity for entity, _ in world.query(Identity, Position)]
    unit, cell = rng.choice(units), (rng.randrange(tiles.width), rng.randrange(tiles.height))
    match rng.randrange(14):
        case 0:
            world.spawn(rng.choice(["hen", "person"]), Wander(), at=cell)
        case 1 if not world.has(unit, Controlled):
            world.despawn(unit)
        case 2:
            world.get(unit, Position).x += rng.choice([-40, 17, 500])
        case 3:
            world.send(unit, cell, nearest=True)
        case 4 if world.has(unit, patch.Stamina):
            world.get(unit, patch.Stamina).hp -= 1
        case 5:
            tiles.set_tile("Ground", *cell, rng.randrange(3))
        case 6:
            tiles.set_obstacle(*cell, rng.choice(["ground", "mud"]))
        case 7 if world.has(unit, Body):
            world.get(unit, Body).blocks ^= True
        case 8:
            game.go(rng.choice(["hall.toml", "vault.toml"]), (0, 0))
        case 9 if tiles.objects:
            tiles.object("chest").properties["loot"] = [cell]
            tiles.object("porch").width = rng.choice([8, 32, 64])
        case 10 if world.has(unit, Sprite):
            world.remove(unit, Sprite)
        case 11:
            world.move_to(unit, cell[0] * 16, cell[1] * 16)
        case _:
            game.step(rng.randrange(12))


@pytest.mark.parametrize("seed", range(40))
def test_random_play_then_random_edits(patch, seed):
    rng, kinds = random.Random(seed), (Bumped, EnteredArea, LeftArea, Touched)
    running = Game(patch.folder / "hall.toml", view=(64, 48), seed=seed)
    heard = collect(running, *kinds)
    for _ in range(rng.randrange(60)):
        meddle(running, patch, rng)
    running.save(patch.folder / "slot")
    if seed % 3:
        reloader = Reloader(running)
        for edit in rng.sample(EDITS, rng.randint(1, 6)):
            patch.edit(*edit)
        reloader.reload()

    loaded = Game(patch.folder / "hall.toml", view=(64, 48))
    overheard = collect(loaded, *kinds)
    loaded.load(patch.folder / "slot")
    assert loaded.digest() == running.digest()
    heard.clear()
    for game in running, loaded:
        again = random.Random(seed)
        for _ in range(25):
            meddle(game, patch, again)
        game.step()
    assert overheard == heard
    assert loaded.snapshot() == running.snapshot()
