import struct
import zlib

import pygame
import pytest

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import Picture
from ecs_tiles.render.pictures import from_surface, load, measure


def png(width, height, color_type=6, **chunks):
    header = struct.pack(">IIBBBBB", width, height, 8, color_type, 0, 0, 0)
    content = b"\x89PNG\r\n\x1a\n"
    for name, body in {"IHDR": header, **chunks, "IEND": b""}.items():
        block = name.encode() + body
        content += struct.pack(">I", len(body)) + block + struct.pack(">I", zlib.crc32(block))
    return content


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "tga"])
def test_measure(tmp_path, suffix):
    pygame.image.save(pygame.Surface((5, 3)), tmp_path / f"a.{suffix}")
    assert measure(tmp_path / f"a.{suffix}") == (5, 3)


def test_a_huge_picture_is_refused_by_its_header():
    with pytest.raises(DataError, match="16000x16000 pixels"):
        measure(png(16000, 16000))


@pytest.mark.parametrize("content", [b"", b"text", png(2, 2)[:20], png(2, 2), b"\xff\xd8\xff"])
def test_a_broken_picture_is_named(tmp_path, content):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(DataError, match=r"a\.png: cannot be read as a picture"):
        load(Picture(tmp_path / "a.png", (2, 2)))


def test_load_keeps_alpha_and_applies_the_colour_key():
    content = png(2, 1, IDAT=zlib.compress(bytes([0, 9, 8, 7, 100, 1, 2, 3, 255])))
    assert load(Picture(content, (2, 1), (1, 2, 3))).tolist() == [[[9, 8, 7, 100], [0, 0, 0, 0]]]


@pytest.mark.parametrize("alphas", [[0, 255], [255, 0], [100, 0]])
def test_a_palettes_alpha_is_kept(alphas):
    content = png(2, 1, 3, PLTE=bytes([5] * 6), tRNS=bytes(alphas), IDAT=zlib.compress(b"\0\0\1"))
    assert load(Picture(content, (2, 1)))[0, :, 3].tolist() == alphas


def test_a_file_saved_again_is_read_again(tmp_path):
    for red in (1, 2):
        (tmp_path / "a.png").write_bytes(png(1, 1, IDAT=zlib.compress(bytes([0, red, 0, 0, 255]))))
        assert load(Picture(tmp_path / "a.png", (1, 1)))[0, 0, 0] == red


@pytest.mark.parametrize(("flags", "depth"), [(0, 8), (0, 24), (0, 32), (pygame.SRCALPHA, 32)])
def test_a_surfaces_key_and_alpha_count(flags, depth):
    surface = pygame.Surface((2, 1), flags, depth)
    surface.fill("red")
    surface.set_at((1, 0), "blue")
    surface.set_colorkey("blue")
    surface.set_alpha(128)
    shown, hidden = from_surface(surface)[0].tolist()
    assert (shown, hidden[3]) == ([255, 0, 0, 128], 0)
