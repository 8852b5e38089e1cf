"""Vector instructions that paint scattered pixels from a turned picture.

A *spot* is a pixel of a square, as `y * SIDE + x`. A *route* has the indexes of a group of pixels
in a picture, and then those of their places on a canvas. Each instruction has a plain version,
which states what it does and stands in when nothing is compiled.
"""

from functools import partial
from typing import Annotated, Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from ecs_tiles.jit.intrinsics import instruction
from ecs_tiles.jit.pixels import (
    GROUP,
    LANES,
    address_of,
    group_at,
    painted,
    painted_group,
    repeated,
)
from ecs_tiles.jit.types import ArrayOf, Bytes, Pixels

SIDE = 64
"""A row of the square is one 64-bit mask, as is a row of one of the compositor's strips."""
Spots = Annotated[NDArray[np.uint16], ArrayOf(np.uint16)]
ROUTE = 2 * LANES
"""How many indexes make a route."""

_INT64 = ir.IntType(64)
_HALVES = ir.VectorType(ir.IntType(16), LANES)


class Mapping(NamedTuple):
    """For each spot, the point (u, v) of a picture that it shows, and its place on a canvas."""

    u: int
    u_across: int
    u_down: int
    v: int
    v_across: int
    v_down: int
    """The point at spot 0, and what a step right or down adds. They have 16 bits of fraction."""
    source: int
    width: int
    height: int
    """The index of the picture's first pixel, and its size."""
    target: int
    pitch: int
    """The index of spot 0 on the canvas, and the length of the canvas's rows."""


def _route_singly(routes: Pixels, at: int, spots: Spots, first: int, by: Mapping) -> None:
    for lane in range(LANES):
        y, x = divmod(int(spots[first + lane]), SIDE)
        u = (by.u + x * by.u_across + y * by.u_down) >> 16 & 0xFFFF
        v = (by.v + x * by.v_across + y * by.v_down) >> 16 & 0xFFFF
        routes[at + lane] = by.source + v * by.width + u if u < by.width and v < by.height else 0
        routes[at + LANES + lane] = by.target + y * by.pitch + x


def _router(checks: bool) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        by = Mapping(*cgutils.unpack_tuple(code, arguments[4]))
        own = code.load(group_at(context, code, signature, arguments, 2, _HALVES), align=2)
        spots = code.zext(own, GROUP)
        rows = code.udiv(spots, GROUP(SIDE))

        def linear(start: Any, across: Any, down: Any) -> Any:
            """`start + x * across + y * down`, where x is `spot - y * SIDE`."""
            down = code.sub(down, code.mul(across, _INT64(SIDE)))
            total = code.add(repeated(code, start), code.mul(spots, repeated(code, across)))
            return code.add(total, code.mul(rows, repeated(code, down)))

        u, v = (code.lshr(linear(*steps), GROUP(16)) for steps in (by[:3], by[3:6]))
        width, height = repeated(code, by.width), repeated(code, by.height)
        sources = code.add(code.add(repeated(code, by.source), u), code.mul(v, width))
        if checks:
            inside = code.and_(
                code.icmp_unsigned("<", u, width), code.icmp_unsigned("<", v, height)
            )
            sources = code.select(inside, sources, GROUP(0))
        place = group_at(context, code, signature, arguments, 0)
        code.store(sources, place, align=4)
        code.store(linear(by.target, _INT64(1), by.pitch), code.gep(place, [_INT64(1)]), align=4)

    def declare(_: Any, routes: Any, at: Any, spots: Any, first: Any, by: Any) -> Any:
        return numba.void(routes, numba.int64, spots, numba.int64, by), generate

    return instruction(declare, _route_singly)


route_any = _router(checks=True)
"""Write the route of a group of spots. One that lies outside the picture gets the index 0."""

route_group = _router(checks=False)
"""A quicker `route_any`, for spots that are known to lie within the picture."""


def _follow_singly(
    canvas: Pixels, pixels: Pixels, routes: Pixels, at: int, color: int, paints: bool
) -> None:
    sources, targets = routes[at : at + ROUTE].reshape(2, LANES)
    pairs = zip(pixels[sources].tolist(), canvas[targets].tolist(), strict=True)
    canvas[targets] = [painted(own, behind, color) if paints else own for own, behind in pairs]


def _ends(context: Any, code: Any, signature: Any, arguments: Any) -> tuple[list[Any], list[Any]]:
    """The addresses of a route's sources and targets. The arguments are `_follow_singly`'s."""
    route = address_of(context, code, signature, arguments, 2)
    indexes = [code.load(code.gep(route, [_INT64(place)])) for place in range(ROUTE)]

    def addresses(array: int, own: list[Any]) -> list[Any]:
        data = context.make_array(signature.args[array])(context, code, arguments[array]).data
        return [code.gep(data, [code.zext(index, _INT64)]) for index in own]

    return addresses(1, indexes[:LANES]), addresses(0, indexes[LANES:])


def follow_route(tint: bool, blend: bool) -> Any:
    """An instruction that paints a route's pixels. One that is in it twice is painted once."""

    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        def gather(places: list[Any]) -> Any:
            group = GROUP(None)
            for lane, place in enumerate(places):
                group = code.insert_element(group, code.load(place), _INT64(lane))
            return group

        sources, targets = _ends(context, code, signature, arguments)
        result = painted_group(code, gather(sources), gather(targets), arguments[4], tint, blend)
        for lane, target in enumerate(targets):
            code.store(code.extract_element(result, _INT64(lane)), target)

    def declare(_: Any, canvas: Any, pixels: Any, routes: Any, at: Any, color: Any) -> Any:
        return numba.void(canvas, pixels, routes, numba.int64, numba.int64), generate

    return instruction(declare, partial(_follow_singly, paints=tint or blend))


def _copy_alphas_singly(alphas: Bytes, pixels: Pixels, routes: Pixels, at: int, _: int) -> None:
    sources, targets = routes[at : at + ROUTE].reshape(2, LANES)
    alphas[targets] = pixels[sources] >> 24


def _copy_alphas(_: Any, alphas: Any, pixels: Any, routes: Any, at: Any, color: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        sources, targets = _ends(context, code, signature, arguments)
        found = [code.lshr(code.load(source), GROUP.element(24)) for source in sources]
        for alpha, target in zip(found, targets, strict=True):
            code.store(code.trunc(alpha, ir.IntType(8)), target)

    return numba.void(alphas, pixels, routes, numba.int64, numba.int64), generate


copy_alphas = instruction(_copy_alphas, _copy_alphas_singly)
"""Follow a route with only the pixels' own alphas, whatever the colour."""


def _alpha_masks_singly(alphas: Bytes, at: int) -> tuple[np.uint64, np.uint64]:
    row = alphas[at : at + SIDE]
    shown, solid = np.packbits([row > 0, row == 255], bitorder="little").view("<u8")
    return shown, solid


def _alpha_masks(_: Any, alphas: Any, at: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        octets = ir.VectorType(ir.IntType(8), SIDE)
        row = code.load(group_at(context, code, signature, arguments, 0, octets), align=1)
        flags = [code.icmp_unsigned(">=", row, octets(least)) for least in (1, 255)]
        return cgutils.pack_array(code, [code.bitcast(each, _INT64) for each in flags])

    return numba.types.UniTuple(numba.uint64, 2)(alphas, numba.int64), generate


alpha_masks = instruction(_alpha_masks, _alpha_masks_singly)
"""Of `SIDE` alphas, a bit for each that shows at all, and a bit for each that is opaque."""
