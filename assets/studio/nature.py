"""Trees, plants and rocks."""

from collections.abc import Sequence

import numpy as np
from palette import (
    BLOSSOM,
    EARTH,
    FIRE,
    GRASS,
    LEAF,
    PINE,
    PLASTER,
    RED,
    STONE,
    STRAW,
    TEAL,
    WATER,
    WOOD,
    Ramp,
)
from picture import Picture, inks, scatter, shifted

COLOURS = inks(abcde=LEAF, pqr=RED[1:], uv=WOOD[1:], gw=PLASTER[1::2], oy=FIRE[2:], mn=BLOSSOM[2:])


def foliage(picture: Picture, tufts: Sequence[tuple[float, float, float]], ramp: Ramp) -> None:
    """Lobed tufts (x, y, radius), back to front, each casting shade on those behind."""
    leaves = scatter((picture.x + picture.y // 2) // 2, picture.y // 2, 9) - 0.5
    for x, y, radius in tufts:
        across, down = (picture.x + 0.5 - x) / radius, (picture.y + 0.5 - y) / radius * 1.12
        lobes = np.sin(np.arctan2(down, across) * 9 + x) * 0.07
        tuft = np.hypot(across, down) < 1 + lobes
        picture.tint(shifted(tuft, 1, 2) & picture.drawn, (*ramp[0][:3], 120))
        daylight = 5.5 - picture.y / picture.height * 2.2 - picture.x / picture.width * 0.7
        away = np.hypot(across + 0.3, down + 0.5) + lobes
        picture.shade(tuft, ramp, daylight - away * 1.65 + leaves * 0.8)


def trunk(picture: Picture, top: int, half_width: float) -> None:
    x, y = picture.x - 23.5, picture.y
    flare = half_width + np.clip(y - 54, 0, 9) ** 2 / 9
    bark = scatter(picture.x, (y + picture.x * 3) // 5) < 0.22
    wood = (abs(x) < flare) & (y >= top) & (y < 60 + (abs(x) < 2))
    picture.shade(wood, WOOD[:4], 2.6 - x / 2.6 - bark - (y < 52) * 1.2)


def tree(ramp: Ramp, fruit: bool = False) -> Picture:
    picture = Picture(48, 64)
    trunk(picture, 40, 3.6)
    lower = ((24, 41, 10), (12, 41, 9), (36, 41, 9), (10, 31, 8), (38, 31, 8), (24, 35, 10))
    foliage(picture, (*lower, (33, 23, 9), (15, 23, 9), (24, 19, 9.5)), ramp)
    if fruit:
        for left, top in ((12, 24), (22, 16), (32, 23), (20, 30), (35, 34), (11, 36), (26, 40)):
            picture.sketch(".rq. rwqq rqqp .pp.", COLOURS, left, top)
    return picture.outline().shadow(25, 58, 18, 5.5)


def pine() -> Picture:
    picture = Picture(48, 64)
    trunk(picture, 46, 2.6)
    x, y = picture.x - 23.5, picture.y
    for top, height, width in ((28, 24, 19), (19, 22, 16), (11, 19, 12), (3, 16, 8)):
        down = (y - top) / height
        hem = 1 - (x / width) ** 2 * 0.2 - abs(picture.x % 5 - 2) / height
        tier = (abs(x) < down * width * 1.15 + 0.6 - y % 3 * 0.4) & (down < hem) & (down >= 0)
        picture.fill(shifted(tier, 0, 2) & picture.drawn, PINE[0])
        needles = scatter(picture.x, y // 3, top) - 0.5
        picture.shade(tier, PINE, 1.3 + down * 1.9 - x / width * 1.9 + needles * 0.9)
    return picture.outline().shadow(25, 58, 15, 5)


def bush(berries: bool) -> Picture:
    picture = Picture(16, 16)
    foliage(picture, ((11, 10, 4), (5, 10, 4), (8, 6.5, 4.8)), LEAF)
    if berries:
        picture.sketch("..wn ..nm..wn ......nm . wn nm..wn ....nm", COLOURS, 4, 4)
    return picture.outline(PINE[0]).shadow(8.5, 13, 7.5, 3)


def boulder(size: int, ramp: Ramp = STONE) -> Picture:
    """A rock `size` cells wide and tall."""
    picture = Picture(16 * size, 16 * size)
    for x, y, width, height in ((7, 8.5, 5.6, 5), (11.5, 11.5, 3.2, 2.6), (4, 12, 2.6, 2)):
        picture.ball(x * size, y * size, width * size, height * size, ramp)
    return picture.outline().shadow(8.5 * size, 13 * size, 7.5 * size, 2.8 * size)


def standing_stone() -> Picture:
    picture = Picture(16, 32)
    x, y = picture.x, picture.y
    slab = picture.oval(8, 22, 6, 17) & (y < 29) & (y > 5 + x / 4)
    picture.shade(slab, STONE, 4.6 - x / 4 - y / 30 + scatter(x // 2, y // 3) * 0.6)
    picture.shade(slab & (y > 23 + scatter(x, 0) * 5), GRASS, 3.5 - x / 5)
    picture.sketch("t.t ttt .t .tt .t", inks(t=TEAL[2:]), 6, 14)
    return picture.outline().shadow(8.5, 29, 7.5, 3)


def stump() -> Picture:
    picture = Picture(16, 16)
    picture.shade(picture.box(3, 7, 10, 4) | picture.oval(8, 11, 6, 3), WOOD, 3 - picture.x / 6)
    for size, step in ((5, 4), (3.4, 3), (1.8, 4)):
        picture.fill(picture.oval(8, 6.5, size, size * 0.6), WOOD[step])
    return picture.outline().shadow(8.5, 13, 7.5, 3)


def crystal(ramp: Ramp) -> Picture:
    picture = Picture(16, 32)
    for middle, top, lean in ((8, 9, 0), (4, 19, -0.2), (11.5, 17, 0.16)):
        x = picture.x + 0.5 - middle - lean * (28 - picture.y)
        shard = (abs(x) < 2.6) & (picture.y > top + abs(x) * 1.6) & (picture.y < 29)
        picture.shade(shard, ramp, 4.6 - (x > -0.6) - (x > 1.2) - (picture.y - top) / 11)
    halo = Picture(48, 32)
    for radius, alpha in ((15, 22), (11, 44)):
        halo.fill(halo.oval(24, 21, radius, radius * 0.72), (*ramp[3][:3], alpha))
    return halo.paste(picture.outline(), 16)


def stalagmite() -> Picture:
    picture = Picture(16, 32)
    for middle, top in ((7, 8), (11.5, 19)):
        x = picture.x + 0.5 - middle
        cone = (abs(x) < (picture.y - top) / 4.2 + 0.5) & (picture.y < 30 - abs(x) / 3)
        picture.shade(cone, STONE, 2.4 - x / 2.4 - (picture.y % 6 == 0) * 0.7)
    return picture.outline().shadow(8.5, 29, 7.5, 3)


def flowers(ramp: Ramp, frame: int, flipped: bool) -> Picture:
    picture = Picture(16, 16)
    colours = COLOURS | inks(st=ramp[-2:])
    for n, (left, top) in enumerate(((1, 1), (9, 6)) if flipped else ((9, 0), (2, 7))):
        picture.sketch("c.b.c .bbb", colours, left, top + 5)
        bloom = ".t.t. ttyts .tos. .s.s." if n else ".ttt. ttyts tsoss .sss."
        picture.sketch(bloom, colours, left + ((frame + n) % 4 < 2), top + 1)
    return picture


def tall_grass() -> Picture:
    blades = "..e e.d..e d.d.d cdcdc .bcb"
    return Picture(16, 16).sketch(blades, COLOURS, 1, 2).sketch(blades, COLOURS, 8, 9)


def mushrooms(ramp: Ramp) -> Picture:
    colours = COLOURS | inks(pqr=ramp[1:])
    picture = Picture(16, 16).sketch(".rrq. rwqwq qqqpp ..w ..g", colours, 3, 4)
    return picture.sketch("rwq qqp .g", colours, 10, 9).outline().shadow(7, 11, 5, 2)


def pebbles() -> Picture:
    art = ".nn nmml .lll . ......nm ......ll . ..nl"
    return Picture(16, 16).sketch(art, inks(lmn=STONE[1:]), 4, 4)


def bones() -> Picture:
    picture = Picture(16, 16).sketch(".wwww wwwwwg w#ww#g wwwwgg .wgwg", COLOURS, 2, 3)
    return picture.sketch("w....w .wwgg g....g", COLOURS, 8, 10).outline()


def reeds() -> Picture:
    art = "...v ...u...v v..u...u u..d...u u..d.e.d d..c.d.c c.dc.c.c .cdb.cc .bcb.bb"
    return Picture(16, 16).sketch(art, COLOURS, 4, 3)


def lily(blooming: bool) -> Picture:
    picture = Picture(16, 16)
    picture.bevel(picture.oval(6, 7, 4.6, 3.2) & ~picture.box(7, 7, 4, 1), LEAF, 3)
    picture.bevel(picture.oval(12, 12, 2.6, 2), LEAF, 3)
    picture.fill(shifted(picture.drawn, 0, 1) & ~picture.drawn, WATER[0])
    return picture.sketch("n.w.n mnynm .mmm" if blooming else ".", COLOURS, 3, 4)


def crop(kind: str) -> Picture:
    """A cell of ploughed soil with a cabbage, a pumpkin or carrots."""
    soil, plant = Picture(16, 16), Picture(16, 16)
    soil.shade(soil.x >= 0, EARTH, (soil.y % 8 > 1) * (1 + (scatter(soil.x // 2, soil.y) > 0.88)))
    if kind == "cabbage":
        plant.ball(8, 9, 5.5, 4, TEAL[1:4])
        plant.ball(8, 7, 3.5, 3.2, GRASS[2:])
    elif kind == "pumpkin":
        for x in (5, 11, 8):
            plant.ball(x, 9, 3, 4, FIRE[:3])
        plant.sketch(".cd b", COLOURS, 8, 3)
    else:
        for left in (2, 9):
            plant.sketch("e.e.d .ddc ..c .yoo .oor", COLOURS, left, 5)
    return soil.paste(plant.outline(WOOD[0]))


def wheat(frame: int, top: bool) -> Picture:
    """A cell of a wheat field; in its `top` row the ears stand against the grass."""
    picture = Picture(16, 16)
    picture.fill(picture.y >= 6 * top, STRAW[2])
    for down, start in ((0, 0), (5, 2), (10, 1)):
        for left in range(start, 16, 4):
            lean = (left // 4 + down + frame) % 4 == 0
            ear = ".z zz yy yx x." if lean else "z. zy yy yx x."
            picture.sketch(ear, inks(x=STRAW[1:], yz=STRAW[3:]), left, down + left // 4 % 2)
    return picture


def stalks() -> Picture:
    """The near edge of a wheat field."""
    picture = Picture(16, 16)
    picture.tint(picture.y < 7)
    stems = picture.y < 4 + scatter(picture.x, 0) * 3
    picture.shade(stems, STRAW, 2.6 - picture.x % 2 - picture.y / 5)
    return picture
