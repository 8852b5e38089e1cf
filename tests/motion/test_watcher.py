import numpy as np

from ecs_tiles import Bumped, EnteredCell, Expired, LeftCell, TileMap, Touched, World
from ecs_tiles.components import Body, Lifetime, Velocity

KINDS = EnteredCell, LeftCell, Bumped, Touched, Expired


def scene():
    world, heard = World(TileMap.from_ascii("......\n..#...\n....#.\n......")), []
    for kind in KINDS:
        world.on(kind, lambda event: heard.append((world.clock.tick, event)))
    return world, heard


def test_a_world_restored_at_any_tick_goes_on_with_the_same_events():
    (world, heard), rng = scene(), np.random.default_rng(1)
    for index in range(12):
        parts = Velocity(*rng.uniform(-300, 300, 2)), Body(blocks=index % 2 == 0)
        world.spawn(*parts, Lifetime(rng.uniform(0.1, 0.6)), at=(index % 6, index // 6 * 3))
    snapshots = []
    for _ in range(20):
        snapshots.append(world.snapshot())
        world.step()
    assert {type(event) for _, event in heard} == set(KINDS)

    for tick, snapshot in enumerate(snapshots):
        twin, heard_by_twin = scene()
        twin.restore(snapshot)
        twin.step(20 - tick)
        assert heard_by_twin == [entry for entry in heard if entry[0] > tick]
