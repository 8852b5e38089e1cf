import numpy as np
import pygame
import pytest
from screens import BLUE, GREEN, RED, block, box, drawn

from ecs_tiles import TileMap, World
from ecs_tiles.components import Position, Sprite, Velocity
from ecs_tiles.jit import threads
from ecs_tiles.render import compositor, silhouettes
from ecs_tiles.systems import RenderSystem

VIEW = 150, 120


def empty():
    return World(TileMap.blank(40, 40, tile_size=10), view=VIEW)


def patchwork(rng, alphas=(0, 255, 255)):
    """Squares of 6 pixels, some of them clear."""
    across, down = rng.integers(2, 7, 2)
    surface = pygame.Surface(6 * np.array([across, down]) + rng.integers(0, 2, 2), pygame.SRCALPHA)
    for x, y in np.ndindex(across, down):
        surface.fill((*rng.integers(20, 255, 3), rng.choice(alphas)), (6 * x, 6 * y, 6, 6))
    return surface


def scatter(world, rng, count, **looks):
    """Some are partly out of view, or reach into it from outside."""
    sprites = []
    for y in np.sort(rng.integers(0, 180, count)).tolist():
        angle = rng.choice([rng.uniform(-400, 400), 90 * rng.integers(4)])
        scale = rng.choice([1, 2, rng.uniform(0.7, 2.5)])
        flash = rng.choice([0, 1, rng.random()])
        sprite = Sprite(patchwork(rng, **looks), angle=angle, scale=scale, flash=flash)
        sprites.append((sprite, at := Position(float(rng.integers(0, 210)), y)))
        world.spawn(sprite, at)
    world.camera.x, world.camera.y = 30, 20
    return sprites


