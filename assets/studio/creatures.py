"""Animals, the monster and the ghost."""

import numpy as np
from palette import BLUE, FIRE, LEAF, PLASTER, PURPLE, RED, WATER, WOOD
from picture import Picture, four_ways, inks, symmetric

UP, RIGHT, DOWN = range(3)
COLOURS = inks(
    gvw=PLASTER[1:], r=RED[2:], oy=FIRE[2:], ef=LEAF[2:], abc=WOOD[1:], klm=BLUE[2:], pq=PURPLE
)
HEN = (
    symmetric("....r ...wr ...ww ...ww ..vww .vwwv .vwvw .gvvw ..ggv"),
    "......rr ......www w.....w#wo ww...wwwr vwwwwwww vwgvvwww .vwggwwv .gvvvvv ..gggg",
    symmetric("....r ...wr ...ww ...#w ..vwo .vwwr .gwww .gvww ..gvv"),
)
DUCK = (
    symmetric("....f ...ef ...ee ....w ..bcc .abcc .abcv ..abw"),
    "......ff.. .....ef#f. .....eeeyy w.....ww.. vvcccbbaa. .vbccbvaa. .gvbkvvba. ..gggggb..",
    symmetric("....f ...ff ...#e ...ey ..cww .bvbb .bvab ..gaa"),
)
BIRD = (
    symmetric("..... ....y ....m ...ll ...ll ....l ....k ...kk ...k."),
    ". . .......ll kk....lm#y .kkllllwo ...klwooo .....ww",
    symmetric("...k. ...kk ....k ...ll ...ll ...lm ...#m ....y"),
)


HORNS = "w...... wv..... .vg.... "
MONSTER = (
    symmetric(HORNS + "..g...w ......g ....... ......w ......g ....... ......w ......g"),
    "......w ......wv .......vg ..w....gg ..g .........pp w.........yyp g.........yo "
    ". ........##w#w# ........#rrr## .........w#w",
    symmetric(HORNS + "..g.... ....... ..pp... ...yyp. ...oy.. ....... ...#w## ...##rr ....w#w"),
)


def hen(facing: int, frame: int) -> Picture:
    picture = Picture(16, 16).sketch(HEN[facing], COLOURS, 3, 3 + frame % 2).outline(WOOD[0])
    feet = ("o..o o..o", "o..o o", "o..o o..o", "o..o ...o")[frame]
    return picture.sketch(feet, COLOURS, 6, 12).shadow(8, 14, 5, 2)


def duck(facing: int, frame: int) -> Picture:
    picture = Picture(16, 16)
    duck = Picture(16, 16).sketch(DUCK[facing], COLOURS, 3, 5 + frame // 2).outline()
    reach = 6 + frame * 0.6
    picture.fill(picture.oval(8, 13, reach, 3) & ~picture.oval(8, 12.5, reach - 1, 2.3), WATER[4])
    duck.pixels[14:] = 0
    return picture.paste(duck)


def bird(facing: int, frame: int) -> Picture:
    picture = Picture(16, 24).sketch(BIRD[facing], COLOURS, 3, 3)
    if facing == RIGHT:
        wing = ("m lm lmm .lmm .klm", ". . . mmmm .kll", ". . . . .lmm lmm lm k", ". . . . mmmm")
        picture.sketch(wing[frame], COLOURS, 5, 2)
    else:
        level = "...... ...... lmmmm. .klll."
        wing = ("m..... lmm... .lmmm. ...ll.", level, "...... ...... ...mm. .mmll. ml....", level)
        picture.sketch(symmetric(wing[frame]), COLOURS, 2, 4)
    return picture.outline().shadow(8, 22.5, 3 + frame % 2, 1.5)


def monster(facing: int, frame: int) -> Picture:
    picture = Picture(16, 24)
    dip = frame % 2
    picture.sketch("qqq qqq wpw", COLOURS, 3 + dip * (facing == RIGHT), 18 - (frame == 1))
    picture.sketch("qqq qqq wpw", COLOURS, 10 - dip * (facing == RIGHT), 18 - (frame == 3))
    picture.ball(8, 14 + dip, 7, 5, PURPLE[:4])
    picture.ball(8, 11 + dip, 6, 6, PURPLE[:4])
    picture.sketch(MONSTER[facing], COLOURS, 1, 4 + dip)
    return picture.outline().shadow(8, 21.5, 7.5, 2.5)


def ghost(facing: int, frame: int) -> Picture:
    picture = Picture(16, 24)
    top = 3 + (0, 1, 2, 1)[frame]
    hem = top + 14 + np.array([0, 1, 1, 0])[(picture.x + frame) % 4]
    body = picture.oval(8, top + 6, 6, 6) | (picture.box(2, top + 6, 12, 12) & (picture.y < hem))
    picture.shade(body, WATER[3:], 3.6 - np.hypot(picture.x - 6, (picture.y - top - 4) * 0.8) / 3.6)
    face = (".", ".....#..# .....#..# . .......## .......##", "##....## ##....## . ...## ...##")
    picture.sketch(face[facing], COLOURS, 4, top + 5).outline(BLUE[1])
    picture.pixels[picture.drawn, 3] = 215
    return picture.shadow(8, 22.5, 4, 1.5)


def sheets() -> dict[str, Picture]:
    return {
        draw.__name__: four_ways(*([draw(way, n) for n in range(4)] for way in (UP, RIGHT, DOWN)))
        for draw in (hen, duck, bird, monster, ghost)
    }
