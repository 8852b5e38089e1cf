"""Houses, and everything else that the villagers made."""

from itertools import product

import numpy as np
from fire import flame, glow
from palette import (
    BLOSSOM,
    BLUE,
    FIRE,
    INK,
    LEAF,
    PLASTER,
    RED,
    STONE,
    STRAW,
    WATER,
    WOOD,
    Ramp,
)
from picture import Field, Mask, Picture, grown, inks, scatter, shifted

COLOURS = inks(abcde=WOOD, fg=LEAF[2:], mn=BLOSSOM[2:], pqr=RED[1:], oyz=FIRE[2:], kl=BLUE[2:])


def masonry(picture: Picture, mask: Mask, light: Field | float) -> None:
    x, y = picture.x + picture.y // 3 * 3, picture.y
    joints = (y % 3 == 2) | (x % 6 == 0)
    picture.shade(mask, STONE, light + scatter(x // 6, y // 3) * 0.9 - 0.3 - joints)


def window(picture: Picture, left: int, top: int) -> None:
    art = """
        ..bbbbbbb.. lkbzzbzybkl lkbzybyybkl kkbbbbbbbkk lkbyybyobkl lkbyoboobkl
        .gngfmgnfg. .fmfgfgmff. .cdddddddc. .bbbbbbbbb.
    """
    picture.sketch(art, COLOURS, left, top)


def door(picture: Picture, middle: int, foot: int) -> None:
    for size, grain in ((7, False), (5.5, True)):
        arch = picture.oval(middle, foot - 13, size, size) & (picture.y < foot - 12)
        arch |= (abs(picture.x + 0.5 - middle) < size) & picture.box(0, foot - 13, 999, 13)
        picture.shade(arch, WOOD, grain * (2 - (picture.x % 3 == 0)))
    picture.sketch("y o", COLOURS, middle + 2, foot - 8)
    picture.bevel(picture.box(middle - 8, foot - 1, 16, 3), STONE, 3)


def house(cells: int, roof: Ramp, frame: int) -> Picture:
    """Timber and plaster under a hipped roof, an odd number of cells wide and six tall."""
    width, middle = cells * 16, cells * 8
    picture = Picture(width, 96)
    x, y = picture.x, picture.y
    aside = abs(x + 0.5 - middle)
    wall = picture.box(5, 58, width - 10, 34)
    picture.shade(wall, PLASTER, 2 - (scatter(x // 3, y // 2) < 0.05))
    picture.shade(
        wall & ((aside > middle - 8) | (abs(aside - 12) < 1) | (y == 66)), WOOD, 1 + x % 2
    )
    masonry(picture, wall & (y > 85), 2.4)
    for offset in range(17, middle - 18, 17):
        window(picture, middle + offset, 72)
        window(picture, middle - offset - 11, 72)
    door(picture, middle, 91)

    course = (y - 2) // 5
    across = x + course * 3
    slope = (y >= 27) & (y < 63 - (across % 6 == 0)) & (aside < middle - 1 - (62 - y) / 4.5)
    picture.tint(shifted(slope, 0, 5) & wall)
    gaps = ((y - 2) % 5 == 4) | ((across % 6 == 0) & ((y - 2) % 5 > 1))
    level = 3.3 - (y - 27) / 42 - x / width * 0.5 + scatter(across // 6, course) * 0.6 - gaps
    picture.shade(slope, roof, level)
    picture.bevel(slope & (y < 31), roof, 3)
    gable = (y > 42 + aside) & (y < 66) & (aside < 18)
    picture.tint(shifted(gable, 3, 0) & slope)
    picture.shade(gable, PLASTER, 1 + (y > 51 + aside))
    picture.shade(
        gable & (y < 49 + aside),
        roof,
        np.where(y > 47 + aside, 0, 3.6 - (x >= middle) * 2 + (y < 44 + aside)),
    )
    picture.fill(picture.oval(middle, 60, 4, 4), WOOD[1])
    picture.sketch(".zy. zyyo yyoo .oo.", COLOURS, middle - 2, 58)
    masonry(picture, picture.box(width - 25, 21, 8, 15), 3.4 - (x > width - 21))
    picture.bevel(picture.box(width - 26, 19, 10, 3), STONE, 3)
    picture.outline()
    picture.tint(picture.box(7, 64, width - 7, 32) & ~picture.drawn)
    for puff in range(3):
        age = puff + frame / 4
        smoke = picture.oval(width - 22 + age * 2, 16 - age * 4.4, 2 + age * 0.7, 1.6 + age * 0.6)
        picture.fill(smoke, (*PLASTER[3][:3], int(200 - age * 58)))
    return picture


def windmill(frame: int) -> Picture:
    picture = Picture(80, 112)
    x, y = picture.x - 39.5, picture.y
    tower = (abs(x) < 12 + (y - 40) / 7) & (y > 40) & (y < 109 - x**2 / 130)
    picture.shade(tower, PLASTER, 3.2 - abs(x + 7) / 11 - (y < 52))
    masonry(picture, tower & (y > 94 - x**2 / 130), 3.4 - abs(x + 7) / 14)
    door(picture, 40, 107)
    window(picture, 35, 70)
    cap = (abs(x) < (y - 20) * 0.7) & (y < 49 - x**2 / 90)
    picture.shade(cap, RED, 2.9 - x / 10 - (y % 4 == 0))
    sails = Picture(80, 112)
    for arm in range(4):
        angle = (arm + frame / 8 + 0.3) * np.pi / 2
        along = x * np.cos(angle) + (y - 42) * np.sin(angle)
        beside = (y - 42) * np.cos(angle) - x * np.sin(angle)
        cloth = (along > 10) & (along < 36) & (beside > 0) & (beside < 9)
        sails.shade(cloth, PLASTER, 3 - 2 * ((along % 6.5 < 1.1) | (beside > 7.8)))
        sails.fill((along > 0) & (along < 37) & (abs(beside) < 1.1), WOOD[2])
    sails.ball(40, 42.5, 3.5, 3.5, WOOD)
    picture.tint(shifted(sails.drawn, 2, 4) & picture.drawn)
    return picture.outline().paste(sails.outline(WOOD[0])).shadow(43, 105, 27, 7)


def well() -> Picture:
    picture = Picture(32, 48)
    x, y = picture.x, picture.y
    masonry(picture, picture.oval(16, 39, 12, 6) | picture.box(4, 33, 24, 6), 3.4 - x / 18)
    picture.bevel(picture.oval(16, 33, 12, 5.5), STONE, 3)
    picture.shade(picture.oval(16, 33, 8.5, 3.4), [INK, *WATER], (y - 31) / 1.6)
    for post in (picture.box(4, 16, 3, 18), picture.box(25, 16, 3, 18), picture.box(6, 21, 20, 2)):
        picture.bevel(post, WOOD)
    picture.sketch("..e ..e .ddc .ccb .ccb", COLOURS, 14, 23)
    roof = (y > 7) & (y < 19) & (abs(x - 15.5) < 8 + y / 2.6)
    picture.shade(roof, RED, 3.9 - y / 14 - (y % 4 == 2) - ((x + y // 4 * 2) % 5 == 0) * 0.6)
    return picture.outline().shadow(17, 43, 15, 4.5)


def stall() -> Picture:
    picture = Picture(48, 48)
    x, y = picture.x, picture.y
    picture.bevel(picture.box(4, 16, 3, 28) | picture.box(41, 16, 3, 28), WOOD)
    picture.shade(picture.box(4, 31, 40, 13), WOOD, np.where(y < 36, 4, 2 - (y % 4 == 0)))
    for left, ramp in ((9, RED[1:]), (20, LEAF[1:]), (31, STRAW[1:])):
        picture.bevel(picture.box(left - 1, 31, 10, 5), WOOD, 1)
        for across, down in ((2, 31), (6, 31), (4, 29)):
            picture.ball(left + across, down, 2.3, 2.3, ramp)
    awning = (
        (y > 6)
        & (y < 22 - abs((x - 3) % 6 - 2.5) // 2)
        & (abs(x - 23.5) < np.minimum(21, 16 + y / 3))
    )
    picture.shade(awning, RED, 3 - (y > 16))
    picture.shade(awning & ((x - 3) // 6 % 2 == 1), PLASTER, 3 - (y > 16) * 2)
    return picture.outline().shadow(25, 44, 23, 4)


def fence(left: bool, right: bool, up: bool, down: bool) -> Picture:
    """A post, with rails towards the neighbours that it has."""
    picture = Picture(16, 16)
    rails = (picture.x < 8) & left | (picture.x >= 8) & right
    picture.shade(rails & np.isin(picture.y, (5, 6, 9, 10)), WOOD, 2 + picture.y % 2)
    picture.shade(
        picture.box(7, 0, 2, 4) & up | picture.box(7, 12, 2, 4) & down, WOOD, 10 - picture.x
    )
    picture.sketch(".ee. eedc ddcb ddcb dccb ddcb ddcb dccb dccb ccbb cbbb", COLOURS, 6, 2)
    picture.outline(WOOD[0])
    picture.tint(rails & (picture.y // 2 == 6) & ~picture.drawn)
    return picture.shadow(9, 14, 4, 2)


def deck(picture: Picture, mask: Mask, along: Field, across: Field) -> None:
    grain = scatter(along % 16, across // 5) < 0.08
    picture.shade(mask, WOOD, np.where(along % 4 == 3, 2, 3 + (along % 16 // 4 == 1) - grain))


def bridge() -> Picture:
    """Four cells square: two rows to walk on, between two of railing."""
    picture = Picture(64, 64)
    x, y = picture.x, picture.y
    arch = np.round(4 * np.sin(np.pi * (x + 0.5) / 64)).astype(int)
    span = (x > 0) & (x < 63)
    deck(picture, span & (y + arch > 15) & (y + arch < 54), x, y)
    picture.bevel(span & ((y + arch) // 4 == 13), WOOD, 1)
    picture.outline(WOOD[0]).tint(shifted(picture.drawn, 0, 7) & ~picture.drawn & (y > 32))
    rails = Picture(64, 64)
    for top in (8, 45):
        down = y + arch - top
        rails.bevel(span & (down >= 0) & (down < 3), RED)
        rails.bevel(span & ((x - 1) % 19 < 4) & (down > -3) & (down < 10), RED)
    picture.tint(shifted(rails.drawn, 0, 4) & picture.drawn)
    return picture.paste(rails.outline())


def pier() -> Picture:
    picture = Picture(32, 112)
    deck(picture, picture.box(1, 4, 30, 92), picture.y, picture.x)
    picture.fill(picture.box(1, 95, 30, 3), WOOD[1])
    picture.outline(WOOD[0]).tint(shifted(picture.drawn, 0, 5) & ~picture.drawn)
    pile = Picture(6, 11).sketch("eeed deec ccbb dccb dccb zyyo dccb cbbb", COLOURS, 1, 1)
    pile.outline(WOOD[0])
    for top, left in product((26, 58, 90), (0, 26)):
        picture.paste(pile, left, top)
    return picture


def bunting(frame: int) -> Picture:
    """A string of flags between two poles, five cells wide."""
    picture = Picture(80, 48)
    for left in (7, 71):
        picture.bevel(picture.box(left, 8, 2, 37), WOOD)
        picture.ball(left + 1, 7, 2, 2, STRAW[2:])
    picture.outline()
    sag = 17 - (picture.x - 39.5) ** 2 // 130
    picture.fill((picture.y == sag) & (abs(picture.x - 39.5) < 31), WOOD[0])
    for n, left in enumerate(range(13, 66, 7)):
        tip = "..s." if (n + frame) % 4 == 0 else ".s.."
        ramp = (RED[2:], PLASTER[2:], BLUE[2:], STRAW[3:])[n % 4]
        flag = "sttts sttts .sts. .sts. ." + tip
        picture.sketch(flag, inks(st=ramp), left, int(sag[0, left + 2]) + 1)
    return picture.shadow(8.5, 45, 4, 2).shadow(72.5, 45, 4, 2)


def bench() -> Picture:
    picture = Picture(32, 16)
    picture.bevel(picture.box(5, 2, 2, 12) | picture.box(25, 2, 2, 12), WOOD, 1)
    picture.bevel(picture.box(3, 2, 26, 3) | picture.box(3, 7, 26, 4), WOOD, 3)
    return picture.outline().shadow(16.5, 13, 15, 3)


def boat() -> Picture:
    picture = Picture(32, 16)
    picture.fill(picture.oval(16, 9, 14, 5), RED[1])
    picture.fill(picture.oval(16, 7, 14.5, 5), WOOD[4])
    inside = picture.oval(16, 7, 12, 3.6)
    picture.shade(inside, WOOD, np.where(picture.x % 10 < 3, 3, 1 + (picture.y > 5)))
    picture.outline()
    picture.tint(grown(shifted(picture.drawn, 0, 1)) & ~picture.drawn)
    return picture


def barrel() -> Picture:
    picture = Picture(16, 16)
    body = picture.oval(8, 8, 6, 9) & picture.box(0, 3, 16, 11)
    picture.shade(body, WOOD, 3.9 - picture.x / 5)
    picture.shade(body & np.isin(picture.y, (7, 11)), STONE, 3.5 - picture.x / 5)
    picture.bevel(picture.oval(8, 3.5, 5, 2.5), WOOD, 3)
    return picture.outline().shadow(8.5, 13.5, 7.5, 2.5)


def crate() -> Picture:
    picture = Picture(16, 16)
    picture.bevel(picture.box(2, 1, 12, 5), WOOD, 3)
    picture.bevel(picture.box(2, 5, 12, 9), WOOD)
    picture.shade(
        picture.box(4, 7, 8, 5), WOOD, 1 + 2 * (abs(picture.x - 1.5 * picture.y + 6) < 1.5)
    )
    return picture.outline().shadow(8.5, 14, 7.5, 2)


def haystack() -> Picture:
    picture = Picture(32, 32)
    x, y = picture.x, picture.y
    heap = picture.oval(16, 24, 13, 19) & (y < 28 + scatter(x, 0) * 2 - abs(x - 16) / 6)
    picture.shade(
        heap,
        STRAW,
        4.7 - np.hypot(x - 11, y - 10) / 8 + scatter(x, y // 3) * 0.8 - (y + x % 2) % 8 // 7,
    )
    return picture.outline(WOOD[0]).shadow(17, 28, 15, 4)


def scarecrow() -> Picture:
    art = """
        ......cc...... .....cddc..... ...cddddccb... .....zzyy..... .....#zy#..... .....zyyo.....
        ......pp...... ylllllqqllkkky y.kkllllkkkk.y .....lrlk..... .....llkk..... .....y.yo.....
        ......cb...... ......cb...... ......cb...... ......cb...... ......cb......
    """
    return Picture(16, 32).sketch(art, COLOURS, 1, 11).outline().shadow(8.5, 28, 5, 2)


def signpost() -> Picture:
    art = "....dc .eeeeeeeed edbbdbbbdc .dddddddcc .ccccccccb ....bb ....cb ....cb ....cb ....cb"
    return Picture(16, 16).sketch(art, COLOURS, 3, 3).outline().shadow(8.5, 14, 5, 2)


def lamp() -> Picture:
    art = "..bb.. .bccb. bbbbba .zzyo. .zyyo. .yyoo. .bbba. " + "..cb.. " * 14 + ".ccbb. .cbba."
    colours = COLOURS | inks(abc=STONE)
    return glow(Picture(16, 32).sketch(art, colours, 5, 5).outline(), 8, 9, 8).shadow(
        8.5, 28.5, 5, 2
    )


def torch(frame: int) -> Picture:
    """A wall torch in the middle of three cells by three of light."""
    picture = Picture(48, 48).sketch("dccb .cb. .cb. .ba. .ba.", COLOURS, 22, 24).outline()
    flame(picture, 24, 25, 3.4, 11, frame / 4)
    halo = Picture(48, 48)
    for radius, alpha in ((23, 14), (18, 28), (12, 46), (7, 70)):
        size = radius + (0, 0.5, 1, 0.5)[frame]
        halo.fill(halo.oval(24, 24, size, size), (*FIRE[2][:3], alpha))
    return halo.paste(picture)
