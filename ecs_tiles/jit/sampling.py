"""Vector instructions that read a group of pixels along a slanting line through a picture.

Each has a plain version, which states what it does and stands in when nothing is compiled.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir

from ecs_tiles.jit.intrinsics import call_llvm, instruction
from ecs_tiles.jit.pixels import GROUP, LANES, address_of, group_at, repeated
from ecs_tiles.jit.types import Pixels

HALVES = ir.VectorType(ir.IntType(16), LANES)
"""A vector of 16-bit numbers, one for each pixel of a group."""


def _locate_singly(
    out: Pixels, at: int, u: int, v: int, u_step: int, v_step: int, width: int, height: int
) -> None:
    for lane in range(LANES):
        x, y = (u + lane * u_step) >> 16 & 0xFFFF, (v + lane * v_step) >> 16 & 0xFFFF
        out[at + lane] = min(y, height - 1) * width + min(x, width - 1)


def _locate(
    _: Any, out: Any, at: Any, u: Any, v: Any, u_step: Any, v_step: Any, width: Any, height: Any
) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        def texels(start: Any, step: Any, size: Any) -> Any:
            steps = code.mul(repeated(code, step), GROUP(list(range(LANES))))
            whole = _top_halves(code, code.add(repeated(code, start), steps))
            last = code.sub(repeated(code, size, HALVES), HALVES(1))
            return code.zext(code.select(code.icmp_unsigned("<", whole, last), whole, last), GROUP)

        x, y = texels(*arguments[2::2]), texels(*arguments[3::2])
        pitch = code.zext(repeated(code, arguments[6], HALVES), GROUP)
        place = group_at(context, code, signature, arguments, 0)
        code.store(code.add(code.mul(y, pitch), x), place, align=4)

    return numba.void(out, *[numba.int64] * 7), generate


locate_group = instruction(_locate, _locate_singly)
"""Write the indexes of the pixels from (u, v) on, which has 16 bits of fraction, as do its steps.

A point outside the picture gets the index of some pixel within it.
"""


def _gather_singly(out: Pixels, at: int, pixels: Pixels, first: int) -> None:
    out[at : at + LANES] = pixels[first:][out[at : at + LANES]]


def _gather(_: Any, out: Any, at: Any, pixels: Any, first: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        group, picture = (address_of(context, code, signature, arguments, at) for at in (0, 2))
        int64 = ir.IntType(64)
        places = [code.gep(group, [int64(lane)]) for lane in range(LANES)]
        indexes = [code.zext(code.load(place), int64) for place in places]
        found = [code.load(code.gep(picture, [index])) for index in indexes]
        for pixel, place in zip(found, places, strict=True):
            code.store(pixel, place)

    return numba.void(out, numba.int64, pixels, numba.int64), generate


gather_group = instruction(_gather, _gather_singly)
"""Replace a group of indexes by their pixels, in the picture that starts at `first`."""


def _alpha_bits_singly(pixels: Pixels, at: int) -> np.uint64:
    alphas = pixels[at : at + LANES] >> 24
    return np.uint64(sum(1 << int(bit) for bit in np.flatnonzero([alphas > 0, alphas == 255])))


def _alpha_bits(_: Any, pixels: Any, at: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        place = group_at(context, code, signature, arguments, 0)
        tops = _top_halves(code, code.load(place, align=4))
        shown, solid = (code.icmp_unsigned(">=", tops, HALVES(least)) for least in (0x100, 0xFF00))
        weights = [HALVES([1 << first + lane for lane in range(LANES)]) for first in (0, LANES)]
        bits = code.or_(*map(code.select, (shown, solid), weights, [HALVES(0)] * 2))
        total = call_llvm(code, "llvm.vector.reduce.add.v8i16", HALVES.element, [bits])
        return code.zext(total, ir.IntType(64))

    return numba.uint64(pixels, numba.int64), generate


alpha_bits = instruction(_alpha_bits, _alpha_bits_singly)
"""A bit for each pixel of a group that shows at all, and above those one for each opaque pixel."""


def _top_halves(code: Any, numbers: Any) -> Any:
    return code.trunc(code.lshr(numbers, GROUP(16)), HALVES)
