import numpy as np
import pytest
from ldtk_files import write_project

from ecs_tiles.formats.ldtk import LdtkLevels
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.map_painter import MapPainter
from ecs_tiles.render.pictures import measure


@pytest.fixture
def read(tmp_path):
    """Writes a project, and reads its first level."""

    def read(*levels, solid=(), **more):
        opened = LdtkLevels(write_project(tmp_path / "world.ldtk", *levels, **more), measure)
        return opened.read(opened.names[0], solid)

    return read


@pytest.fixture
def draw():
    """Gives red, green and blue by `[y, x]`."""

    def draw(data, view=(0, 0, 32, 24), parallax=True):
        canvas = np.zeros((view[3], view[2]), np.uint32)
        MapPainter(data, Atlas(), parallax=parallax).paint(canvas, view[0], view[1], 0)
        return canvas.view(np.uint8).reshape(*canvas.shape, 4)[..., 2::-1].astype(int)

    return draw
