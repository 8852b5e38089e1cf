import pygame
import pytest

from ecs_tiles.errors import DataError
from ecs_tiles.tools.render_map import render

MAP = """<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1"
  infinite="{infinite}" backgroundcolor="#0000ff">
 <tileset firstgid="1" name="red" tilewidth="1" tileheight="1"><image source="red.png"/></tileset>
 <layer name="Floor" width="2" height="1" parallaxx="0.1">
  <data encoding="csv">{cells}</data></layer>
 <objectgroup><object id="1" gid="1" x="2" y="1" width="1" height="1"/></objectgroup>
</map>"""
LETTERS = {(0, 0, 0): ".", (255, 0, 0): "r", (0, 255, 0): "g", (0, 0, 255): "b"}


@pytest.fixture
def rendered(tmp_path):
    red = pygame.Surface((1, 1))
    red.fill("red")
    pygame.image.save(red, tmp_path / "red.png")

    def run(cells="1,0", output="out.png", **options):
        (tmp_path / "map.tmx").write_text(MAP.format(infinite=int("chunk" in cells), cells=cells))
        render(tmp_path / "map.tmx", tmp_path / output, **options)
        rows = pygame.surfarray.array3d(pygame.image.load(tmp_path / output)).swapaxes(0, 1)
        return " ".join("".join(LETTERS[tuple(pixel)] for pixel in row) for row in rows.tolist())

    return run


@pytest.mark.parametrize("output", ["out.png", "OUT.BMP", "out.tga"])
def test_the_whole_map_by_default(rendered, output):
    assert rendered(output=output) == "rb"


def test_a_region_may_reach_past_the_map_and_has_no_parallax(rendered):
    assert rendered(region=(-1, 0, 9, 2)) == ".rbr..... ........."
    assert rendered(region=(-1, 0, 4, 1), objects=False) == ".rb."
    assert rendered(region=(0, -1500, 1, 1502)) == ". " * 1500 + "r ."


def test_a_region_is_in_tileds_coordinates(rendered):
    chunk = '<chunk x="-3" y="-2" width="2" height="1">0,1</chunk>'
    assert rendered(chunk, region=(-3, -2, 2, 1), background="black") == ".r"


@pytest.mark.parametrize("green", ["Green", "#00ff00", "00FF00", "#ff00ff00", "#0f0"])
def test_a_background_fills_the_whole_picture(rendered, green):
    assert rendered(region=(-1, 0, 3, 1), background=green) == "grg"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"background": "grean"}, '"grean" is not a colour'),
        ({"background": ""}, "is not a colour"),
        ({"region": (0, 0, 0, 5)}, "cannot draw 0x5"),
        ({"region": (0, 0, 16_000, 16_000)}, "cannot draw 16000x16000"),
        ({"region": (10**30, 0, 1, 1)}, "X and Y must lie within"),
        ({"output": "missing/out.png"}, "cannot be written"),
        ({"output": "map.tmx"}, "must end in one of .png"),
    ],
)
def test_faults(rendered, options, message):
    with pytest.raises(DataError, match=message):
        rendered(**options)
