import pytest

from ecs_tiles import EnteredDoor, TileMap, World
from ecs_tiles.components import Controlled, Door


@pytest.mark.parametrize("victim", ["hero", "other door"])
def test_an_event_never_names_what_an_earlier_handler_despawned(victim):
    world, heard = World(TileMap.blank(4, 4)), []
    hero, door, other = (world.spawn(kind(), at=(1, 1)) for kind in (Controlled, Door, Door))
    world.on(EnteredDoor, heard.append)
    world.on(EnteredDoor, lambda event: world.despawn(hero if victim == "hero" else other))
    world.step()
    assert heard == [EnteredDoor(hero, door)]
