"""All that burns: the embers, the beacon, sparks, and the hearts of the HUD."""

import numpy as np
from palette import CAVERN, FIRE, PLASTER, RED, STONE, STRAW, WOOD
from picture import Picture, inks, sheet, symmetric

COLOURS = inks(abcde=FIRE, pqrs=RED[1:], w=PLASTER[3:], kl=CAVERN[2:])


def flame(
    picture: Picture, x: float, base: float, radius: float, height: float, phase: float
) -> None:
    """A swaying drop of fire, hottest low in its middle. `phase` goes from 0 to 1."""
    up = (base - picture.y - 0.5) / height
    turn = 2 * np.pi * phase
    sway = np.sin(up * 6 - turn) * up * radius * 0.35
    girth = radius * np.sin(np.pi * np.clip(up, 0, 1) ** 0.55)
    heat = (girth - abs(picture.x + 0.5 - x - sway)) / radius
    picture.shade((heat > 0.02) & (up > 0) & (up < 1), FIRE[1:], heat * 4.6 - up * 1.2 + 0.3)


def glow(picture: Picture, x: float, y: float, radius: float) -> Picture:
    """The picture on rings of warm light."""
    halo = Picture(picture.width, picture.height)
    for share, alpha in ((1, 28), (0.78, 56), (0.55, 88)):
        halo.fill(halo.oval(x, y, radius * share, radius * share), (*FIRE[2][:3], alpha))
    return halo.paste(picture)


def ember(frame: int) -> Picture:
    picture = Picture(16, 24)
    base = 18 - (0, 0, 1, 2, 2, 1)[frame]
    flame(picture, 8, base - 1, 5, 14, frame / 6)
    gem = "..aaaa.. .aeedda. aeeddcca aeddccba .adccba. ..acba.. ...aa..."
    picture.sketch(gem, COLOURS, 4, base - 7).outline(RED[0])
    glint = (".", ". .e", ".d ded .d", ". .d", ".", ".")
    picture.sketch(glint[frame], COLOURS, 12, 3).sketch(glint[frame - 3], COLOURS, 1, 6)
    return glow(picture, 8, base - 5, 8).shadow(8, 22, 4, 1.6)


def spark(frame: int) -> Picture:
    picture = Picture(24, 24)
    for ray in range(8):
        reach = (2.5 + frame * 1.6) * (1, 0.8)[ray % 2]
        x, y = 12 + reach * np.cos(ray * np.pi / 4), 12 + reach * np.sin(ray * np.pi / 4)
        size = 2.2 - frame * 0.3
        picture.fill(picture.oval(x, y, size, size), FIRE[4 - frame // 2])
    return picture.outline(FIRE[1]) if frame < 5 else picture


def beacon(frame: int) -> Picture:
    """A brazier on a stone pillar: cold in frame 0, burning after."""
    picture = Picture(32, 64)
    x, y = picture.x, picture.y
    picture.bevel(picture.box(5, 55, 22, 6), STONE)
    picture.bevel(picture.box(5, 53, 22, 4), STONE, 3)
    joints = (y % 4 == 0) | ((x + y // 4 * 3) % 6 == 0)
    picture.shade(picture.box(10, 36, 12, 19), STONE, 4.4 - (x - 10) / 4.5 - joints)
    picture.bevel(picture.box(8, 35, 16, 3), STONE, 3)
    picture.bevel(picture.box(13, 39, 6, 11) & (y < 48 + abs(x - 15.5)), RED)
    picture.sketch(".c cd dd", COLOURS, 15, 42)
    picture.shade(
        picture.oval(16, 27, 12, 8) & (y >= 27), STRAW, 4.2 - abs(x - 12) / 5 - (y - 27) / 4
    )
    picture.fill(picture.oval(16, 27, 12, 3.5), STRAW[3])
    picture.fill(picture.oval(16, 27, 10, 2.4), FIRE[0] if frame else CAVERN[1])
    for left, top, width in ((9, 25, 8), (15, 26, 8), (13, 23, 7)):
        picture.bevel(picture.box(left, top, width, 3), WOOD, 1)
    picture.outline().shadow(16.5, 60.5, 15, 3.5)
    if not frame:
        return picture
    blaze = Picture(32, 64)
    flame(blaze, 10, 29, 4, 14, frame / 6 + 0.3)
    flame(blaze, 22, 29, 4, 16, frame / 6 + 0.6)
    flame(blaze, 16, 30, 7.5, 26, frame / 6)
    blaze.outline(FIRE[0])
    blaze.sketch("d", COLOURS, 7, 14 - frame * 2).sketch("c", COLOURS, 24, 12 - (frame + 3) % 6 * 2)
    return glow(picture.paste(blaze), 16, 20, 16)


def heart(full: bool) -> Picture:
    shape = symmetric(".qqq.. qqqqq. qqqqqq qqqqqq qqqqqq .qqqqq ..qqqq ...qqq ....qq .....q")
    picture = Picture(16, 16).sketch(shape, COLOURS, 2, 3)
    picture.bevel(picture.drawn, RED if full else CAVERN)
    return picture.sketch("ww w" if full else "ll l", COLOURS, 4, 5).outline()


def sheets() -> dict[str, Picture]:
    return {
        "ember": sheet([[ember(n) for n in range(6)]]),
        "spark": sheet([[spark(n) for n in range(6)]]),
        "beacon": sheet([[beacon(n) for n in range(7)]]),
        "heart": sheet([[heart(True), heart(False)]]),
    }
