"""One scene, played by ecs-tiles and by each peer. `frame` is one step and one draw."""

from dataclasses import dataclass
from itertools import count
from operator import itemgetter

import esper
import numpy as np
import pygame
import pyscroll
import pytmx

from benchmarks.scenes import BODY, DT, KINDS
from benchmarks.timing import Way
from ecs_tiles import components, load_scene

_contexts = count()


class Stack:
    def __init__(self, scene):
        self.scene = scene
        self.screen = pygame.display.set_mode(scene.view).copy()
        self.frames_played = 0
        self.way = Way(self.frame, self.before)

    def before(self):
        if velocities := self.scene.velocities(self.frames_played):
            self.steer(*velocities)
        self.frames_played += 1

    def close(self):
        pass

    def check(self):
        """Most units have walked, and the screen shows a map with some of them on it."""
        assert np.mean(np.asarray(self.xs()) != self.scene.x) > 0.7
        tiles = pygame.image.load(self.scene.folder / "tiles.png")
        drawn, of_map = (
            set(np.unique(pygame.surfarray.array3d(each) @ [65536, 256, 1]).tolist())
            for each in (self.screen, tiles)
        )
        assert len(drawn) > 20, f"{type(self).__name__} drew only {len(drawn)} colours"
        assert drawn - of_map - {0}, f"{type(self).__name__} drew no units"


class Ours(Stack):
    def __init__(self, scene):
        super().__init__(scene)
        tint = ", tint = [255, 160, 120]" * scene.tinted
        meets = f'blocks = {str(scene.blocks).lower()}, shape = "{scene.body_shape}"'
        (scene.folder / "units.toml").write_text(
            "".join(
                f"[unit{kind}]\nvelocity = {{}}\n"
                f"body = {{ size = {list(BODY)}, {meets} }}\n"
                f'sprite = {{ sheet = "unit{kind}.png", frame = {list(scene.sprite)}{tint} }}\n'
                for kind in range(KINDS)
            )
        )
        text = 'map = "map.tmx"\nunits = "units.toml"\nsolid = "Walls"\n'
        text += 'above = ["Details", "Walls"]\n' * scene.above
        (scene.folder / "scene.toml").write_text(text + 'sorted = "Walls"' * scene.sorted)
        self.world = load_scene(scene.folder / "scene.toml", view=scene.view)
        for kind, part in enumerate(np.array_split(np.arange(scene.units), scene.kinds)):
            self.world.spawn_many(f"unit{kind}", position={"x": scene.x[part], "y": scene.y[part]})
        self.world.camera.follow(1)
        self.world.camera.zoom = scene.zoom

    def steer(self, x, y):
        with self.world.arrays(components.Velocity) as (velocity,):
            velocity.x, velocity.y = x, y

    def frame(self):
        self.world.step()
        self.world.draw(self.screen)

    def xs(self):
        return [position.x for _, (position,) in self.world.query(components.Position)]


@dataclass(slots=True)
class Position:
    x: float
    y: float


@dataclass(slots=True)
class Velocity:
    x: float
    y: float


@dataclass(slots=True)
class Direction:
    facing: int = 2


@dataclass(slots=True)
class GridCell:
    index: int = -1


@dataclass(slots=True)
class Body:
    half_width: float
    half_height: float
    blocks: bool


@dataclass(slots=True)
class Sprite:
    frames: list


class Movement(esper.Processor):
    """Box against tiles, one axis at a time; and one blocking unit to a cell."""

    def __init__(self, scene):
        self.solid = scene.solid.tolist()
        self.tile = scene.tile
        self.width, self.height = scene.tiles
        self.held = {}

    def process(self, dt):
        solid, tile, width, held = self.solid, self.tile, self.width, self.held
        half, right, bottom = tile / 2, (width - 1) * tile, (self.height - 1) * tile
        last_col, last_row = width - 1, self.height - 1
        units = esper.get_components(Position, Velocity, Body, Direction, GridCell)
        for entity, (position, velocity, body, direction, cell) in units:
            vx, vy, x, y = velocity.x, velocity.y, position.x, position.y
            hw, hh = body.half_width, body.half_height
            if abs(vx) > abs(vy):
                direction.facing = 1 if vx > 0 else 3
            else:
                direction.facing = 2 if vy > 0 else 0

            to = x + vx * dt
            if 0 <= to <= right:
                col = int((to + half + (hw if vx > 0 else -hw)) / tile)
                above, below = int((y + half - hh) / tile), int((y + half + hh) / tile)
                if col > last_col or not (solid[above][col] or solid[below][col]):
                    x = to
            to = y + vy * dt
            if 0 <= to <= bottom:
                row = int((to + half + (hh if vy > 0 else -hh)) / tile)
                before, after = int((x + half - hw) / tile), int((x + half + hw) / tile)
                if row > last_row or not (solid[row][before] or solid[row][min(after, last_col)]):
                    y = to

            index = int((y + half) / tile) * width + int((x + half) / tile)
            if index != cell.index:
                if body.blocks:
                    if index in held:
                        continue
                    held.pop(cell.index, None)
                    held[index] = entity
                cell.index = index
            position.x, position.y = x, y


