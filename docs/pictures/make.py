"""Makes the pictures of the docs and of the examples: `python docs/pictures/make.py [NAME ...]`.

The engine draws them all. Pillow only packs the animation.
"""

import os
import re
import runpy
import shutil
import sys
from contextlib import chdir, contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

import numpy as np
import pygame
from PIL import Image

from ecs_tiles import Game, TileMap, World, Zone, load_scene, play
from ecs_tiles.assets import rules
from ecs_tiles.assets.demo import FrameTime
from ecs_tiles.assets.horde import rules as horde_rules
from ecs_tiles.components import Body, Position, Shape, Sprite, Velocity
from ecs_tiles.testing import press
from ecs_tiles.tools.overlay import Overlay

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"
ART = Path(str(files("ecs_tiles.assets")))
INK, PAPER, GOLD, RED, SKY = "#2b1e30", "#faeed2", "#ffcd64", "#ff6b6b", "#7fd8ff"

SAMPLE_SCRIPT = [
    ("", 12),
    ("right", 26),
    ("up", 12),
    ("interact", 3),
    ("", 60),
    ("down", 52),
    ("right", 60),
    ("right jump", 42),
    ("down", 12),
    ("down jump", 32),
    ("down", 18),
    ("", 30),
    ("sword", 20),
    ("", 40),
]
"""The actions that are held, and for how many ticks."""


def frame_of(world):
    world.draw(surface := pygame.Surface(world.camera.view))
    return surface


def label(surface, words, color, size=26, **place):
    text = pygame.font.Font(None, size).render(words, True, color)
    box = text.get_rect(**place)
    pygame.draw.rect(surface, INK, box.inflate(14, 10), border_radius=6)
    surface.blit(text, box)


def save_animation(name, frames):
    """At 20 frames a second. Hold the camera still: a scrolling map costs ten times the bytes."""
    size = frames[0].get_size()
    frames = [Image.frombytes("RGB", size, pygame.image.tobytes(frame, "RGB")) for frame in frames]
    strip = Image.new("RGB", (size[0], size[1] * len(frames[::10])))
    for index, frame in enumerate(frames[::10]):
        strip.paste(frame, (0, index * size[1]))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(HERE / name, save_all=True, append_images=rest, duration=50, loop=0)


def sample():
    game = Game(ART / "village.toml", view=(800, 540))
    rules.setup(game)
    camera, frames = game.world.camera, []
    camera.follow(None)
    camera.x, camera.y = 640, 604
    for actions, ticks in SAMPLE_SCRIPT:
        for action in actions.split():
            game.input.press(action)
        for _ in range(ticks):
            game.step()
            if game.world.clock.tick % 3 == 0:
                frames.append(frame_of(game.world))
        for action in actions.split():
            game.input.release(action)
    assert game.flags["embers"] == 1, "The script no longer fits the village."
    save_animation("sample.gif", frames)


def horde():
    """The tests' player plays most of a night, and is then filmed for two seconds."""
    act = runpy.run_path(str(HERE.parents[1] / "tests" / "horde_player.py"))["act"]
    game = Game(horde_rules.SCENE, horde_rules.RESOLUTION)
    horde_rules.setup(game)
    field, frames = game.world, []
    timer = FrameTime(game, lambda: f"{horde_rules.count_foes(field):,} foes")
    while len(frames) < 40:
        assert game.flags["menu"] != "lost", "The player did not last long enough."
        act(game)
        if field.clock.time < 272 or game.world is not field:
            game.step()
            continue
        if field.camera.view != (800, 540):
            field.camera.view, screen = (800, 540), pygame.Surface((800, 540))
            field.camera.pan_to(field.grid.feet(field.find("hero")), 0)
        timer.update()
        game.step()
        game.draw(screen)
        timer.draw(screen)
        if field.clock.time > 272.5 and field.clock.tick % 3 == 0 and game.world is field:
            frames.append(screen.copy())
    save_animation("horde.gif", frames)


