import numpy as np
import pygame
import pytest
from screens import BLUE, RED, block, box, drawn

from ecs_tiles import DataError, TileMap, World, Zone, load_scene
from ecs_tiles.components import Attached, Position, Sprite, Velocity

ROOMS = """<map width="40" height="40" tilewidth="10" tileheight="10"><objectgroup>
<object name="Hall" x="100" y="50" width="120" height="100"/><object name="Spot" x="9" y="9"/>
</objectgroup></map>"""


@pytest.fixture
def world():
    with World(TileMap.blank(40, 40, tile_size=10), view=(60, 50)) as world:
        yield world


def corners(world, ticks):
    """Where each frame is drawn from, at three frames a tick."""
    seen = []
    for _ in range(ticks):
        world.step()
        seen += [world.camera.corner(alpha) for alpha in (1 / 3, 2 / 3, 1)]
    return np.array(seen)


@pytest.mark.parametrize("speed", [30, -30, 180])
def test_fractions_are_kept_and_drawn_between_ticks(world, speed):
    def slide(world, dt):
        world.camera.x += speed * dt

    world.camera.x = 100
    world.add_system(slide)
    xs = corners(world, 60)[:, 0]
    assert world.camera.x == pytest.approx(100 + speed)
    assert abs(xs - (100 + speed * np.arange(1, 181) / 180)).max() <= 1
    assert abs(np.diff(xs)).max() <= 2


def test_a_jump_between_ticks_is_not_drawn_on_the_way(world):
    world.step()
    world.camera.x = 20
    assert world.camera.corner(0.1) == (20, 0)
    assert (corners(world, 1) == (20, 0)).all()
    assert isinstance(world.camera.x, int)


def test_the_nine_zones_apply_inside_the_bounds(world):
    camera, hero = world.camera, world.spawn(Position())
    camera.follow(hero)
    camera.bounds = pygame.Rect(100, 50, 120, 100)
    for zone in Zone:
        row, col = divmod(zone.value, 3)
        world.move_to(hero, (0, 155, 390)[col], (0, 95, 390)[row])
        world.step()
        assert (camera.x, camera.y, camera.zone) == ((100, 130, 160)[col], (50, 75, 100)[row], zone)
    camera.bounds = 100, 100, 40, 50
    assert (camera.x, camera.y) == (90, 100)
    camera.bounds = None
    assert (camera.x, camera.y) == (340, 350)


def test_bounds_may_be_an_object_in_code_or_in_the_scene_and_are_saved(tmp_path):
    (tmp_path / "rooms.tmx").write_text(ROOMS)
    (tmp_path / "a.toml").write_text('map = "rooms.tmx"\ncamera.bounds = "hall"')
    world = load_scene(tmp_path / "a.toml", view=(60, 50))
    saved = world.snapshot()
    world.camera.bounds = None
    world.restore(saved)
    for bad, error in ("Hal", DataError), ("Spot", ValueError), ((0, 0, 5), ValueError):
        with pytest.raises(error):
            world.camera.bounds = bad
    world.camera.x = 999
    assert (world.camera.x, world.camera.y) == (160, 50)
    (tmp_path / "a.toml").write_text('map = "rooms.tmx"\ncamera.bounds = "Hal"')
    with pytest.raises(DataError, match=r"camera.bounds: .*Hall"):
        load_scene(tmp_path / "a.toml")


def test_a_pan_glides_to_a_point_and_stays(world):
    world.camera.follow(world.spawn(Position(95, 95), Velocity(50, 0)))
    world.camera.pan_to((300, 100), 1)
    assert world.camera.x == 70
    xs = corners(world, 70)[:, 0]
    assert (xs[89], xs[179], xs[-1], world.camera.target) == (170, 270, 270, None)
    assert 0 <= np.diff(xs).min() <= np.diff(xs).max() <= 2


def test_a_pan_catches_up_with_a_unit_through_saves_and_then_follows_it(world):
    hero = world.spawn(Position(195, 95), Velocity(60, 0))
    world.camera.pan_to(hero, 0.5)
    xs = []
    for _ in range(40):
        xs += corners(world, 1)[:, 0].tolist()
        world.restore(world.snapshot())
    assert (xs[0], xs[89], xs[-1]) == (0, 200, 210)
    assert 0 <= np.diff(xs).min() <= np.diff(xs).max() <= 4


