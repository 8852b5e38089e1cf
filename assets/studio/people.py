"""The hero and the villagers: one figure in different colours, hats and clothes."""

from typing import NamedTuple

from palette import (
    BLOSSOM,
    BLUE,
    LEAF,
    PLASTER,
    PURPLE,
    RED,
    SKIN,
    STONE,
    STRAW,
    TAN,
    TEAL,
    WOOD,
    Ramp,
)
from picture import Picture, four_ways, inks

UP, RIGHT, DOWN = range(3)

# abc hair, rst skin, klm coat, xyz trim, uv leather, gw white. Each triple is up, right, down.
HEADS = (
    """
    .....bbbbbb.....
    ....bcccbbbb....
    ...bccbbbbbbb...
    ...bcbbbbbbbb...
    ...bbbbbbbbba...
    ...bbbbbbbbba...
    ..sabbbbbbbaas..
    ...ababbabaaa...
    ....aaaaaaaa....
    """,
    """
    .....bbbbbb.....
    ....bcccccbb....
    ...bccbbbbbbb...
    ...bbbbbbbabbb..
    ...bbbbaassas...
    ...abbastt#tt...
    ...abssttt#tt...
    ...aasstttttt...
    ....aasstttt....
    """,
    """
    .....bbbbbb.....
    ....bccccbbb....
    ...bccbbbbbbb...
    ...bbbbabbbab...
    ...bbassabssa...
    ...as#tttt#sa...
    ..sst#tttt#tss..
    ...ssttttttss...
    ....sttsstts....
    """,
)
TORSOS = (
    ".kllllk. .lmmllk. .lmlllk. .uuuuuu. .llllkk.",
    "..klll.. ..klml.. ..klml.. ..uuuv.. .kklll..",
    ".kllllk. .lmmllk. .lmlllk. .uuvvuu. .llllkk.",
)
STRIDES = (
    "..kk.. ..kk.. ..uvv.",
    "..kkk. .kk.kv uu..vv",
    "..kk.. ..kk.. ..uvv.",
    "..kkk. .kk.ku vv..uu",
)


class Outfit(NamedTuple):
    hair: Ramp
    coat: Ramp
    trim: Ramp
    skin: Ramp
    extras: tuple[str, str, str]
    """Sketches laid over the figure, from the top of the frame."""


HERO = (
    """
    . . .......b ......bb . . . . . . . .
    ....yzzzzyyx ......xzyx .......zy .......yx
    """,
    """
    . . ......b ......bb . . . . . . . .
    ..z..yzzzzy .yzyyxxyyyx .yx
    """,
    """
    . . ........b .......bb . . . . . . . .
    ....yzzzzyyx .....xyyyzx .........y
    """,
)
ELDER = (
    """
    . . . . . . ......tttt .....tttttts.zz .....stttts..yy
    .............vv ..............v ..............v ..............v ..............v
    ..............v ..............v .....lmlllk...v ....llmlllkk..v ....yzzyyyyx..u
    """,
    """
    . . . ......ttttt .....ttttttt ......ttttttt .......ttttttz .........www.y .............v
    ..........wwwv ........wwwwwv ........gwwwwv .........gww.v ..........gw.v ...........sst
    .............v .....klmll...v ....kklmll...v ....xyyzzy...u
    """,
    """
    . . . ......tttt .....tttttt ....ttttttts .z..ttttttts .y..wwwttwww .v .v
    .v..wwwwwwww .v..gwwrrwwg .v...gwwwwg .v...gwwwwg .v....gwwg .t.....gg
    .v...lmlllk .v..llmlllkk .u..yzzyyyyx
    """,
)
VILLAGER = (
    """
    . . . .....yyyyyy ....yzzzyyyy ...yzzyyyyyyx ...yyyyyyyyxx ...xxxyyyyxxx ......xzzx
    .....yy..yy . . ......abba .......bb .......aa .....wwwwww ....lmlwwlkk ...llmllllkkk
    """,
    """
    . . . .....yyyyyy ....yzzzzzyy ...yzzyyxxxx ...yyyxx ..zxxx .yy . . ...ab ...bb ...ab
    .........w .........ww ....kklmlww ...kkllmlgww
    """,
    """
    . . . .....yyyyyy ....yzzzzyyy ...yzyxxxxyyx ...yx......xx . . . ...b........b ...b........b
    ...a........a ......w..w ......wwww ......gggg ....lwwwwwgk ...llwwwwwgkk
    """,
)
STRAW_HAT = """
    . . ......yzzy .....yzzzyy .....yzzyyx ..yy.uuuuuu.yy .yzzzzzzzyyyyyx ..xyyyyyyyyxxx
"""
FARMER = (
    STRAW_HAT + ". . . . .....wlwwlg .....wllllg",
    STRAW_HAT + ". . . . ......gwwl",
    STRAW_HAT + ". . . . .....wlwwlg .....wzllzg",
)
HELMET = """
    . .......yz .......xy .....bccbbb ....bcwcbbba ...bccccbbbaa ...bccbbbbbaa
"""
GUARD = (
    HELMET + "...aaaaaaaaaa . . . . ...ccb....bba",
    HELMET + "...aaaaaaaaaaa ...bbba ...bba . . ......ccb",
    HELMET + "...aaaabbaaaa ...b...cb...a ...b........a . . ...ccb....bba .......zy .......yx",
)
OUTFITS = {
    "hero": Outfit(WOOD[1:], BLUE[1:], RED[1:], SKIN, HERO),
    "elder": Outfit([STONE[3], STONE[4], PLASTER[3]], PURPLE[1:], STRAW[1:], SKIN, ELDER),
    "villager": Outfit(WOOD, TEAL[1:], BLOSSOM[1:], TAN, VILLAGER),
    "farmer": Outfit(RED[1:], LEAF, STRAW[2:], SKIN, FARMER),
    "guard": Outfit(STONE[2:], RED, STRAW[2:], TAN, GUARD),
}


def figure(outfit: Outfit, facing: int, frame: int) -> Picture:
    """Frames 0 and 2 stand; 1 and 3 step, and dip by a pixel."""
    colours = inks(
        abc=outfit.hair,
        rst=outfit.skin,
        klm=outfit.coat,
        xyz=outfit.trim,
        uv=WOOD[1:],
        gw=[PLASTER[1], PLASTER[3]],
    )
    swing = (0, 1, 0, -1)[frame]
    dip = abs(swing)
    picture = Picture(16, 24)
    if facing == RIGHT:
        picture.sketch(STRIDES[frame], colours, 5, 18)
    else:
        picture.sketch("kk kk vv uu", colours, 5, 17 - (swing > 0))
        picture.sketch("kk kk vv uu", colours, 9, 17 - (swing < 0))
    picture.sketch(TORSOS[facing], colours, 4, 13 + dip)
    if facing == RIGHT:
        picture.sketch("mm mm tt", colours, 7 - 2 * swing, 14 + dip)
    else:
        picture.sketch(".l ml tt", colours, 3, 14 + dip + min(swing, 0))
        picture.sketch("k. kk ss", colours, 11, 14 + dip - max(swing, 0))
    picture.sketch(HEADS[facing], colours, 0, 4 + dip)
    picture.sketch(outfit.extras[facing], colours, 0, 1 + dip)
    return picture.outline().shadow(8, 21.5, 6, 2.5)


def sheets() -> dict[str, Picture]:
    return {
        name: four_ways(*([figure(outfit, way, n) for n in range(4)] for way in (UP, RIGHT, DOWN)))
        for name, outfit in OUTFITS.items()
    }