def zones():
    world = load_scene(ART / "village.tmx")
    (width, height), (across, down) = world.map.pixel_size, world.camera.view
    hero = world.spawn(Sprite(ART / "hero.png", (32, 48)), at=(18, 8))
    world.camera.follow(hero)
    world.step()
    view = pygame.Rect(world.camera.x, world.camera.y, across, down)
    feet = pygame.Vector2(world.grid.feet(hero)) / 2
    assert world.camera.zone is Zone.TOP

    world.camera.view = width, height
    whole = frame_of(world)
    lit = whole.subsurface(view).copy()
    whole.fill((135, 135, 155), special_flags=pygame.BLEND_RGB_MULT)
    whole.blit(lit, view)
    picture = pygame.transform.smoothscale_by(whole, 0.5)

    xs = [x // 2 for x in (0, across // 2, width - across // 2, width)]
    ys = [y // 2 for y in (0, down // 2, height - down // 2, height)]
    for x, y in zip(xs[1:3], ys[1:3], strict=True):
        pygame.draw.line(picture, PAPER, (x, 0), (x, ys[3]), 2)
        pygame.draw.line(picture, PAPER, (0, y), (xs[3], y), 2)
    view = pygame.Rect([side // 2 for side in view])
    pygame.draw.rect(picture, GOLD, view, 4)
    pygame.draw.circle(picture, GOLD, feet - (0, 10), 20, 3)
    label(
        picture, "the view, with the hero in TOP", GOLD, 22, midtop=(view.centerx, view.bottom + 8)
    )
    scrolls = {
        (False, False): "map stands still",
        (True, False): "scrolls sideways",
        (False, True): "scrolls up and down",
        (True, True): "scrolls both ways",
    }
    for zone in Zone:
        row, col = divmod(zone.value, 3)
        x, y = (xs[col] + xs[col + 1]) // 2, (ys[row] + ys[row + 1]) // 2 + 40 * (row == 1)
        label(picture, zone.name, PAPER, center=(x, y - 13))
        label(picture, scrolls[col == 1, row == 1], SKY, 21, center=(x, y + 13))
    pygame.image.save(picture, HERE / "zones.png")


def anchor():
    world = World(TileMap.blank(5, 4), view=(200, 420))
    world.add_layer("Ground", ART / "tiles.png", 0)
    world.camera.zoom = zoom = 5
    picture = pygame.Surface((830, 490))
    picture.fill(INK)
    sprite, body = Sprite(ART / "hero.png", (32, 48)), Body((20, 12))
    hero = world.spawn(sprite, body, Position(64, 64))
    world.camera.x, world.camera.y = 60, 16

    marks = []
    for left, lift in (190, 0), (420, 10):
        sprite.offset_y = lift
        panel = picture.blit(frame_of(world), (left, 50))
        feet = pygame.Vector2(world.camera.world_to_screen(*world.grid.feet(hero))) + panel.topleft
        tile, box, frame = (
            pygame.Rect(0, 0, w * zoom, h * zoom) for w, h in ((32, 32), body.size, sprite.frame)
        )
        tile.center = box.center = feet
        frame.midbottom = feet - (0, lift * zoom)
        for rect, color in (tile, PAPER), (frame, SKY), (box, RED):
            pygame.draw.rect(picture, INK, rect.inflate(2, 2), 5)
            pygame.draw.rect(picture, color, rect, 3)
        label(picture, f"offset_y = {lift}", PAPER, center=(panel.centerx, 26))
        marks.append((tile, box, frame))

    def point(at, words, color, y, note):
        x, side = (176, "midright") if at[0] < 400 else (636, "midleft")
        pygame.draw.line(picture, INK, at, (x, y), 4)
        pygame.draw.line(picture, color, at, (x, y), 2)
        pygame.draw.circle(picture, INK, at, 7)
        pygame.draw.circle(picture, color, at, 5)
        label(picture, words, color, **{side: (x, y)})
        label(picture, note, PAPER, 19, **{side: (x, y + 24)})

    (tile, box, frame), (_, its_box, lifted) = marks
    point((frame.left, 170), "frame", SKY, 170, "32 x 48")
    point(tile.topleft, "Position", PAPER, tile.top - 30, "the tile's corner")
    point(tile.center, "feet", GOLD, tile.centery - 30, "Position + T/2")
    point(box.bottomleft, "Body", RED, box.bottom + 10, "20 x 12, on the feet")
    pygame.draw.line(picture, GOLD, its_box.center, lifted.midbottom, 4)
    point(lifted.midbottom, "anchor", SKY, lifted.bottom - 50, "frame's bottom centre")
    point(its_box.center, "feet", GOLD, its_box.centery, "only the picture moves")
    pygame.image.save(picture, HERE / "anchor.png")


@contextmanager
def snippets_of(page):
    """Runs a page's own snippets in a folder of their own, and gives the names that they define."""
    text, names = (HERE.parent / page).read_text("utf-8"), {"__name__": "page"}
    with TemporaryDirectory() as folder, chdir(folder):
        names["__file__"] = str(Path(folder, "main.py"))
        for file in ART.glob("*.png"):
            shutil.copy(file, folder)
        for language, code in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
            if language == "toml":
                Path(code.split()[1]).write_text(code, "utf-8")
            elif language == "python" and "def test_" not in code:
                exec(code, names)
        yield names


def recipes():
    with snippets_of("recipes.md") as names:
        pygame.image.save(frame_of(names["game"].world), HERE / "recipes.png")


def first_game():
    with snippets_of("first-game.md") as names:
        world = names["build"]()
        world.camera.view = world.map.pixel_size
        press(world, "down", ticks=12)
        pygame.image.save(frame_of(world), HERE / "first-game.png")


def sheet():
    frames = pygame.transform.scale_by(pygame.image.load(ART / "hero.png"), 1.5)
    picture = pygame.Surface((frames.get_width() + 90, frames.get_height() + 50))
    picture.fill(INK)
    area = picture.fill("#73ad50", frames.get_rect(topleft=(80, 40)))
    picture.blit(frames, area)
    for row, facing in enumerate(("up", "right", "down", "left")):
        label(picture, facing, PAPER, 22, midright=(68, area.top + 72 * row + 36))
        for left in range(area.left, area.right, 48):
            pygame.draw.rect(picture, INK, (left, area.top + 72 * row, 48, 72), 1)
    label(picture, "idle", GOLD, 22, center=(area.left + 24, 22))
    label(picture, "walk: all columns", SKY, 20, midleft=(area.left + 62, 22))
    pygame.image.save(picture, HERE / "sheet.png")


def side_by_side(name, captioned):
    (width, height), count = next(iter(captioned.values())).get_size(), len(captioned)
    picture = pygame.Surface(((width + 8) * count + 8, height + 42))
    picture.fill(INK)
    for index, (caption, frame) in enumerate(captioned.items()):
        panel = picture.blit(frame, (8 + (width + 8) * index, 34))
        label(picture, caption, PAPER, 22, center=(panel.centerx, 17))
    pygame.image.save(picture, HERE / name)


def meadow(width, height):
    world = World(TileMap.blank(width, height), view=(32 * width, 32 * height))
    world.add_layer("Ground", ART / "tiles.png", 0)
    return world


def depth():
    tree, panels = np.full((5, 7), -1), {}
    tree[:4, 2:5] = 32 * np.arange(17, 21)[:, None] + np.arange(14, 17)
    for caption, y in ("north of its base", 72), ("south of it", 106):
        world = meadow(7, 5)
        world.add_layer("Trees", ART / "tiles.png", tree, depth="sorted")
        world.spawn(Sprite(ART / "hero.png", (32, 48)), Position(110, y))
        panels[caption] = frame_of(world)
    side_by_side("depth.png", panels)


def bodies():
    panels = {}
    for caption, body, count in (
        ('"cell"', Body((20, 12)), 3),
        ('"box"', Body((20, 12), shape=Shape.BOX), 3),
        ('"round", with a mass', Body((18, 18), shape=Shape.ROUND, mass=1), 12),
    ):
        world = meadow(6, 4)
        cells = [(col, row) for row in (2, 1, 3) for col in (0, 1, 5, 4)][:count]
        look = Sprite(ART / "hen.png", (32, 32))
        hens = world.spawn_many(look, body, Velocity(), at=cells)
        for _ in range(120):
            for _, (at, velocity) in world.query(Position, Velocity):
                velocity.x, velocity.y = 2 * (90 - at.x), 2 * (64 - at.y)
            world.step()
        panels[caption] = frame = frame_of(world)
        for hen in hens:
            box = pygame.Rect((0, 0), body.size)
            box.center = world.on_screen(hen)
            pygame.draw.rect(frame, "red", box, 1, border_radius=9 * (body.shape is Shape.ROUND))
    side_by_side("bodies.png", panels)


def overlay():
    game = Game(ART / "village.toml", view=(640, 400))
    debug = Overlay(game)
    debug.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_F3))
    play(game, headless=True, frames=200, tools=[debug], screenshot=HERE / "overlay.png")


def examples():
    (EXAMPLES / "pictures").mkdir(exist_ok=True)
    plays = {
        "battle": [("", 780)],
        "survivors": [("", 610)],
        "sword_fight": [("", 280), ("left", 1), ("swing", 8)],
        "horde": [("", 150)],
        "plain_esper": [("right", 30)],
        "projectiles": [("click", 26)],
        "rewind": [("", 150), ("right", 40), ("rewind", 1)],
        "tile_steps": [("right", 50)],
    }
    for path in sorted(EXAMPLES.glob("*.py")):
        example = runpy.run_path(str(path))
        world = example["build"]()
        world.input.point(700, 290)
        for actions, ticks in plays.get(path.stem, [("", 90)]):
            press(world, *actions.split(), ticks=ticks)
        frame = frame_of(world)
        if "Menu" in example:
            menu = example["Menu"](world)
            menu.update()
            menu.draw(frame)
        size = 320, 320 * frame.get_height() // frame.get_width()
        small = pygame.transform.smoothscale(frame, size)
        pygame.image.save(small, EXAMPLES / "pictures" / f"{path.stem}.png")


if __name__ == "__main__":
    pygame.init()
    drawings = zones, anchor, recipes, first_game, sheet, depth, bodies, overlay
    makers = {make.__name__: make for make in (sample, horde, *drawings, examples)}
    for name in sys.argv[1:] or makers:
        makers[name]()