def test_a_pan_into_new_bounds_begins_in_the_old_ones(world):
    world.camera.bounds = 0, 0, 60, 50
    world.camera.follow(hero := world.spawn(Position(60, 20)))
    world.step()
    world.camera.bounds = 60, 0, 60, 50
    world.camera.pan_to(hero, 0.5)
    world.restore(world.snapshot())
    xs = corners(world, 30)[:, 0]
    assert (xs[0], xs[44], xs[-1]) == (0, 30, 60)


@pytest.mark.parametrize("smoothing", [0, 0.2])
def test_following_another_unit_glides_only_with_smoothing(world, smoothing):
    world.camera.smoothing = smoothing
    world.camera.follow(world.spawn(Position(125, 95)))
    assert world.camera.x == 100
    world.camera.follow(world.spawn(Position(225, 95)))
    assert world.camera.x == (100 if smoothing else 200)
    xs = corners(world, 60)[:, 0]
    assert xs[35] == pytest.approx(167 if smoothing else 200, abs=3)
    assert (xs[-1], np.diff(xs).min()) == (200, 0)


def test_a_shake_moves_the_picture_alone_even_in_a_corner(world):
    twin = World(TileMap.blank(40, 40, tile_size=10), view=(60, 50))
    picture = block(RED)
    for each in world, twin:
        each.camera.follow(each.spawn(Sprite(picture), Position(15, 15)))
    world.camera.shake(6, 0.5)
    world.camera.shake(1, 5)
    offsets = []
    for _ in range(32):
        world.step()
        twin.step()
        offsets.append(np.subtract(box(drawn(world), RED)[:2], (18, 14)))
        assert (world.digest(), world.camera.x, world.cell_at((0, 0))) == (twin.digest(), 0, (0, 0))
    assert (np.min(offsets, axis=0) <= -4).all()
    assert (np.max(offsets, axis=0) >= 4).all()
    assert np.abs(offsets).max() <= 6
    assert not np.any(offsets[-3:])


@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf")])
def test_bad_amounts_are_refused_and_change_nothing(world, bad):
    camera, before = world.camera, world.snapshot()
    for call, *given in (
        (camera.shake, bad),
        (camera.shake, 1, bad),
        (camera.pan_to, (9, 9), bad),
        (camera.pan_to, 99),
    ):
        with pytest.raises(ValueError, match=r"finite|gone"):
            call(*given)
    assert world.snapshot() == before


def test_another_camera_follows_draws_picks_and_is_saved_by_itself(world):
    overlays, other = [], world.add_camera((40, 30))
    world.add_system(lambda world, surface: overlays.append(surface), "overlay")
    world.camera.follow(world.spawn(Sprite(block(RED)), Position(95, 95)))
    other.follow(blue := world.spawn(Sprite(block(BLUE)), Position(295, 295), Velocity(60, 0)))
    world.step(10)
    saved = world.snapshot()
    other.zoom = 2
    world.restore(saved)
    pixels = drawn(world, camera=other)
    assert (box(pixels, BLUE), box(pixels, RED), overlays) == ((18, 9, 4, 6), None, [])
    assert (world.unit_at((20, 10), other), world.on_screen(blue, other)) == (blue, (20, 15))
    assert (world.cell_at((20, 15), other), box(drawn(world), RED)) == ((31, 30), (28, 19, 4, 6))
    world.remove_camera(other)
    with pytest.raises(ValueError, match="not this world's"):
        drawn(world, camera=other)


def test_a_pan_has_the_same_digest_after_a_load(world):
    world.camera.follow(world.spawn(Position(100, 100)))
    world.camera.pan_to((300, 300))
    digest = world.digest()
    world.restore(world.snapshot())
    assert world.digest() == digest


def test_an_opening_pan_begins_inside_the_scenes_bounds(tmp_path):
    (tmp_path / "rooms.tmx").write_text(ROOMS)
    (tmp_path / "a.toml").write_text('map = "rooms.tmx"\ncamera.bounds = "hall"')
    camera = load_scene(tmp_path / "a.toml", view=(60, 50)).camera
    camera.pan_to((200, 100))
    assert (camera.x, camera.y) == (100, 50)


@pytest.mark.parametrize("target", ["12", None, Position()])
def test_a_pan_needs_an_entity_or_a_point(world, target):
    with pytest.raises(TypeError, match="an entity or to a point"):
        world.camera.pan_to(target)


def test_following_a_child_keeps_its_whole_family_still(world):
    parent = world.spawn(Sprite(block(RED)), Position(100, 100), Velocity(37, 11))
    world.camera.follow(world.spawn(Attached(parent, (5.5, 0.5))))
    for _ in range(30):
        world.step()
        assert box(drawn(world, 0.4), RED) == (28 - 5, 19, 4, 6)
