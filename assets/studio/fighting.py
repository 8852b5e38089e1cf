"""The hero's sword, the golem, and the wave that its stomp sends out."""

import numpy as np
from palette import FIRE, GRASS, PLASTER, SAND, STONE, STRAW, WATER, WOOD
from picture import Picture, four_ways, inks, scatter, sheet, symmetric

GOLEM_POSES = (
    # How far its trunk dips, its fists rise and its stride goes: the walk, and then the stomp.
    *((n % 2, 0, (0, 2, 0, -2)[n]) for n in range(4)),
    (-1, 11, 0),
    (-3, 24, 0),
    (4, -4, 0),
)


def slash(ahead: float, frame: int) -> Picture:
    """A sword swung clockwise past the angle `ahead`, with a streak behind it."""
    picture = Picture(48, 48)
    x, y = picture.x - 23.5, picture.y - 23.5
    angle = ahead + (-1.2, -0.1, 0.9, 1.25)[frame]
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    picture.fill((abs(along - 7) < 2) & (abs(across) < 1), WOOD[2])
    blade = (along > 9) & (abs(across) < np.minimum(1.5, (22 - along) / 2))
    picture.shade(blade, [STONE[3], PLASTER[3]], across > -0.3)
    picture.fill((abs(along - 9) < 0.9) & (abs(across) < 3), STRAW[3])

    streak = Picture(48, 48)
    behind = -np.arctan2(across, along) / (0.01, 1.2, 1.8, 0.9)[frame]
    band = (behind > 0) & (behind < 1) & (np.hypot(x, y) < 22)
    streak.fill(band & (np.hypot(x, y) > 11 + behind * 11), (*WATER[4][:3], 150))
    streak.fill(band & (np.hypot(x, y) > 18 + behind * 4), WATER[5])
    return streak.paste(picture.outline())


def golem(dip: int, rise: int, stride: int) -> Picture:
    picture = Picture(48, 56)

    def rock(x: float, y: float, half_width: float, half_height: float) -> None:
        picture.fill(picture.oval(x, y, half_width + 1, half_height + 1), STONE[0])
        picture.ball(x, y, half_width, half_height, STONE)

    for side in (-1, 1):
        rock(24 + 7 * side, 47 - max(stride * side, 0), 5, 5)
    rock(24, 33 + dip, 12, 12)
    rock(24, 20 + dip, 7, 6)
    moss = scatter(picture.x // 2, picture.y - dip) * 3 + picture.y - dip < 18
    picture.shade(picture.oval(24, 20 + dip, 7, 6) & moss, GRASS, 5 - (picture.x - 15) / 5)
    for side in (-1, 1):
        swing = stride * side / 2 - rise
        rock(24 + 13 * side, 26 + dip, 5, 4.5)
        rock(24 + 17 * side, 33 + swing * 0.7, 3.5, 5)
        rock(24 + (17 - max(rise, 0) / 5) * side, 41 + swing * 1.3, 5, 5)
    colours = inks(abcde=FIRE)
    picture.sketch(symmetric("###.. .dd#. .cc#. ..... ..### "), colours, 19, 19 + dip)
    ember = symmetric("b...... .b...## ..b.#cd ...#cde ...#bde ..b.#bc .b...##")
    picture.sketch(ember, colours, 17, 30 + dip)
    return picture.outline().shadow(24, 50, 20, 5)


def shockwave(frame: int) -> Picture:
    picture = Picture(88, 88)
    away, radius = np.hypot(picture.x - 43.5, picture.y - 43.5), (24, 33, 39, 42, 43)[frame]
    dust = away + scatter(picture.x // 2, picture.y // 2, frame) * 3
    for width, colour, alpha in ((10, SAND[0], 110), (4, SAND[3], 230)):
        ring = (dust < radius) & (dust > radius - width)
        picture.fill(ring, (*colour[:3], alpha * (5 - frame) // 5))
    return picture


def sheets() -> dict[str, Picture]:
    return {
        "slash": four_ways(*([slash(way * np.pi / 2, n) for n in range(4)] for way in (-1, 0, 1))),
        "golem": sheet([[golem(*pose) for pose in GOLEM_POSES]]),
        "shockwave": sheet([[shockwave(n) for n in range(5)]]),
    }
