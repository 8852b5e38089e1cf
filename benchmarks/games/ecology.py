"""Wolves, sheep and grass, beside Mesa's own model of the same. Nothing is drawn."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from mesa.examples.advanced.wolf_sheep.model import WolfSheep
from mesa.experimental.devs import ABMSimulator

from benchmarks.timing import Way
from ecs_tiles import Entity, TileMap, World, component
from ecs_tiles.components import GridCell, Position

TILE, SIDE = 32, 100
SHEEP, WOLVES = 9700, 300
SHEEP_BREED, WOLF_BREED = 0.04, 0.05
SHEEP_GAIN, WOLF_GAIN, REGROWTH = 8, 20, 4
STEPS = 12
"""Each side begins again after this many, since the herds dwindle."""
UNITS = "[sheep]\nsheep = {}\n[wolf]\nwolf = {}"
NEIGHBOURS = (0, -1), (-1, 0), (1, 0), (0, 1)


@component(packed=True)
class Sheep:
    energy: float = 0.0


@component(packed=True)
class Wolf:
    energy: float = 0.0


def holds(world, col, row, kind):
    found = 0
    for unit in world.grid.at(col, row):
        found += world.has(unit, kind)
    return found


def beside(cell, way):
    return (cell.col + NEIGHBOURS[way][0]) % SIDE, (cell.row + NEIGHBOURS[way][1]) % SIDE


def graze(sheep: Sheep, at: Position, cell: GridCell, me: Entity, world: World, grown):
    """Step where there is no wolf, and grass if possible. `grown` is when each cell's is ready."""
    col, row, best, equals = cell.col, cell.row, 0, 0
    at_edge = min(col, row) == 0 or max(col, row) == SIDE - 1  # The map wraps round.
    wary = at_edge or world.grid.nearest(me, Wolf, within=TILE) is not None
    for way in range(4):
        its_col, its_row = beside(cell, way)
        if not (wary and holds(world, its_col, its_row, Wolf)):
            score = 1 + (grown[its_row, its_col] <= world.clock.tick)
            best, equals = max(best, score), (score > best) or equals + (score == best)
            if score == best and world.rng.random() * equals < 1:
                col, row = its_col, its_row
    at.x, at.y = col * TILE, row * TILE
    sheep.energy -= 1
    if grown[row, col] <= world.clock.tick:
        sheep.energy += SHEEP_GAIN
        grown[row, col] = world.clock.tick + REGROWTH
    if sheep.energy < 0:
        world.despawn(me)
    elif world.rng.random() < SHEEP_BREED:
        sheep.energy /= 2
        world.spawn("sheep", at=(col, row), sheep={"energy": sheep.energy})


def hunt(wolf: Wolf, at: Position, cell: GridCell, me: Entity, world: World):
    """Step where there is a sheep if possible, and eat one."""
    col, row, best, equals = cell.col, cell.row, 0, 0
    for way in range(4):
        its_col, its_row = beside(cell, way)
        score = 1 + (holds(world, its_col, its_row, Sheep) > 0)
        best, equals = max(best, score), (score > best) or equals + (score == best)
        if score == best and world.rng.random() * equals < 1:
            col, row = its_col, its_row
    at.x, at.y = col * TILE, row * TILE
    wolf.energy -= 1
    if prey := [unit for unit in world.grid.at(col, row) if world.has(unit, Sheep)]:
        wolf.energy += WOLF_GAIN
        world.despawn(prey[world.rng.integers(len(prey))])
    if wolf.energy < 0:
        world.despawn(me)
    elif world.rng.random() < WOLF_BREED:
        wolf.energy /= 2
        world.spawn("wolf", at=(col, row), wolf={"energy": wolf.energy})


def meadow():
    """The world, and when each cell's grass is grown."""
    world = World(TileMap.blank(SIDE, SIDE, TILE), seed=1)
    with TemporaryDirectory() as folder:
        Path(folder, "units.toml").write_text(UNITS)
        world.load_units(folder)
    rng = world.rng
    for name, number, gain in ("sheep", SHEEP, SHEEP_GAIN), ("wolf", WOLVES, WOLF_GAIN):
        fields = {name: {"energy": rng.random(number) * 2 * gain}}
        world.spawn_many(name, at=rng.integers(0, SIDE, (number, 2)), **fields)
    world.step()
    grown = 2 + rng.integers(0, REGROWTH, (SIDE, SIDE)) * (rng.random((SIDE, SIDE)) < 0.5)
    # The grid sees the sheep in their new cells from the movement stage on.
    world.add_system(lambda world, dt: world.each(graze, grown))
    world.add_system(lambda world, dt: world.each(hunt), stage="late")
    return world, grown


def ecology_case():
    world, grown = meadow()
    start, grown_at_start, ours, theirs, model = world.snapshot(), grown.copy(), [], [], None
    rules = SHEEP_BREED, WOLF_BREED, WOLF_GAIN, True, REGROWTH, SHEEP_GAIN

    def before_ours():
        if len(ours) % STEPS == 0:
            world.restore(start)
            grown[:] = grown_at_start
        with world.arrays(Position) as (animals,):
            ours.append(len(animals))

    def before_theirs():
        nonlocal model
        if len(theirs) % STEPS == 0:
            model = WolfSheep(SIDE, SIDE, SHEEP, WOLVES, *rules, seed=1, simulator=ABMSimulator())
        theirs.append(len(model.agents) - SIDE * SIDE)

    def check():
        """Mesa shuffles its animals in each step. Ours go oldest first, so the counts drift."""
        both = min(len(ours), len(theirs))
        assert np.allclose(ours[:both], theirs[:both], rtol=0.12), (ours[:both], theirs[:both])
        assert 8500 < np.median(ours) < 11_500, ours

    peer = Way(lambda: model.simulator.run_for(1), before_theirs)
    return "ecology, 10,000 animals", Way(world.step, before_ours), peer, 30, "Mesa", check
