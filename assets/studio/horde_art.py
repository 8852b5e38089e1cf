"""The foes, shots, loot and cards of The Long Night."""

import numpy as np
from palette import (
    BLUE,
    FIRE,
    INK,
    LEAF,
    PLASTER,
    PURPLE,
    RED,
    STONE,
    STRAW,
    TEAL,
    WATER,
    WOOD,
    Ramp,
)
from picture import Picture, inks, scatter, sheet, symmetric

COLOURS = inks(
    gvw=PLASTER[1:], pqr=RED[1:], xoyz=FIRE[1:], abc=WOOD[1:], klm=STONE[2:], stu=WATER[2:]
)
CARDS = {
    "wand": ".........o .......oyyo ......oyzzy ......xyzzyo .......oyyo .....cb.xx ....cba ...cba "
    "..cba .cba .ba",
    "axes": ".mm..cb..mm mml..cb..lmm mllk.cb.kllm mllkkcbkkllm mllkkcbkkllm mllk.cb.kllm "
    "mml..cb..lmm .mm..cb..mm .....cb .....cb .....ba",
    "bell": ".....yo ....yzyo ...yzyyoo ...zyyyoo ..yzyyyooo ..yzyyyooo ..yyyyyoox .yzyyyyooox "
    "yyyyyoooooxx .....bb .....ba",
    "storm": "......wuut .....wuut ....wuut ...wuut ..wuuuuuut ..tttuuut .....uut ....uut ...uut "
    "...ut ..ut",
    "whetstone": "..w .www.....w ..w ......mmmm ....mmmmmmml ..mmmmmmmllk mmmmmmmllkkk llmmmllkkkk "
    "lllllkkkk .lllkkk ...lk",
    "hourglass": ".cccccbbba ..uuuuuut ..uyyyyot ...uyyot ....uyt ....uyt ...uuyut ..uuuyuut "
    "..uyyyyot ..yyyyooo .cccccbbba",
    "boots": "..wwwwv ..vvvvg ..cbbba.ww ..cbbbawwv ..cbbbavv ..cbbba ..cbbbbb ..cbbbccbb "
    "..cbbbbbbba ..bbbbbbbba ..aaa.aaaaa",
    "magnet": ".mml....mml .mlk....mlk .rqp....rqp .rqp....rqp .rqp....rqp .rqp....rqp .rqqp..rqqp "
    ".rqqqrrqqqp ..qqqqqqqp ...pppppp",
}


def slime(frame: int) -> Picture:
    picture, rise = Picture(16, 16), (0, 1, 2, 1)[frame]
    picture.ball(8, 11 - rise, 6.5 - rise / 2, 4.5 + rise / 2, LEAF[1:])
    picture.pixels[14:] = 0
    return picture.sketch("#..# #..#", COLOURS, 6, 9 - rise).outline().shadow(8, 14, 7, 2)