class Usual(Stack):
    """esper with slotted dataclasses, pytmx and pyscroll. It culls before it sorts."""

    def __init__(self, scene):
        super().__init__(scene)
        self.context = f"usual {next(_contexts)}"
        esper.switch_world(self.context)
        data = pyscroll.TiledMapData(pytmx.load_pygame(str(scene.folder / "map.tmx")))
        self.renderer = pyscroll.BufferedRenderer(data, scene.view, zoom=scene.zoom)
        sheets = [scene.frames(kind) for kind in range(KINDS)]
        for index, (x, y) in enumerate(zip(scene.x.tolist(), scene.y.tolist(), strict=True)):
            body = Body(BODY[0] / 2, BODY[1] / 2, scene.blocks)
            sprite = Sprite(sheets[index % KINDS])
            esper.create_entity(
                Position(x, y), Velocity(0, 0), Direction(), GridCell(), body, sprite
            )
        esper.add_processor(Movement(scene))

    def before(self):
        esper.switch_world(self.context)
        super().before()

    def close(self):
        esper.switch_world("default")
        esper.delete_world(self.context)

    def steer(self, x, y):
        for entity, speeds in enumerate(zip(x.tolist(), y.tolist(), strict=True), 1):
            velocity = esper.component_for_entity(entity, Velocity)
            velocity.x, velocity.y = speeds

    def frame(self):
        esper.process(DT)
        (width, height), half = self.scene.sprite, self.scene.tile // 2
        followed = esper.component_for_entity(1, Position)
        self.renderer.center((followed.x + half, followed.y + half))
        view = self.renderer.view_rect.inflate(2 * width, 2 * height)
        left, top, right, bottom = view.left, view.top, view.right, view.bottom
        dx, dy = self.renderer.get_center_offset()
        dx, dy, column = dx + half - width // 2, dy + half - height, self.frames_played // 8 % 4
        seen = [
            (at.y, sprite.frames[direction.facing][column], at.x)
            for _, (at, sprite, direction) in esper.get_components(Position, Sprite, Direction)
            if left < at.x < right and top < at.y < bottom
        ]
        seen.sort(key=itemgetter(0))
        layer = 0 if self.scene.above else 1 if self.scene.sorted else 2
        pictures = [(p, pygame.Rect(x + dx, y + dy, width, height), layer) for y, p, x in seen]
        self.renderer.draw(self.screen, self.screen.get_rect(), pictures)

    def xs(self):
        esper.switch_world(self.context)
        return [position.x for _, position in sorted(esper.get_component(Position))]


class Tuned(Stack):
    """The best by hand: numpy, point collision, one ready background, run-length sprites."""

    def __init__(self, scene):
        super().__init__(scene)
        self.x, self.y, self.solid = scene.x.copy(), scene.y.copy(), scene.solid.ravel()
        self.background = self.screen.copy()
        tiles = pygame.image.load(scene.folder / "tiles.png").convert()
        for x in range(0, scene.view[0], tiles.get_width()):
            for y in range(0, scene.view[1], tiles.get_height()):
                self.background.blit(tiles, (x, y))
        self.pictures = np.array([scene.frames(kind) for kind in range(KINDS)], object)
        for picture in self.pictures.ravel():
            picture.set_alpha(255, pygame.RLEACCEL)
        self.kind = np.arange(scene.units) % KINDS

    def steer(self, x, y):
        self.step_x, self.step_y = x * DT, y * DT
        self.facing = np.where(abs(x) > abs(y), np.where(x > 0, 1, 3), np.where(y > 0, 2, 0))

    def frame(self):
        scene, half = self.scene, self.scene.tile // 2
        (columns, rows), (width, height), view = scene.tiles, scene.sprite, scene.view
        x = (self.x + self.step_x).clip(0, (columns - 1) * scene.tile)
        y = (self.y + self.step_y).clip(0, (rows - 1) * scene.tile)
        cells = (y.astype(np.int32) + half) // scene.tile * columns
        cells += (x.astype(np.int32) + half) // scene.tile
        stuck = np.flatnonzero(self.solid.take(cells))
        x[stuck], y[stuck] = self.x[stuck], self.y[stuck]
        self.x, self.y = x, y

        left = int(max(0, min(x[0] + half - view[0] // 2, columns * scene.tile - view[0])))
        top = int(max(0, min(y[0] + half - view[1] // 2, rows * scene.tile - view[1])))
        seen = np.flatnonzero((y > top - height) & (y < top + view[1] + height))
        seen = seen[(x[seen] > left - width) & (x[seen] < left + view[0] + width)]
        seen = seen[y[seen].astype(np.uint16).argsort(kind="stable")]
        lefts = (x[seen] + (half - width // 2 - left)).astype(int).tolist()
        tops = (y[seen] + (half - height - top)).astype(int).tolist()
        pictures = self.pictures[self.kind[seen], self.facing[seen], self.frames_played // 8 % 4]
        self.screen.blit(self.background, (0, 0))
        self.screen.fblits(zip(pictures.tolist(), zip(lefts, tops, strict=True), strict=True))

    def xs(self):
        return self.x


class Arcade(Stack):
    """Only moving and y-sorting Arcade's sprites: no collision, and nothing is drawn."""

    def __init__(self, scene):
        import pyglet

        pyglet.options.shadow_window = False  # So that it imports with no display.
        import arcade

        super().__init__(scene)
        self.sprites = arcade.SpriteList(lazy=True)
        places = zip(scene.x.tolist(), scene.y.tolist(), strict=True)
        self.units = [arcade.Sprite(center_x=x, center_y=y) for x, y in places]
        self.sprites.extend(self.units)

    def steer(self, x, y):
        for sprite, *change in zip(self.units, (x * DT).tolist(), (y * DT).tolist(), strict=True):
            sprite.change_x, sprite.change_y = change

    def frame(self):
        self.sprites.update(DT)
        self.sprites.sort(key=lambda sprite: -sprite.center_y)

    def check(self):
        assert np.mean([sprite.center_x for sprite in self.units] != self.scene.x) > 0.9
        assert self.sprites[0].center_y >= self.sprites[-1].center_y
