"""The scenes that every stack plays: a Tiled map, eight sprite sheets and a crowd of walkers."""

import base64
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame

KINDS = 8
SPEED = 90
BODY = (20, 12)
DT = 1 / 60
TURN_EVERY = 60
"""Frames between new directions, so that the crowd never comes to rest against the walls."""
SHAPES = (
    '<object x="1" y="1" width="30" height="30"><ellipse/></object>',
    '<object x="0" y="0"><polygon points="8,0 24,0 32,8 32,24 24,32 8,32 0,24 0,8"/></object>',
    '<object x="3" y="6" width="26" height="22"/>',
)


@dataclass
class Scene:
    name: str
    tiles: tuple[int, int]
    walls: float
    units: int
    blocks: bool = True
    tile: int = 32
    view: tuple[int, int] = (1280, 720)
    sprite: tuple[int, int] = (32, 48)
    alpha: int = 255
    """Of the sprites' bodies. Their shadows are always translucent."""
    tinted: bool = False
    zoom: float = 1.0
    animated: bool = False
    """Whether half of the ground's tiles are."""
    sorted: bool = False
    """Whether the walls are scenery that is sorted with the units."""
    above: bool = False
    """Whether the details and the walls are drawn over the units."""
    parallax: float = 1.0
    """Of the details. The usual stack has none, and draws them in place."""
    kinds: int = KINDS
    """How many of the sheets our units use."""
    body_shape: str = "cell"
    wall_shapes: bool = False
    """Whether the wall tiles have collision shapes: ellipses, octagons and rectangles."""

    def prepare(self):
        """Write the files, and roll the dice."""
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        rng = np.random.default_rng(1)
        shape = self.tiles[::-1]
        self.solid = rng.random(shape) < self.walls
        self.build_walls()
        layers = {
            "Ground": rng.integers(1, 9, shape),
            "Details": rng.integers(9, 17, shape) * (rng.random(shape) < 0.2),
            "Walls": rng.integers(17, 25, shape) * self.solid,
        }
        self._write_map(layers)
        self._write_pictures(rng)

        free = np.argwhere(~self.solid)[:, ::-1]
        cells = free[rng.choice(len(free), self.units, replace=not self.blocks)]
        if self.units:
            middle = np.abs(cells - np.array(self.tiles) // 2).sum(axis=1).argmin()
            cells[[0, middle]] = cells[[middle, 0]]  # The camera follows the first.
        self.x, self.y = (cells * float(self.tile)).T
        return self

    def build_walls(self):
        """A subclass may change `solid` here."""

    def velocities(self, frame):
        """New velocities if this frame has any, or else None."""
        if frame % TURN_EVERY:
            return None
        angles = np.random.default_rng(frame).uniform(0, 2 * np.pi, self.units)
        return SPEED * np.cos(angles), SPEED * np.sin(angles)

    def frames(self, kind):
        """One sheet's Surfaces by direction and column, as a pygame program holds them."""
        sheet = pygame.image.load(self.folder / f"unit{kind}.png").convert_alpha()
        if self.tinted:
            sheet.fill((255, 160, 120), special_flags=pygame.BLEND_RGB_MULT)
        width, height = self.sprite
        return [
            [sheet.subsurface(col * width, row * height, width, height).copy() for col in range(4)]
            for row in range(4)
        ]

    def _write_map(self, layers):
        size = 'width="{}" height="{}"'.format(*self.tiles)
        tile = f'tilewidth="{self.tile}" tileheight="{self.tile}"'
        text = f'<map orientation="orthogonal" {size} {tile}>'
        text += f'<tileset firstgid="1" name="tiles" {tile} tilecount="24" columns="8">'
        text += f'<image source="tiles.png" width="{8 * self.tile}" height="{3 * self.tile}"/>'
        for index in range(4) if self.animated else ():
            frames = "".join(
                f'<frame tileid="{(index + n) % 8}" duration="150"/>' for n in range(4)
            )
            text += f'<tile id="{index}"><animation>{frames}</animation></tile>'
        for index in range(8) if self.wall_shapes else ():
            text += f'<tile id="{16 + index}"><objectgroup>{SHAPES[index % 3]}</objectgroup></tile>'
        text += "</tileset>"
        for name, gids in layers.items():
            data = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes(), 1)).decode()
            slide = self.parallax if name == "Details" else 1
            text += f'<layer name="{name}" {size} parallaxx="{slide}" parallaxy="{slide}">'
            text += f'<data encoding="base64" compression="zlib">{data}</data></layer>'
        (self.folder / "map.tmx").write_text(text + "</map>")

    def _write_pictures(self, rng):
        side = self.tile
        tiles = pygame.Surface((8 * side, 3 * side), pygame.SRCALPHA)
        for col in range(8):
            colors = rng.integers(40, 200, (3, 3)).tolist()
            tiles.fill(colors[0], (col * side, 0, side, side))
            pygame.draw.circle(tiles, colors[1], ((col + 0.5) * side, 1.5 * side), side / 4)
            pygame.draw.rect(tiles, colors[2], (col * side, 2 * side, side, side), 0, side // 4)
        pygame.image.save(tiles, self.folder / "tiles.png")

        width, height = self.sprite
        for kind in range(KINDS):
            sheet = pygame.Surface((4 * width, 4 * height), pygame.SRCALPHA)
            for row, col in np.ndindex(4, 4):
                frame = sheet.subsurface(col * width, row * height, width, height)
                color = (*rng.integers(60, 255, 3).tolist(), self.alpha)
                shadow = width / 8, height * 5 / 6, width * 3 / 4, height / 6
                body = width / 6 + col % 2, height / 4, width * 2 / 3, height * 2 / 3
                pygame.draw.ellipse(frame, (0, 0, 0, 90), shadow)
                pygame.draw.ellipse(frame, color, body)
                pygame.draw.circle(frame, color, (width / 2 + row - 1, height / 5), width / 4)
            pygame.image.save(sheet, self.folder / f"unit{kind}.png")
