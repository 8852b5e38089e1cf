"""Vector instructions that paint eight pixels at once.

Compilers do not turn "these bits of the row" into vector instructions by themselves, and a branch
for each pixel is several times slower. So `painted` states the arithmetic, and stands in when
nothing is compiled, and `painted_group` spells the same out in LLVM's portable vectors. The
rounding is that of pygame's alpha blit and of its `BLEND_RGBA_MULT`.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from ecs_tiles.jit.intrinsics import instruction
from ecs_tiles.jit.types import Pixels

LANES = 8
"""The pixels in a group."""
GROUP = ir.VectorType(ir.IntType(32), LANES)


def painted(pixel: int, behind: int, color: int) -> int:
    """What comes of multiplying a pixel by `color`, flashing it, and blending it on another."""
    alpha, result = ((pixel >> 24) * (color >> 24 & 255) + 255) >> 8, 0xFF00_0000
    for shift in range(0, 24, 8):
        over = ((pixel >> shift & 255) * (color >> shift & 255) + 255) >> 8
        over += ((255 - over) * (color >> 32) + 255) >> 8
        under = behind >> shift & 255
        result |= (over * (alpha + 1) + under * (256 - alpha)) >> 8 << shift
    return result


def _paint_singly(
    canvas: Pixels, target: int, pixels: Pixels, source: int, chosen: Any, color: int
) -> None:
    for x in range(LANES):
        if int(chosen) >> x & 1:
            canvas[target + x] = painted(int(pixels[source + x]), int(canvas[target + x]), color)


def address_of(context: Any, code: Any, signature: Any, arguments: Any, index: int) -> Any:
    """The address of `array[i]`, where those are the arguments at `index` and `index + 1`."""
    array = context.make_array(signature.args[index])(context, code, arguments[index])
    return code.gep(array.data, [arguments[index + 1]])


def group_at(
    context: Any, code: Any, signature: Any, arguments: Any, index: int, vector: Any = GROUP
) -> Any:
    """`address_of`, as that of a whole vector."""
    return code.bitcast(address_of(context, code, signature, arguments, index), vector.as_pointer())


def repeated(code: Any, number: Any, vector: Any = GROUP) -> Any:
    """A vector with the low bits of a number in each lane."""
    first = code.insert_element(vector(None), code.trunc(number, vector.element), GROUP.element(0))
    return code.shuffle_vector(first, first, GROUP(None))


def painted_group(code: Any, result: Any, behind: Any, color: Any, tint: bool, blend: bool) -> Any:
    """`painted` for a whole group, leaving out the arithmetic that is not asked for."""
    channels = ir.VectorType(ir.IntType(8), 4 * LANES)
    wide = ir.VectorType(ir.IntType(16), 4 * LANES)
    indexes = ir.VectorType(ir.IntType(32), 4 * LANES)

    def widened(pixels: Any) -> Any:
        return code.zext(code.bitcast(pixels, channels), wide)

    def top_bytes(products: Any) -> Any:
        return code.bitcast(code.trunc(code.lshr(products, wide(8)), channels), GROUP)

    if tint:
        product = code.mul(widened(result), widened(repeated(code, color)))
        result = top_bytes(code.add(product, wide(255)))
        int64, unflashed, before = color.type, result, code.block
        flash = code.lshr(color, int64(32))
        with code.if_then(code.icmp_unsigned("!=", flash, int64(0))):
            shares = widened(repeated(code, code.mul(flash, int64(0x01_0101))))
            product = code.mul(widened(code.not_(result)), shares)
            flashed = code.add(result, top_bytes(code.add(product, wide(255))))
            after = code.block
        result = code.phi(GROUP)
        result.add_incoming(unflashed, before)
        result.add_incoming(flashed, after)
    if blend:
        own = code.bitcast(result, channels)
        alpha = code.shuffle_vector(own, own, indexes([i | 3 for i in range(4 * LANES)]))
        over, under = widened(result), widened(behind)
        total = code.add(code.add(over, under), code.mul(over, widened(alpha)))
        total = code.add(total, code.mul(under, widened(code.not_(alpha))))
        result = code.or_(top_bytes(total), GROUP(0xFF00_0000))
    return result


def paint_group(tint: bool, blend: bool) -> Any:
    """An instruction that paints the chosen pixels of a group that lies in a row."""

    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        target, source = (group_at(context, code, signature, arguments, index) for index in (0, 2))
        behind, own = code.load(target, align=4), code.load(source, align=4)
        result = painted_group(code, own, behind, arguments[5], tint, blend)
        bits = code.and_(repeated(code, arguments[4]), GROUP([1 << lane for lane in range(LANES)]))
        chosen = code.icmp_unsigned("!=", bits, GROUP(0))
        code.store(code.select(chosen, result, behind), target, align=4)
        return context.get_dummy_value()

    def declare(
        _: Any, canvas: Any, target: Any, pixels: Any, source: Any, bits: Any, color: Any
    ) -> Any:
        int64 = numba.int64
        return numba.void(canvas, int64, pixels, int64, numba.uint64, int64), generate

    return instruction(declare, _paint_singly)


def _first_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        return code.cttz(arguments[0], cgutils.true_bit)

    return numba.int64(numba.uint64), generate


first_set_bit: Callable[[Any], int] = instruction(
    _first_bit, lambda bits: (int(bits) & -int(bits)).bit_length() - 1
)


def _copy_pixels(_: Any, canvas: Any, target: Any, pixels: Any, source: Any, count: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        ends = (address_of(context, code, signature, arguments, index) for index in (0, 2))
        cgutils.raw_memcpy(code, *ends, arguments[4], canvas.dtype.bitwidth // 8)

    return numba.void(canvas, numba.int64, pixels, numba.int64, numba.int64), generate


def _copy_slice(
    canvas: NDArray[Any], target: int, pixels: NDArray[Any], source: int, count: int
) -> None:
    canvas[target : target + count] = pixels[source : source + count]


copy_pixels = instruction(_copy_pixels, _copy_slice)
"""Copy a run of pixels from one flat array to another of the same type."""