def by_pygame(background, sprites):
    screen = pygame.surfarray.make_surface(background)
    for sprite, at in sprites:
        picture = sprite.sheet.copy()
        colors = pygame.surfarray.pixels3d(picture)
        colors[:] = np.round(colors + (255 - colors) * sprite.flash)
        del colors
        size = [int(side * sprite.scale + 0.5) for side in picture.get_size()]
        upright = pygame.Rect(at.x + 5 - 30 - size[0] // 2, at.y + 5 - 20 - size[1], *size)
        turned = pygame.transform.rotate(pygame.transform.scale(picture, size), -sprite.angle)
        corner = np.add(upright.topleft, np.subtract(size, turned.get_size()) / 2)
        screen.blit(turned, np.floor(corner + 0.25).tolist())
    return pygame.surfarray.array3d(screen)


def strays(one, other, reach):
    """How many pixels of one picture have no pixel of their colour within reach in the other."""
    one, other, inner = one.astype(int), other.astype(int), np.s_[reach:-reach, reach:-reach]
    shifts = np.ndindex(2 * reach + 1, 2 * reach + 1)
    gaps = [abs(one - np.roll(other, np.subtract(by, reach), (0, 1))).max(axis=2) for by in shifts]
    return np.count_nonzero(np.min(gaps, axis=0)[inner] > 2)


@pytest.mark.parametrize("seed", range(6))
def test_a_random_scene_is_pygames_to_within_a_pixel(seed):
    world = empty()
    background = drawn(world)
    sprites = scatter(world, np.random.default_rng(seed), 8)
    ours, theirs = drawn(world), by_pygame(background, sprites)
    assert (ours != background).any(axis=2).mean() > 0.02
    # The tip of a corner may be there in one and not in the other.
    assert strays(ours, theirs, 1) + strays(theirs, ours, 1) <= ours.size / 3 / 1000


@pytest.mark.parametrize("quarters", range(-1, 6))
@pytest.mark.parametrize("scale", [1, 3, 20, 31])
def test_quarter_turns_and_whole_scales_are_exact(quarters, scale):
    world, picture = empty(), pygame.Surface((6, 10))
    pygame.surfarray.pixels3d(picture)[:] = np.random.default_rng(1).integers(0, 255, (6, 10, 3))
    background = drawn(world)
    world.spawn(
        sprite := Sprite(picture, angle=90 * quarters, scale=scale), at := Position(90, 110)
    )
    world.camera.x, world.camera.y = 30, 20
    assert np.array_equal(drawn(world), by_pygame(background, [(sprite, at)]))


def speckled(rng):
    """Every pixel has its own colour, and is clear, opaque or in between."""
    width, height = 2 * rng.integers(1, 45, 2)
    pixels = rng.integers(0, 256, (height, width, 4), np.uint8)
    kinds = rng.choice(3, (height, width), p=rng.dirichlet([0.5] * 3))
    pixels[kinds == 0, 3], pixels[kinds == 1, 3] = 0, 255
    return pygame.image.frombytes(pixels.tobytes(), (width, height), "RGBA")


@pytest.mark.parametrize("seed", range(6))
def test_translucent_pixels_lie_in_order_among_turned_and_plain_sprites(seed):
    rng, world, sprites = np.random.default_rng(seed), empty(), []
    background = drawn(world)
    for y in np.sort(rng.integers(0, 180, 12)).tolist():
        sprite = Sprite(speckled(rng), angle=90 * rng.integers(4))
        sprites.append((sprite, at := Position(float(rng.integers(0, 210)), y)))
        world.spawn(sprite, at)
    world.camera.x, world.camera.y = 30, 20
    expected = by_pygame(background, sprites)
    assert np.array_equal(drawn(world), expected)
    assert np.array_equal(drawn(world), expected)  # This time from the cache.


def test_cameras_of_any_size_and_zoom_show_the_same_pixels():
    scatter(world := empty(), np.random.default_rng(3), 25, alphas=(0, 120, 255))
    world.spawn(Sprite(patchwork(np.random.default_rng(4)), angle=20, scale=12), Position(200, 30))
    small = drawn(world)
    whole, halved = world.add_camera((400, 400)), world.add_camera((200, 200))
    halved.zoom = 0.5
    pixels = drawn(world, camera=whole)
    assert np.array_equal(pixels[30:, 20:][: VIEW[0], : VIEW[1]], small)
    assert np.array_equal(pixels[::2, ::2], drawn(world, camera=halved))


@pytest.mark.parametrize("room", [0, 40, compositor.WAITING_SPANS])
def test_the_cache_and_the_second_core_change_no_pixel(monkeypatch, room):
    def picture():
        scatter(world := empty(), np.random.default_rng(7), 25, alphas=(0, 120, 255))
        drawn(world)
        return drawn(world), [world.unit_at((x, x)) for x in range(0, 120, 7)]

    pixels, picks = picture()
    monkeypatch.setattr(silhouettes, "MASKS_A_FRAME", 0)
    monkeypatch.setattr(threads, "LEAST_WORK", 1)
    monkeypatch.setattr(compositor, "WAITING_SPANS", room)
    direct, direct_picks = picture()
    assert np.array_equal(pixels, direct)
    assert picks == direct_picks
    assert any(picks)


def self_describing(width, height, angle, scale):
    """Draw a picture whose colours tell their own place. Also gives the point under each pixel."""
    world, picture = empty(), pygame.Surface((width, height))
    pygame.surfarray.pixels3d(picture)[:] = np.stack(
        [*np.indices((width, height)), np.full((width, height), 255)], axis=2
    )
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    # The picture's top-left corner comes to the middle of the view.
    half_x, half_y = width * scale / 2, height * scale / 2
    x, y = round(75 + half_x * cos - half_y * sin), round(60 + half_x * sin + half_y * cos + half_y)
    sprite = Sprite(picture, angle=angle, scale=scale, offset_x=5 - x, offset_y=5 - y)
    world.spawn(sprite, Position(0, 0))
    dx, dy = np.indices(VIEW) + 0.5 - np.reshape([x + half_x % 1, y - half_y], (2, 1, 1))
    points = np.stack([dx * cos + dy * sin + half_x, dy * cos - dx * sin + half_y], axis=2) / scale
    return drawn(world), points


@pytest.mark.parametrize("seed", range(8))
def test_each_pixel_of_a_large_frame_is_the_one_that_lies_under_it(seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(30, 200, 2)
    angle = rng.uniform(0, 360)
    scale = int(rng.choice([0, 1, 30]) + 256 // max(width, height) + 1)
    pixels, points = self_describing(width, height, angle, scale)
    inside = ((points >= 0) & (points < (width, height))).all(axis=2)
    sure = (abs(points - points.round()) > 0.002).all(axis=2)
    assert (inside & sure).mean() > 0.05
    assert np.array_equal(pixels[sure][:, 2] == 255, inside[sure])
    assert np.array_equal(pixels[inside & sure][:, :2], np.floor(points[inside & sure]))
    assert abs(pixels[..., :2] + 0.5 - points)[pixels[..., 2] == 255].max() < 0.51


@pytest.mark.parametrize("seed", range(12))
def test_rounding_a_small_frames_angle_moves_no_pixel_more_than_half_a_pixel(seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(3, 170, 2)
    pixels, points = self_describing(width, height, rng.uniform(-720, 720), 1)
    shown = pixels[..., 2] == 255
    assert shown[((points > 0.51) & (points < (width - 0.51, height - 0.51))).all(axis=2)].all()
    assert abs(pixels[..., :2] + 0.5 - points)[shown].max() < 0.5 + 0.51


@pytest.mark.parametrize(("limit", "value"), [("MASKS", 60), ("PATCHES", 3)])
def test_a_full_cache_stays_right_and_begins_again(monkeypatch, limit, value):
    monkeypatch.setattr(silhouettes, limit, value)
    monkeypatch.setattr(silhouettes, "PATIENCE", 3)
    world = empty()
    world.spawn(sprite := Sprite(block(RED, (4, 10))), Position(50, 50))
    for quarter in range(12):
        for sprite.angle in quarter * 7 + 10, 90 * quarter + 360:
            pixels = drawn(world)
        assert box(pixels, RED)[2:] == ((10, 4) if quarter % 2 else (4, 10))


def test_a_new_sheet_does_not_show_an_old_ones_turns():
    world = empty()
    world.spawn(sprite := Sprite(block(RED), angle=90), Position(50, 50))
    assert box(drawn(world), RED)
    sprite.sheet.fill(BLUE)
    world.system(RenderSystem).reload()
    assert box(drawn(world), BLUE) == (52, 50, 6, 4)


def test_picking_and_culling_follow_the_picture():
    world = empty()
    pole = world.spawn(Sprite(block(RED, (2, 20)), angle=90, scale=5), Position(185, 100))
    assert box(drawn(world), RED) == (140, 50, 10, 10)
    assert [world.unit_at(at) for at in ((140, 50), (139, 50), (149, 60))] == [pole, None, None]


def test_a_larger_sheet_reaches_into_the_view_once_it_is_put_on():
    world = empty()
    world.spawn(sprite := Sprite(block(BLUE), angle=90), Position(300, 150))
    assert box(drawn(world), BLUE) is None
    sprite.sheet = block(RED, (2, 320))
    sprite.offset_y = -100
    assert box(drawn(world), RED) == (145, 94, 5, 2)


def test_it_aims_along_its_velocity_and_keeps_that_when_it_stops():
    arrow = block(GREEN, (10, 2))
    arrow.fill(RED, (8, 0, 2, 2))
    world = empty()
    world.spawn(Sprite(arrow, aims=True), Position(50, 50), velocity := Velocity(60, 0))
    world.step(2)
    for velocity.x, velocity.y, tip in (-60, 0, (-4, 0)), (0, 60, (0, 4)), (0, -60, (0, -4)):
        world.step(3)
        walking = drawn(world)
        (tip_x, tip_y, *_), (x, y, width, height) = box(walking, RED), box(walking, GREEN)
        assert (tip_x + 1 - x - width / 2, tip_y + 1 - y - height / 2) == tuple(
            np.multiply(tip, 1.25)
        )
    velocity.y = 0
    world.step(5)
    world.restore(world.snapshot())
    assert np.array_equal(drawn(world), walking)


@pytest.mark.parametrize("degrees", [*range(0, 360, 45), *np.arange(7.3, 360, 31.1)])
def test_aiming_turns_it_as_the_angle_of_its_velocity_would(degrees):
    picture, (aimed, turned) = patchwork(np.random.default_rng(1)), (empty(), empty())
    velocity = Velocity(*pygame.Vector2(70, 0).rotate(degrees))
    aimed.spawn(Sprite(picture, aims=True, angle=10), Position(70, 70), velocity)
    turned.spawn(Sprite(picture, angle=degrees + 10), Position(70, 70))
    assert np.array_equal(drawn(aimed), drawn(turned))


@pytest.mark.parametrize("field", ["angle", "scale", "flash"])
@pytest.mark.parametrize("value", [float("nan"), float("inf"), -float("inf"), 1e300, -1, 1e-300])
def test_an_odd_value_harms_no_other_sprite(field, value):
    world = empty()
    world.spawn(Sprite(block(RED), **{field: value}), Position(50, 50))
    world.spawn(Sprite(block(BLUE)), Position(20, 90))
    assert box(drawn(world), BLUE) == (23, 89, 4, 6)


def test_a_flash_comes_after_the_tint_and_keeps_the_opacity():
    world = empty()
    background = drawn(world)[55, 52].astype(int)
    sprite = Sprite(block((200, 100, 0)), tint=(128, 255, 255), flash=0.5, opacity=0.5)
    world.spawn(sprite, Position(50, 50))
    flashed = (np.array([100, 100, 0]) + 255) / 2
    assert np.allclose(drawn(world)[55, 52], (flashed + background) / 2, atol=2)
