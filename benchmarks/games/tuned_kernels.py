"""What an expert writes in numba for the two games, knowing that every body is the same disc.

A crowd is an array with a row for each unit. It is sorted by bucket in every tick, so that
neighbours lie together in memory, and is parted in four passes, as ours is.
"""

import math

import numba
import numpy as np

from benchmarks.games.rules import RADIUS, TILE

X, Y, WAY_X, WAY_Y, SHARE, PUSH_X, PUSH_Y, LIFE, FLASH, SIDE, ID, TARGET = range(FIELDS := 12)
"""A crowd's columns. A squeezed unit loses a `SHARE` of its speed."""
DT, BUCKET, WIDTH = (np.float32(number) for number in (1 / 60, 2.25 * RADIUS, 2 * RADIUS))
PASSES, STRETCHES = 4, 8

kernel = numba.njit(fastmath=True, error_model="numpy", cache=True)


@kernel
def head_for(unit, x, y):
    dx, dy = np.float32(x) - unit[X], np.float32(y) - unit[Y]
    scale = np.float32(1) / math.sqrt(dx * dx + dy * dy + np.float32(1e-6))
    unit[WAY_X], unit[WAY_Y] = dx * scale, dy * scale


@kernel
def chase(crowd, x, y):
    for index in range(len(crowd)):
        head_for(crowd[index], x, y)


@kernel
def plan(solid, col, row, ways):
    """A breadth-first search gives each cell the point to walk to."""
    height, width = solid.shape
    ways[:], queue, done = 0, [(col, row)], 0
    ways[row, col] = (col + 0.5) * TILE, (row + 0.5) * TILE
    while done < len(queue):
        (col, row), done = queue[done], done + 1
        for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1):
            x, y = col + dx, row + dy
            is_new = 0 <= x < width and 0 <= y < height and not ways[y, x, 0]
            if is_new and not (solid[y, x] or solid[row, x] or solid[y, col]):
                ways[y, x] = (col + 0.5) * TILE, (row + 0.5) * TILE
                queue.append((x, y))


