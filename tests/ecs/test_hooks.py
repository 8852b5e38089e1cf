from ecs_tiles import Game, TileMap, World
from ecs_tiles.components import Position, Velocity
from ecs_tiles.tools.reloader import Reloader
from ecs_tiles.world import engine_of


def listen(world):
    entities, heard = engine_of(world).entities, []
    entities.hooks.despawning.append(lambda entity: heard.append(("despawn", entity)))
    entities.hooks.relocated.append(lambda slots, why: heard.append((why, *entities.ids[slots])))
    entities.hooks.map_changed.append(lambda: heard.append(("map",)))
    return heard


def test_teleports_despawns_and_loads_are_heard_and_walks_are_not():
    world = World(TileMap.blank(9, 9))
    first, second, third = world.spawn_many(Position(), Velocity(60, 0), count=3)
    heard = listen(world)
    world.step(40)
    world.move_to(first, 5, 5)
    world.get(second, Position).y = 99
    world.despawn(third)
    world.step()
    world.restore(world.snapshot())
    assert heard == [("teleport", 1), ("despawn", 3), ("teleport", 2), ("load", 1, 2)]


def test_doors_and_reloads_are_heard(tmp_path):
    scene = tmp_path / "room.toml"
    scene.write_text('map.rows = "..."\nspawn = { controlled = {}, at = [0, 0] }')
    game = Game(scene)
    reloader, heard = Reloader(game), listen(game.world)
    game.go("room.toml", (2, 0))
    game.step()
    scene.write_text(scene.read_text().replace("...", "...."))
    reloader.reload()
    assert heard == [("door", 1), ("reload", 1), ("map",)]
