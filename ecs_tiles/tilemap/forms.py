"""Forms: what the walls in one cell look like. Each distinct form is kept once, under a number.

A *code* is 0 for open ground, or else 1 + the index of a kind of obstacle. The forms up to `KINDS`
are plain: their number is a code, and they fill the cell.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.jit.types import ArrayOf, Floats2D, Int32s, Records, record
from ecs_tiles.tilemap.convex import convex_pieces
from ecs_tiles.tilemap.coverage import Cells, covered, crossed, encloses
from ecs_tiles.tilemap.shapes import Points

KINDS = 30
"""With the ground, as many as a bit mask in an int32 can tell apart."""
OPEN = 0
FILLED = 1 << 30
"""Added to a cell's form by `set_obstacle`. While that cell is solid, it is so all over."""
SIDES = {"right": 1, "left": -1, "down": 2, "up": -2}
"""The values of `one_way`."""
NEIGHBOURS = (0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)
OFF_THE_MAP = 1 << 20, 0

Marks = list[tuple[Cells, int]]
"""Cells, and the form to lay over them."""


class Part(NamedTuple):
    """A convex piece of a shape, as far as it lies in one cell. Cells are counted from that."""

    piece: int
    code: int
    col: int
    row: int
    """The cell from whose centre the piece's corners are measured."""
    owner_col: int
    owner_row: int
    """The cell that has to be solid for it to block: its own, or the one that it overhangs."""


class Form(NamedTuple):
    code: int = OPEN
    """What `solid` and `obstacle` say of the cell."""
    fill: int = OPEN
    """The code of what fills the whole cell, under any parts."""
    one_way: int = 0
    parts: tuple[Part, ...] = ()


FORM = record(*((name, np.int64) for name in ("code", "fill", "one_way", "first", "stop")))
PART = record(*((name, np.int64) for name in ("first", "stop", *Part._fields[1:])))


class Shapes(NamedTuple):
    """The forms of a map, as kernels see them."""

    form_at: Int32s
    """By cell."""
    forms: Annotated[Records, ArrayOf(FORM)]
    """Each has the `parts` from `first` up to `stop`."""
    parts: Annotated[Records, ArrayOf(PART)]
    """Each has the `corners` from `first` up to `stop`."""
    corners: Floats2D
    """In pixels."""


class Forms:
    def __init__(self, tile_size: tuple[int, int]) -> None:
        self.all = [Form(code, code) for code in range(KINDS + 1)]
        self.pieces: list[Points] = []
        self._numbers = {form: number for number, form in enumerate(self.all)}
        self._tile_size = tile_size

    def number(self, form: Form) -> int:
        if form not in self._numbers:
            self._numbers[form] = len(self.all)
            self.all.append(form)
        return self._numbers[form]

    def codes(self, numbers: NDArray[Any]) -> NDArray[np.uint8]:
        if len(self.all) <= KINDS + 1:
            return numbers.astype(np.uint8, copy=False)
        codes = numbers.astype(np.uint8)
        shaped = numbers > KINDS
        used, which = np.unique(numbers[shaped] & ~FILLED, return_inverse=True)
        codes[shaped] = np.array([self.all[number].code for number in used.tolist()])[which]
        return codes

    def over(self, under: NDArray[Any], top: Any) -> Any:
        """The forms that come of laying `top`, one form or an array, over an array of forms."""
        result, tops = np.where(top, top, under), np.broadcast_to(top, under.shape)
        if (mixed := ((under > KINDS) | (tops > KINDS)) & (under != OPEN) & (tops != OPEN)).any():
            pairs, which = np.unique(np.int64(1 << 32) * under[mixed] + tops[mixed], False, True)
            laid = [self._laid(*divmod(pair, 1 << 32)) for pair in pairs.tolist()]
            result[mixed] = np.array(laid)[which]
        return result

    def _laid(self, lower: int, upper: int) -> int:
        under, top = self.all[lower], self.all[upper]
        parts = top.parts if top.fill else under.parts + top.parts
        settings = (mine or theirs for mine, theirs in zip(top[:3], under[:3], strict=True))
        return self.number(Form._make([*settings, parts]))

    def marks(self, corners: Points, closed: bool, code: int, start: Cells, stop: Cells) -> Marks:
        """What a shape makes of the cells from `start` up to `stop`. Corners are in tiles."""
        cells = covered(corners, closed, start, stop)
        # Snapping takes out the noise of turning and scaling, which would leave slivers.
        corners = (corners * self._tile_size * 256).round() / 256 / self._tile_size
        if not len(edge := crossed(corners, closed, start, stop)):
            return [(cells, code)]
        keys = np.array([1, 1 << 32])
        own, edge_keys = (cells * keys).sum(axis=1), (edge * keys).sum(axis=1)
        beside = edge_keys[:, None] + (np.array(NEIGHBOURS) * keys).sum(axis=1)
        is_covered = np.append(own, 1 << 62)[np.searchsorted(own, beside)] == beside
        parts, marks = self._parts(corners, closed, edge), []
        for index, ((col, row), near) in enumerate(zip(edge.tolist(), is_covered, strict=True)):
            owner = NEIGHBOURS[near.argmax()] if near.any() else OFF_THE_MAP
            shown = (Part(piece, code, -col, -row, *owner) for piece in parts[col, row])
            form = Form(code if near[0] else OPEN, parts=tuple(shown))
            marks.append((edge[index : index + 1], self.number(form)))
        rest = np.delete(cells, np.searchsorted(own, edge_keys[is_covered[:, 0]]), axis=0)
        inside = encloses(corners, rest) & closed
        grazed = [] if inside.all() else [(rest[~inside], self.number(Form(code)))]
        return [(rest[inside], code), *grazed, *marks]

    def _parts(self, corners: Points, closed: bool, edge: Cells) -> dict[Any, list[int]]:
        """Keep a shape's pieces, and list by cell those whose bounds reach it."""
        cols_by_row, found = defaultdict(list), defaultdict(list)
        for col, row in edge.tolist():
            cols_by_row[row].append(col)
        rows = list(cols_by_row)
        for piece in convex_pieces(corners, closed):
            (left, top), (right, bottom) = piece.min(axis=0).tolist(), piece.max(axis=0).tolist()
            for row in rows[bisect_right(rows, top - 1) : bisect_right(rows, bottom)]:
                cols = cols_by_row[row]
                for col in cols[bisect_left(cols, left // 1) : bisect_right(cols, right)]:
                    found[col, row].append(len(self.pieces))
            self.pieces.append(((piece - 0.5) * self._tile_size * 512).round() / 512)
        return found

    def tables(self, form_at: NDArray[np.int32]) -> Shapes:
        corner_ends = np.cumsum([0, *map(len, self.pieces)]).tolist()
        forms, parts = [], list[tuple[int, ...]]()
        for form in self.all:
            forms.append((*form[:3], len(parts), len(parts) + len(form.parts)))
            parts += [(*corner_ends[p.piece : p.piece + 2], *p[1:]) for p in form.parts]
        corners = np.ascontiguousarray(np.concatenate([np.zeros((0, 2)), *self.pieces]))
        return Shapes(form_at.reshape(-1), np.array(forms, FORM), np.array(parts, PART), corners)
