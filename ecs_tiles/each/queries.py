"""The grid's queries for compiled code. Each leaves its slots in `state.found`, and counts them."""

from typing import Any

from ecs_tiles.each.state import Current
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pointers import routine
from ecs_tiles.jit.types import Slots
from ecs_tiles.physics import kd_tree, regions
from ecs_tiles.physics.kd_tree import Nearest
from ecs_tiles.physics.nearby import CELLS_PER_PACKED
from ecs_tiles.physics.regions import Region
from ecs_tiles.tilemap.sight import is_clear

ASKED_WITHOUT_TREE = 4
"""After this many calls of `nearest` for one selection, more are likely, and a tree pays."""
WASTE_PER_MEMBER = 16
"""Building a tree costs about as much as measuring to each of its members this many times."""


@routine
def members_of(state: Current, selection: int) -> int:
    """Add new slots to a selection's list, and give its length. Despawned ones stay in it."""
    its, end = state.selections[selection], state.counts[0].end
    wanted, members, count = state.wanted[selection], state.members[selection], its.count
    for slot in range(its.listed, end):
        members[count] = slot
        count += wanted[slot]
    its.count, its.listed = count, end
    return int(count)


@routine
def find(state: Current, selection: int, region: Region) -> int:
    """In no order, with their distances in `state.squares`."""
    ground, units, found, squares = state.ground, state.standing, state.found, state.squares
    size, wanted, count = state.selections[selection].size, state.wanted[selection], -1
    if regions.cell_count(ground, region) <= size * CELLS_PER_PACKED:
        count = regions.find_by_cells(ground, units, region, wanted, size, found, squares)
    if count < 0:
        members = state.members[selection][: members_of(state, selection)]
        count = regions.find_among(ground, units, region, members, found, squares)
    return count


@routine
def within(state: Current, selection: int, region: Region) -> int:
    return _sort(state.found, find(state, selection, region))


@routine
def overlapping(state: Current, selection: int, box: Region) -> int:
    count = find(state, selection, regions.widened(box, state.counts[0].reach))
    count = regions.keep_overlapping(state.ground, state.boxes, box, state.found[:count])
    return _sort(state.found, count)


@routine
def in_cell(state: Current, cell: int) -> int:
    count, slot = 0, i64(state.ground.first[cell])
    while slot:
        state.found[count] = slot
        count, slot = count + 1, i64(state.standing.link[slot].after)
    return _sort(state.found, count)


@routine
def nearest(state: Current, selection: int, x: float, y: float, limit: float, but: int) -> int:
    """A slot other than `but`, or 0."""
    its, best = state.selections[selection], Nearest(i64(0), limit * limit)
    its.asked += 1
    if its.asked <= ASKED_WITHOUT_TREE:
        return _pick(state, find(state, selection, regions.circle(x, y, limit)), but, best).slot
    if its.asked == ASKED_WITHOUT_TREE + 1 or its.waste > WASTE_PER_MEMBER * its.in_tree:
        _build_tree(state, selection)
    ids = state.ids
    own, ids[but] = ids[but], 0
    best, passed = kd_tree.search(
        state.points[its.tree], state.nodes[its.tree], state.stack, ids, x, y, best
    )
    ids[but] = own
    its.waste += max(passed - 1, 0)
    if its.listed < state.counts[0].end or its.in_tree < its.count:
        newer = state.members[selection][its.in_tree : members_of(state, selection)]
        region, its.waste = regions.circle(x, y, limit), its.waste + len(newer)
        count = regions.find_among(
            state.ground, state.standing, region, newer, state.found, state.squares
        )
        best = _pick(state, count, but, best)
    return best.slot


@routine
def _build_tree(state: Current, selection: int) -> None:
    its, ground, units = state.selections[selection], state.ground, state.standing
    points, count = state.points[its.tree], 0
    its.in_tree, its.waste = members_of(state, selection), 0
    for slot in state.members[selection][: its.in_tree]:
        point = points[count]
        point.x, point.y = regions.feet_of(ground, units.last_move[slot])
        point.slot = slot
        count += units.link[slot].registered
    kd_tree.build(points[:count], state.nodes[its.tree])


@routine
def sees(state: Current, col: int, row: int, end_col: int, end_row: int) -> bool:
    height, width = state.solid.shape
    if min(col, row, end_col, end_row) < 0 or max(col, end_col) >= width:
        return False
    return max(row, end_row) < height and is_clear(state.solid, col, row, end_col, end_row)


@inline
def _pick(state: Any, count: int, but: int, best: Nearest) -> Nearest:
    found, squares = state.found, state.squares
    for index in range(count):
        if found[index] != but and kd_tree.beats(found[index], squares[index], best):
            best = Nearest(found[index], squares[index])
    return best


@routine
def _sort(slots: Slots, count: int) -> int:
    """Shell's sort, since numba's own allocates. Gives `count` back."""
    gap = 1
    while gap < count // 9:
        gap = 3 * gap + 1
    while gap:
        for index in range(gap, count):
            slot, at = slots[index], index
            while at >= gap and slots[at - gap] > slot:
                slots[at], at = slots[at - gap], at - gap
            slots[at] = slot
        gap //= 3
    return count
