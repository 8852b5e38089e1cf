import esper
import pygame
import pytest

from ecs_tiles import EntityError, Game, Interacted, TileMap, Touched, World, systems
from ecs_tiles.components import Door, Identity, Position
from ecs_tiles.systems import MovementSystem
from ecs_tiles.testing import collect
from ecs_tiles.tools.overlay import Overlay
from ecs_tiles.tools.reloader import Reloader

USES = {
    "add_layer": lambda world: world.add_layer("Ground", "tile.png", 0),
    "add_system": lambda world: world.add_system(lambda world, dt: None),
    "cell_at": lambda world: world.cell_at((0, 0)),
    "distance_field": lambda world: world.distance_field((0, 0)),
    "find_path": lambda world: world.find_path((0, 0), (1, 1)),
    "load_units": lambda world: world.load_units("units.toml"),
    "off": lambda world: world.off(Touched, print),
    "on": lambda world: world.on(Touched, print),
    "on_screen": lambda world: world.on_screen(1),
    "remove_system": lambda world: world.remove_system(MovementSystem),
    "system": lambda world: world.system(MovementSystem),
    "unit_at": lambda world: world.unit_at((0, 0)),
}


@pytest.mark.parametrize("use", USES)
def test_the_world_last_used_is_espers_current_one(use, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "units.toml").write_text("[hen]")
    pygame.image.save(pygame.Surface((32, 32)), "tile.png")
    with World(TileMap.blank(2, 2)) as first:
        first.spawn(Position(7, 9))
        with World(TileMap.blank(2, 2)):
            assert esper.get_component(Position) == []
            USES[use](first)
            assert esper.get_component(Position) == [(1, Position(7, 9))]


@pytest.mark.parametrize("name", systems.__all__)
def test_a_game_goes_on_without_any_built_in_system(name, tmp_path):
    for scene in ("home", "away"):
        (tmp_path / f"{scene}.toml").write_text(
            'map.rows = "...."\nspawn = { name = "hero", controlled = {}, body = {}, at = [0, 0] }'
        )
    game = Game(tmp_path / "home.toml", view=(64, 32))
    game.on(Touched, id)
    whole, reloader, overlay = game.snapshot(), Reloader(game), Overlay(game)
    game.every_scene(lambda world: world.remove_system(getattr(systems, name)))
    game.restore(whole)
    game.go("away.toml", (2, 0))
    game.step(2)
    reloader.reload()
    world, heard = game.world, collect(game, Interacted)
    game.draw(pygame.Surface((64, 32)))
    overlay.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_F3))
    overlay.handle(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(5, 5)))
    world.interact(hero := world.find("hero"))
    assert (game.scene, world.grid.at(2, 0), world.unit_at((0, 0))) == ("away.toml", [hero], None)
    assert heard == [Interacted(hero, None, None)]


def public_objects(game):
    world = game.world
    parts = world.map, world.camera, world.grid, world.input, world.clock, world.turns
    return game, world, *parts, world.system(systems.RenderSystem), world.map.layers[0], Door()


def test_a_setting_that_does_not_exist_or_a_part_that_cannot_be_replaced_is_refused(tmp_path):
    (tmp_path / "scene.toml").write_text('map.rows = "..."')
    game = Game(tmp_path / "scene.toml")
    for public in public_objects(game):
        with pytest.raises(
            AttributeError, match=f"{type(public).__name__}.limits is not a setting"
        ):
            public.limits = (0, 0, 9, 9)
    with pytest.raises(AttributeError, match='Did you mean "zoom"'):
        game.world.camera.zooom = 2
    parts = {game: "world input scene", game.world: "map camera input clock grid"}
    parts |= {game.world.map: "layers obstacles width", game.world.camera: "size zone"}
    for owner, names in parts.items():
        for name in names.split():
            with pytest.raises(AttributeError, match=f"{name} cannot be replaced"):
                setattr(owner, name, getattr(owner, name))


def test_find_follows_spawns_renames_despawns_and_loads():
    world = World(TileMap.blank(3, 3))
    guard = world.spawn(Identity("guard"))
    assert world.find("guard") == guard
    before = world.snapshot()
    captain = world.spawn(Identity("knight", "Guard"))
    assert world.find("guard") == captain  # A name goes before a type.
    world.get(captain, Identity).name = "captain"
    assert world.find("guard") == guard
    esper.delete_entity(guard, immediate=True)
    with pytest.raises(EntityError, match="No unit"):
        world.find("guard")
    world.restore(before)
    assert world.find("guard") == guard
