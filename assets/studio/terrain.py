"""The ground. A whole map is painted from marks on the corners of its cells, then cut into tiles.

Every pattern repeats after a cell or two, so that equal places give equal tiles.
"""

import numpy as np
from nature import foliage
from palette import CAVERN, CRAG, DUST, EARTH, GRASS, INK, LEAF, PAVING, PINE, SAND, STONE, WATER
from picture import CELL, Field, Mask, Picture, grown, scatter, shifted

FRAMES = 4


def spread(corners: Mask, rough: float = 0.06) -> Field:
    """Per pixel, 1 among marked corners and 0 away from them, with a wavering slope between."""
    y, x = np.indices(((corners.shape[0] - 1) * CELL, (corners.shape[1] - 1) * CELL))
    row, col, down, right = y // CELL, x // CELL, (y % CELL + 0.5) / CELL, (x % CELL + 0.5) / CELL
    upper = corners[row, col] * (1 - right) + corners[row, col + 1] * right
    lower = corners[row + 1, col] * (1 - right) + corners[row + 1, col + 1] * right
    level = upper * (1 - down) + lower * down
    waver = np.sin(right * 2 * np.pi + 1) * 0.6 + np.sin(down * 2 * np.pi) * 0.6
    waver += scatter(x % CELL // 2, y % CELL // 2) - 0.5
    return np.asarray(level + waver * rough * 4 * level * (1 - level))


def rounded(corners: Mask) -> Mask:
    """The marks without lone spikes and dents: each goes with the most of its neighbours."""
    near = sum(shifted(corners, x - 1, y - 1).astype(int) for x, y in np.ndindex(3, 3))
    return np.asarray(near >= 5)


def covered(corners: Mask) -> Field:
    """How many of each cell's corners are marked."""
    return corners[1:, 1:].astype(int) + corners[1:, :-1] + corners[:-1, 1:] + corners[:-1, :-1]


def specks(picture: Picture, share: float, seed: int, kinds: Field | int = 0) -> Mask:
    """Scattered pixels, kept off the cells' rims so that what grows from them is not cut."""
    x, y = picture.x % CELL, picture.y % CELL
    inner = (x > 0) & (x < CELL - 2) & (y > 1) & (y < CELL - 1)
    return np.asarray(inner & (scatter(x + CELL * kinds, y, seed) < share))


def stones(picture: Picture, width: int, height: int, period: int = CELL) -> tuple[Field, Field]:
    """Irregular stones: each pixel's stone as a number in [0, 1), and its light: -2 to 1."""
    y, x = np.indices((period, period))
    rows, cols = (part.ravel() for part in np.indices((period // height, period // width)))
    seeds_x = (cols + rows % 2 / 2 + scatter(cols, rows, 1) * 0.55) * width
    seeds_y = (rows + scatter(cols, rows, 2) * 0.7) * height
    across = ((x[..., None] - seeds_x + period / 2) % period - period / 2) / width
    down = ((y[..., None] - seeds_y + period / 2) % period - period / 2) / height
    stone = (across**2 + down**2).argmin(-1)
    joint = (stone != np.roll(stone, -1, 0)) | (stone != np.roll(stone, -1, 1))
    light = np.where(joint, -2, np.roll(joint, 1, 0).astype(int) - np.roll(joint, -1, 1))
    place = (picture.y % period, picture.x % period)
    return scatter(stone, 0, 3)[place], light[place]


def variety(picture: Picture, *marks: Mask) -> Field:
    """Per pixel, which of four looks its cell has. Cells on an edge all have the first."""
    plain = np.logical_and.reduce([covered(corners) % 4 == 0 for corners in marks])
    row, col = picture.y // CELL, picture.x // CELL
    return np.asarray((scatter(col, row, 4) * 4).astype(int) * plain[row, col])


def thicket(land: Picture, inside: Field) -> None:
    """Shrubs too dense to walk through, growing where `inside` is high."""
    shrub = Picture(CELL, CELL)
    foliage(shrub, ((8, 8, 7.4),), [*PINE[:2], *LEAF[1:3]])
    shrub.outline(PINE[0])
    land.fill(inside > 0.7, PINE[0])
    for top in range(-8, land.height, 8):
        for left in range(-(top % CELL), land.width + 1, CELL):
            if inside[min(top + 8, land.height - 1), min(left + 8, land.width - 1)] > 0.6:
                land.paste(shrub, left, top)


def countryside(lush: Mask, woods: Mask, path: Mask, sand: Mask, water: Mask) -> list[Picture]:
    """The frames of an outdoor map; they differ only in the water."""
    land = Picture((lush.shape[1] - 1) * CELL, (lush.shape[0] - 1) * CELL)
    kinds = variety(land, lush, woods, path, sand, water)
    roots = specks(land, 0.011, 5, kinds)
    tufts = shifted(roots, 1, 0) | shifted(roots, 0, -1) | shifted(roots, 2, -1)
    blades = specks(land, 0.014, 6, kinds)
    fringe = (scatter(land.x % CELL, land.y % CELL // 2) - 0.5) * 0.35
    level = 3 - (spread(lush | woods) + fringe > 0.5) - (spread(woods) + fringe > 0.35)
    land.shade(level >= 0, GRASS, level - tufts + (blades | shifted(blades, 0, -1)))
    thicket(land, spread(woods, 0))

    grit = specks(land, 0.009, 17, kinds)
    for marks, ramp in ((sand | water, SAND), (path, EARTH[1:])):
        bare = spread(marks, 0.1) + fringe * 0.4 > 0.44
        land.fill(grown(bare) & (land.pixels[..., 1] > land.pixels[..., 0]), GRASS[2])
        rim = ~shifted(bare, 0, 2) | grown(~bare)
        pebbles = shifted(grit, 0, -1).astype(int) - grit - shifted(grit, 1, 0)
        land.shade(bare, ramp, np.where(rim, 1, 2 + pebbles))

    depth = spread(water)
    wet = depth > 0.42
    open_water = rounded(~grown(~water))
    deep = spread(open_water, 0.2) > 0.5
    kinds = variety(land, water, open_water)
    land.fill((depth > 0.28) & (spread(path) < 0.46), SAND[1])
    frames = []
    for frame in range(FRAMES):
        picture = Picture(land.width, land.height).paste(land)
        tide = (0, 0.05, 0.1, 0.05)[frame]
        level = 3 - (depth > 0.8 + tide / 2) - deep
        ripples = np.zeros_like(wet)
        for age in range(3):
            start = specks(land, 0.002, 10 + (frame - age) % FRAMES, kinds)
            for step in ((0, 1), (-1, 0, 1, 2), (1, 2))[age]:
                ripples |= shifted(start, step, 0)
        picture.shade(wet, WATER, level + ripples)
        picture.fill(wet & (depth < 0.5 + tide), WATER[4])
        picture.fill(wet & grown(depth < 0.42 + tide) & (depth > 0.42 + tide), WATER[5])
        frames.append(picture)
    return frames


def square() -> Picture:
    """Rings of paving round a sun, nine cells by seven."""
    picture = Picture(9 * CELL, 7 * CELL)
    x, y = picture.x + 0.5 - picture.width / 2, (picture.y + 0.5 - picture.height / 2) * 1.3
    away, turn = np.hypot(x, y), np.arctan2(y, x) / (2 * np.pi) + 0.5
    ring = (away / 7.8).astype(int)
    stone = ring * 100 + (turn * (ring * 4 + 2) + ring / 2).astype(int) % (ring * 4 + 2)
    joint = (stone != shifted(stone, -1, 0)) | (stone != shifted(stone, 0, -1))
    level = np.where(joint, 1, 2 + (scatter(stone, 0) > 0.7))
    picture.shade(ring < 9, PAVING, level)
    picture.shade(ring == 8, STONE, level + 1 - (level > 2))
    rays = away < 24 + abs(turn * 12 % 1 - 0.5) * 30
    picture.shade(rays, CRAG, np.where(grown(~rays), 3, 4))
    picture.shade(ring < 3, STONE, level + 1)
    picture.fill(grown(ring > 8) & (ring < 9), STONE[2])
    picture.tint(shifted(ring < 9, 0, 1) & (ring > 8))
    return picture


def cliff(start: int, end: int) -> Picture:
    """Two cells of rock face, whose top runs from `start` to `end` cells below the picture's."""
    picture = Picture(2 * CELL, (3 + max(start, end)) * CELL)
    x = picture.x
    down = picture.y - start * CELL - (end - start) * x // 2
    stone, light = stones(picture, 8, 16, 32)
    top = 3 + scatter(x // 2, 0, 1) * 3
    foot = 41 + stone * 4
    picture.tint((down > 30) & (down < 48))
    face = (down >= 2) & (down < foot)
    picture.shade(face, CRAG, 3.5 + stone * 0.9 + light * 0.9 - down / 26)
    picture.fill(face & ~shifted(face, 0, -1), CRAG[0])
    picture.tint(face & (down < top + 4))
    picture.shade(
        (down >= 0) & (down < top + 1), GRASS, np.where(down > top - 1, 0, 2 + (down > 1))
    )
    return picture


def ledge() -> Picture:
    """One cell of a low rock face."""
    picture = Picture(CELL, CELL)
    stone, light = stones(picture, 8, 8)
    y, top = picture.y, 4 + scatter(picture.x // 2, 0, 1) * 2
    picture.tint(y > 10)
    face = (y > 2) & (y < 12 + stone * 2)
    picture.shade(face, CRAG, 3.4 + stone * 0.9 + light * 0.8 - y / 12)
    picture.fill(face & ~shifted(face, 0, -1), CRAG[0])
    picture.shade((y > 0) & (y < top + 1), GRASS, np.where(y > top - 1, 0, 4 - (y > 2)))
    return picture


def cave_mouth() -> Picture:
    picture = cliff(0, 0)
    wide = Picture(4 * CELL, 3 * CELL).paste(picture).paste(picture, 2 * CELL)
    above = wide.y < 46
    stone, light = stones(wide, 4, 4)
    wide.fill(wide.oval(24, 42, 18, 29) & above, CRAG[0])
    wide.shade(wide.oval(24, 42, 17, 28) & above, CRAG, 3.4 + stone + light * 0.8)
    wide.fill(wide.oval(24, 42, 12, 23) & above, CRAG[0])
    wide.fill(wide.oval(24, 43, 10.5, 22) & above, CAVERN[0])
    wide.shade(wide.box(14, 39, 20, 9), [INK, *EARTH], (wide.y - 39) / 2)
    return wide


def waterfall(frame: int) -> Picture:
    picture = Picture(4 * CELL, 4 * CELL).paste(cliff(0, 0)).paste(cliff(0, 0), 2 * CELL)
    x, y = picture.x, picture.y
    streak = (y - frame * 4 + (scatter(x // 2, 0) * 16).astype(int)) % 16
    picture.fill(picture.box(11, 3, 42, 42), CRAG[0])
    picture.shade(
        picture.box(12, 0, 40, 46),
        WATER,
        2.2 + (streak < 7) + (streak < 2) + y / 44 - (abs(x - 31.5) > 17),
    )
    for n, left in enumerate(range(14, 54, 6)):
        size = 3.5 + (n * 3 + frame) % 4 * 0.6
        picture.ball(left, 46 + n % 2, size + 1, size, [WATER[4], WATER[5], WATER[5]])
    return picture


def cavern(rock: Mask, water: Mask) -> list[Picture]:
    """The frames of a cave. A wall's face fills the lowest of its solid cells."""
    floor = Picture((rock.shape[1] - 1) * CELL, (rock.shape[0] - 1) * CELL)
    row, col = np.indices(rock.shape)
    slabs = (np.sin(col * 0.7 + 2) + np.sin(row * 0.9 + col * 0.3) > 0.2) & ~grown(rock | water)
    grit = specks(floor, 0.01, 8, variety(floor, rock, water, slabs))
    floor.shade(floor.x >= 0, DUST, 1 + shifted(grit, 0, -1) - (grit | shifted(grit, 1, 0)))
    stone, light = stones(floor, 8, 8)
    floor.shade((spread(slabs) > 0.15 + stone * 0.5) & (light > -2), DUST, 2 + (light > 0))

    wall = spread(rock, 0.09) > 0.22
    top = wall & shifted(wall, 0, -CELL) & shifted(wall, 0, -CELL // 2)
    floor.tint(shifted(wall, 2, 4))
    stone, light = stones(floor, 4, 16)
    height = sum(shifted(wall, 0, -step).astype(int) for step in (3, 8, 13))
    floor.shade(wall, CAVERN, 2 + height * 0.7 + stone * 0.8 + light * 0.7)
    stone, light = stones(floor, 8, 8)
    margin = grown(grown(grown(~top)))
    floor.shade(top, CAVERN, np.where(margin, 3 + 2 * grown(~top), 1 + (light > -2)))
    floor.fill(top & ~margin & (spread(~grown(~rock)) > 0.2 + stone * 0.7), CAVERN[1])
    floor.fill(grown(wall) & ~wall, CAVERN[0])
    depth = spread(water)
    wet = depth > 0.25
    floor.shade(grown(grown(wet)), CAVERN, 4 + light.clip(-1, 1))
    frames = []
    for frame in range(FRAMES):
        picture = Picture(floor.width, floor.height).paste(floor)
        glints = specks(floor, 0.005, 20 + frame, variety(floor, water))
        level = (
            2
            - (depth > 0.55 + abs(frame - 2) * 0.04)
            - (depth > 0.97)
            + (glints | shifted(glints, 1, 0))
        )
        picture.shade(wet, WATER, level)
        picture.fill(wet & ~shifted(wet, 0, 3), CAVERN[2])
        frames.append(picture)
    return frames
