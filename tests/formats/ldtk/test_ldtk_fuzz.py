"""Whatever is done to a project's JSON, it loads or is refused."""

import json
import random
from copy import deepcopy

import pygame
from ldtk_files import (
    auto,
    entities,
    entity,
    int_grid,
    level,
    painted,
    reference,
    tile,
    write_project,
)

from ecs_tiles import DataError, Game

ODD = [None, True, -1, 0, 3, 4097, 2**31, 10**30, 0.5, 1e300, "", "x", "#", [], [0], [[1]], {}]


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


def test_a_mutated_project_loads_or_raises_data_error(tmp_path):
    door = entity("Door", 16, 8, door_arrive=reference("Hero-8-8", "Hall"))
    hall = level(
        "Hall",
        painted("Ground", tile(1, 0, 0), tile(2, 8, 0, f=3, a=0.5)),
        auto("Moss", tile(3, 4, 4), tile(4, 4, 4)),
        int_grid("Walls", "1000 0020 3000"),
        entities(entity("Hero", 8, 8, controlled_speed=("Float", 60)), door),
    )
    path = write_project(tmp_path / "world.ldtk", hall, level("Cave", at=(32, 0)))
    (tmp_path / "units.toml").write_text("hero = { body = {}, controlled = {} }\ndoor.door = {}")
    scene = tmp_path / "game.toml"
    whole, rng, outcomes = json.loads(path.read_text()), random.Random(1), []
    for number in range(300):
        project = deepcopy(whole)
        node, key = rng.choice(every := list(places(project)))
        if number and rng.random() < 0.15:
            del node[key]
        elif number:
            other, its_key = rng.choice(every)
            node[key] = deepcopy(rng.choice([*ODD, other[its_key]]))
        (tmp_path / f"{number}.ldtk").write_text(json.dumps(project))
        scene.write_text(f'map = "{number}.ldtk"\nunits = "units.toml"\nsolid = "Walls"')
        try:
            with Game(scene, view=(32, 24)) as game:
                game.step()
                game.draw(pygame.Surface((32, 24)))
            outcomes.append("loaded")
        except DataError:
            outcomes.append("refused")
    assert outcomes[0] == "loaded" and outcomes.count("refused") > 50