def bat(frame: int) -> Picture:
    level = ". . ..qqq qqqpp qp.p. p...."
    wings = ("q qq qqq .qqqq .pqpp ..p..", level, ". . ...qq ..qqp .qqp. .qp.. .q...", level)
    wing = Picture(16, 16).sketch(wings[frame], COLOURS, 1, 3)
    picture = wing.paste(wing.mirrored())
    picture.sketch("r..r rrrr yqqy qqqq pwwp .pp.", COLOURS, 6, 4 + frame // 2)
    return picture.outline().shadow(8, 14.5, 4, 1.4)


def skeleton(frame: int) -> Picture:
    half = "..www .wwww .wwww .w##w .v#qw ..vww ..g#v ....g .vwww v.##g v.vww g.##g ...vv"
    picture = Picture(16, 24).sketch(symmetric(half), COLOURS, 3, 5 + frame % 2)
    picture.sketch(".v .v wv", COLOURS, 5, 19 - (frame == 1))
    picture.sketch("v v vw", COLOURS, 9, 19 - (frame == 3))
    return picture.outline().shadow(8, 22, 6, 2)


def ogre(frame: int, hide: Ramp, crowned: bool) -> Picture:
    picture, dip, sway = Picture(64, 64), frame % 2, (0, 2, 0, -2)[frame]

    def limb(x: float, y: float, half_width: float, half_height: float, ramp: Ramp = hide) -> None:
        picture.fill(picture.oval(x, y, half_width + 1, half_height + 1), hide[0])
        picture.ball(x, y, half_width, half_height, ramp)

    for side in (-1, 1):
        limb(32 + 9 * side, 53 - max(sway * side, 0), 6, 6)
    limb(32, 36 + dip, 17, 16)
    picture.bevel(picture.oval(32, 38 + dip, 17, 18) & (picture.y > 45 + dip), WOOD)
    picture.sketch("yyyy y##o y##o oooo", COLOURS, 30, 47 + dip)
    for side in (-1, 1):
        limb(32 + 21 * side, 36 + sway * side / 2, 5, 9)
        limb(32 + 18 * side, 26 + dip, 7, 6, STONE)
        limb(32 + 23 * side, 45 + sway * side, 5.5, 5)
    limb(32, 20 + dip, 11, 10)
    face = (
        "w............ wv........... wvg.......... .wvg......... .wvvgg....... ..vvgg....... "
        "............. ......###.... ......zy###.. ......yyo.... ............. ......w....#. "
        "......wv..... ......wv##### ......###w#w# .......##pppp ........#####"
    )
    picture.sketch(symmetric(face), COLOURS, 19, 10 + dip)
    if crowned:
        crown = symmetric("z...z..z yy.yy.yz yyyyyyyy yyqyyyyt oooooooo")
        picture.sketch(crown, COLOURS, 24, 7 + dip)
    return picture.outline().shadow(32, 57, 25, 6)


def fireball(frame: int) -> Picture:
    picture = Picture(16, 16)
    for x, size in ((3, 1.4), (6, 2.4), (10.5, 4)):
        flicker = (scatter(x, frame) - 0.5) * (10.5 - x) / 2.5
        picture.fill(picture.oval(x, 8 + flicker, size + 0.6, size), FIRE[1])
    for x, size, colour in ((10, 3, FIRE[2]), (11, 2.3, FIRE[3]), (11.5, 1.4, FIRE[4])):
        picture.fill(picture.oval(x, 8, size + 0.6, size), colour)
    return picture.outline(FIRE[0])


def axe(frame: int) -> Picture:
    picture, turn = Picture(24, 24), frame * np.pi / 4
    x, y = picture.x - 11.5, picture.y - 11.5
    along, across = x * np.cos(turn) + y * np.sin(turn), abs(y * np.cos(turn) - x * np.sin(turn))
    head = (np.hypot(along - 3, across) < 7.5) & (abs(along - 3) < 1 + across * 0.75)
    picture.shade(head, [*STONE[2:], PLASTER[3]], across / 1.9)
    picture.fill((across < 1.1) & (along > -10) & (along < 7), WOOD[3])
    return picture.outline()


def peal(frame: int) -> Picture:
    picture = Picture(144, 144)
    away, radius = np.hypot(picture.x - 71.5, picture.y - 71.5), (34, 50, 61, 67, 70, 71)[frame]
    for width, colour, alpha in ((14, STRAW[3], 60), (6, STRAW[3], 150), (2, FIRE[4], 255)):
        ring = (away < radius) & (away > radius - width)
        picture.fill(ring, (*colour[:3], alpha * (6 - frame) // 6))
    return picture


def thunderbolt(frame: int) -> Picture:
    picture = Picture(56, 120)
    size = (14, 21, 25, 27, 28, 28)[frame]
    burst = picture.oval(28, 96, size, size * 0.8)
    picture.fill(burst, (*WATER[4][:3], 150 - frame * 28))
    rim = burst & ~picture.oval(28, 96, size - 2, size * 0.8 - 2)
    picture.fill(rim, (*WATER[5][:3], 255 - frame * 40))
    if frame < 4:
        bends = np.arange(9)
        aside = (scatter(bends, frame // 2) * 6 + 2) * np.resize([1, -1], 9) * (bends < 8)
        away = abs(picture.x - 27.5 - np.interp(picture.y, bends * 12, aside))
        width = (3.2 - frame * 0.6) * np.minimum(picture.y / 40, 1) * (picture.y < 97)
        picture.fill(away < width * 1.7, WATER[3])
        picture.fill(away < width, WATER[5])
    return picture


def puff(frame: int) -> Picture:
    picture = Picture(16, 16)
    for turn in np.arange(5) * 2 * np.pi / 5:
        reach, size = 2.5 + frame * 1.3, 2.8 - frame * 0.6
        picture.ball(8 + reach * np.cos(turn), 8 + reach * np.sin(turn), size, size, PURPLE[3:])
    return picture


def gem(ramp: Ramp) -> Picture:
    colours = inks(abcd=ramp[1:], w=PLASTER[3:])
    return Picture(7, 8).sketch("..d .dwc ddccb dccba .cba ..a", colours, 1, 1).outline()


def card(art: str) -> Picture:
    picture = Picture(16, 16)
    picture.fill(picture.x >= 0, INK)
    picture.fill(picture.box(1, 1, 14, 14), BLUE[1])
    return picture.paste(Picture(16, 16).sketch(art, COLOURS, 2, 3).outline())


def sheets() -> dict[str, Picture]:
    frames = {slime: 4, bat: 4, skeleton: 4, fireball: 4, axe: 8, peal: 6, thunderbolt: 6, puff: 4}
    return {
        **{draw.__name__: sheet([list(map(draw, range(n)))]) for draw, n in frames.items()},
        **{f"{name}_card": card(art) for name, art in CARDS.items()},
        "ogre": sheet([[ogre(n, TEAL, False) for n in range(4)]]),
        "ogre_king": sheet([[ogre(n, RED, True) for n in range(4)]]),
        "gem": gem(WATER),
        "ruby": gem(FIRE),
    }