@kernel
def march(crowd, ways):
    for index in range(len(crowd)):
        side, x, y = int(crowd[index, SIDE]), int(crowd[index, X]), int(crowd[index, Y])
        way = ways[side, y // TILE, x // TILE]
        head_for(crowd[index], way[0], way[1])


@kernel
def jostle(before, speed, solid, near_wall, firm):
    """Walk, and part. `firm` is the hero's place and radius. Gives the crowd and its buckets."""
    count, step = len(before), np.float32(speed) * DT
    right, bottom = solid.shape[1] * TILE - RADIUS, solid.shape[0] * TILE - RADIUS
    stride = int(right / BUCKET) + 3
    starts = np.zeros(stride * (int(bottom / BUCKET) + 4), np.int32)
    walked, buckets = np.empty((count, 2), np.float32), np.empty(count, np.uint32)
    for i in range(count):
        free = step * (1 - before[i, SHARE])
        x = before[i, X] + before[i, WAY_X] * free + before[i, PUSH_X] * DT
        y = before[i, Y] + before[i, WAY_Y] * free + before[i, PUSH_Y] * DT
        x, y = min(max(x, RADIUS), right), min(max(y, RADIUS), bottom)
        walked[i, 0], walked[i, 1] = x, y
        buckets[i] = (int(y / BUCKET) + 1) * stride + int(x / BUCKET) + 1
        starts[buckets[i]] += 1
    for i in range(1, len(starts)):
        starts[i] += starts[i - 1]
    crowd, at, own = np.empty_like(before), np.empty_like(walked), np.empty_like(buckets)
    for i in range(count - 1, -1, -1):
        starts[buckets[i]] -= 1
        place = np.uint32(starts[buckets[i]])
        at[place, 0], at[place, 1], own[place] = walked[i, 0], walked[i, 1], buckets[i]
        for field in range(FIELDS):
            crowd[place, field] = before[i, field]

    pairs, walled, paired, by_walls = np.empty((12 * count, 2), np.uint32), buckets, 0, 0
    for i in range(count):
        x, y, below = at[i, 0], at[i, 1], own[i] + stride
        beside = np.int32(i + 1), starts[own[i] + 2]
        for start, stop in beside, (starts[below - 1], starts[below + 2]):
            for j in range(np.uint64(start), np.uint64(min(stop, start + len(pairs) - paired))):
                pairs[np.uint64(paired), 0], pairs[np.uint64(paired), 1] = i, j
                paired += (at[j, 0] - x) ** 2 + (at[j, 1] - y) ** 2 < BUCKET * BUCKET
        walled[by_walls] = i
        by_hero = abs(x - firm[0]) + abs(y - firm[1]) < 3 * firm[2]
        by_walls += near_wall[int(y) // TILE, int(x) // TILE] | by_hero

    overlap, length = np.zeros(count, np.float32), paired // STRETCHES + 1
    for number in range(PASSES):
        for first in range(length):
            for index in range(length - 1 - first if number & 1 else first, paired, length):
                a, b = pairs[np.uint64(index), 0], pairs[np.uint64(index), 1]
                dx, dy = at[b, 0] - at[a, 0] + np.float32(1e-3), at[b, 1] - at[a, 1]
                distance = math.sqrt(dx * dx + dy * dy + np.float32(1e-9))
                depth = max(WIDTH - distance, np.float32(0))
                share = np.float32(0.5) * depth / distance
                at[a, 0], at[a, 1] = at[a, 0] - dx * share, at[a, 1] - dy * share
                at[b, 0], at[b, 1] = at[b, 0] + dx * share, at[b, 1] + dy * share
                if number == PASSES - 1:
                    overlap[a], overlap[b] = max(overlap[a], depth), max(overlap[b], depth)
        for i in walled[:by_walls]:
            x, y = keep_away(at[i, 0], at[i, 1], firm[0], firm[1], firm[2] + RADIUS)
            x, y = min(max(x, RADIUS), right), min(max(y, RADIUS), bottom)
            at[i, 0], at[i, 1] = leave_walls(solid, x, y)

    for i in range(count):
        x, y = min(max(at[i, 0], RADIUS), right), min(max(at[i, 1], RADIUS), bottom)
        made = (x - crowd[i, X]) * crowd[i, WAY_X] + (y - crowd[i, Y]) * crowd[i, WAY_Y]
        squeezed = overlap[i] / (0.05 * RADIUS)
        share = max(min(1 - made / step, squeezed, 1), crowd[i, SHARE])
        crowd[i, SHARE] = max(share - 0.05 * min(max(2 - squeezed, 0), 1), 0)
        crowd[i, X], crowd[i, Y] = x, y
        crowd[i, PUSH_X], crowd[i, PUSH_Y] = crowd[i, PUSH_X] * 0.83, crowd[i, PUSH_Y] * 0.83
    return crowd, starts, stride


@kernel
def keep_away(x, y, from_x, from_y, reach):
    distance = math.sqrt((x - from_x) ** 2 + (y - from_y) ** 2)
    scale = reach / distance if 0 < distance < reach else 1.0
    return from_x + (x - from_x) * scale, from_y + (y - from_y) * scale


@kernel
def leave_walls(solid, x, y):
    for row in range(int(y - RADIUS) // TILE, int(y + RADIUS - 0.01) // TILE + 1):
        for col in range(int(x - RADIUS) // TILE, int(x + RADIUS - 0.01) // TILE + 1):
            if solid[row, col]:
                dx, dy, reach = x - (col + 0.5) * TILE, y - (row + 0.5) * TILE, TILE / 2 + RADIUS
                if reach > abs(dx) > abs(dy):
                    x += math.copysign(reach, dx) - dx
                elif reach > abs(dy) >= abs(dx):
                    y += math.copysign(reach, dy) - dy
    return x, y


@kernel
def pierce(crowd, starts, stride, bolts, touching, reach, push, hits):
    """A bolt hits each foe as it begins to touch it. Lists their places, and counts them."""
    count, now = 0, np.empty(touching.shape[1], np.float32)
    for bolt in range(len(bolts)):
        x, y, found = bolts[bolt, X], bolts[bolt, Y], 0
        now[:] = -1
        middle = (int(y / BUCKET) + 1) * stride + int(x / BUCKET) + 1
        for bucket in range(middle - stride, middle + stride + 1, stride):
            for i in range(starts[bucket - 1], starts[bucket + 2]):
                is_near = (crowd[i, X] - x) ** 2 + (crowd[i, Y] - y) ** 2 < reach * reach
                if is_near and found < len(now):
                    now[found], found = crowd[i, ID], found + 1
                    if crowd[i, ID] not in touching[bolt]:
                        crowd[i, LIFE], crowd[i, FLASH] = crowd[i, LIFE] - 1, 1
                        crowd[i, PUSH_X] += bolts[bolt, WAY_X] * push
                        crowd[i, PUSH_Y] += bolts[bolt, WAY_Y] * push
                        hits[count], count = i, count + 1
        for index in range(len(now)):
            touching[bolt, index] = now[index]
    return count


@kernel
def fight(crowd, width, height, reach, damage):
    """Each side is sorted into cells a quarter of the reach wide, which are searched in rings."""
    size = reach / 4
    cols, rows = int(width / size) + 10, int(height / size) + 10
    starts, cells = np.zeros(2 * cols * rows + 1, np.int32), np.empty(len(crowd), np.int64)
    for i in range(len(crowd)):
        row = int(crowd[i, SIDE]) * rows + int(crowd[i, Y] / size) + 4
        cells[i] = row * cols + int(crowd[i, X] / size) + 4
        starts[cells[i]] += 1
    starts = np.cumsum(starts)
    order, at = np.empty_like(cells), np.empty((len(crowd), 2), np.float32)
    for i in range(len(crowd)):
        starts[cells[i]] -= 1
        place = starts[cells[i]]
        order[place], at[place, 0], at[place, 1] = i, crowd[i, X], crowd[i, Y]
    blows = 0
    for i in range(len(crowd)):
        x, y, best, least = crowd[i, X], crowd[i, Y], -1, np.float32(reach * reach)
        middle = (cells[i] + cols * rows) % (2 * cols * rows)
        for down in (0, -1, 1, -2, 2, -3, 3, -4, 4):
            if (max(abs(down) - 1, 0) * size) ** 2 > least:
                break
            across, cell = min(int(math.sqrt(least) / size) + 1, 4), middle + down * cols
            for j in range(np.uint64(starts[cell - across]), np.uint64(starts[cell + across + 1])):
                distance = (at[j, 0] - x) ** 2 + (at[j, 1] - y) ** 2
                if distance < least:
                    best, least = np.int64(j), distance
        crowd[i, TARGET] = crowd[order[best], ID] if best >= 0 else -1
        if best >= 0:
            crowd[order[best], LIFE] -= damage
            blows += 1
    return blows


@kernel
def line_up(crowd, left, top, zoom, width, height):
    """Those in view from back to front: the row of each, its facing, and its feet on screen."""
    starts, seen = np.zeros(height + 64, np.int32), np.empty((len(crowd), 4), np.int32)
    count = 0
    for i in range(len(crowd)):
        x, y = int((crowd[i, X] - left) * zoom), int((crowd[i, Y] - top) * zoom)
        dx, dy = crowd[i, WAY_X], crowd[i, WAY_Y]
        facing = (1 if dx > 0 else 3) if abs(dx) > abs(dy) else (2 if dy > 0 else 0)
        seen[count, 0], seen[count, 1], seen[count, 2], seen[count, 3] = i, facing, x, y
        if -RADIUS < x < width + RADIUS and 0 <= y < height + 24:
            starts[y + 1] += 1
            count += 1
    starts, ordered = np.cumsum(starts), np.empty((4, count), np.int32)
    for i in range(count):
        for field in range(4):
            ordered[field, starts[seen[i, 3]]] = seen[i, field]
        starts[seen[i, 3]] += 1
    return ordered
