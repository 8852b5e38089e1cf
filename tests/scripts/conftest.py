import pytest

from ecs_tiles import Signalled, TileMap, World
from ecs_tiles.components.script_steps import STEPS
from ecs_tiles.ecs.component import NAMED


@pytest.fixture(autouse=True)
def declarations():
    """What a test declares goes with it."""
    before = [(names, dict(names)) for names in (NAMED, STEPS.named)]
    yield
    for names, contents in before:
        names.clear()
        names.update(contents)


@pytest.fixture
def world():
    rows = """
        ............
        ............
        .......###..
        .......#.#..
        .......###..
        ............
        """
    with World(TileMap.from_ascii(rows), view=(128, 96)) as world:
        yield world


@pytest.fixture
def log(world):
    """The tick and the name of each signal."""
    entries = []
    world.on(Signalled, lambda event: entries.append((world.clock.tick, event.name)))
    return entries
