import ast
import math
from pathlib import Path

import numpy as np
import pytest

from ecs_tiles.portable import atan, cos_sin, exp

ROOT = Path(__file__).parent.parent
INEXACT = """
acos acosh arccos arcsin arctan arctan2 asin asinh atan atan2 atanh cbrt cos cosh dist dot erf exp
exp2 expm1 float_power fma gamma hypot linalg log log10 log1p log2 matmul pow power sin
sinh tan tanh
""".split()  # noqa: SIM905
ONLY_DRAW = (
    "render/blending.py",
    "render/transforms.py",
    "tools/debug_drawing.py",
    "tools/overlay.py",
)


def inexact_calls(source):
    """Uses of the C library's maths, of a power of a fraction, or of BLAS, which may fuse steps."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(value=ast.Name("math" | "np"), attr=name) if name in INEXACT:
                yield name
            case ast.ImportFrom(module="math" | "numpy", names=names):
                yield from (alias.name for alias in names if alias.name in INEXACT)
            case ast.BinOp(op=ast.MatMult()):
                yield "@"
            case ast.BinOp(left=base, op=ast.Pow(), right=power):
                whole = type(getattr(power, "value", None)) is int
                if not whole and getattr(base, "value", None) != 2:
                    yield "**"


def test_no_maths_that_differs_between_processors_reaches_the_state():
    sample = "math.hypot(a, b) + np.exp(c) + d**0.5 + e @ f + g**2 + math.sqrt(h)"
    assert sorted(inexact_calls(sample)) == ["**", "@", "exp", "hypot"]
    files = [*(ROOT / "ecs_tiles").rglob("*.py"), *(ROOT / "systems").glob("*.py")]
    files += [*(ROOT / "components").glob("*.py"), *(ROOT / "assets").rglob("*.py")]
    found = {
        str(path): calls
        for path in files
        if not path.as_posix().endswith(ONLY_DRAW) and "studio" not in path.parts
        if (calls := list(inexact_calls(path.read_text("utf-8"))))
    }
    assert found == {}


def test_they_agree_with_the_c_library():
    for x in [0, -1e-9, *-np.geomspace(1e-3, 600, 50)]:
        assert exp(x) == pytest.approx(math.exp(x), rel=1e-13, abs=0)
    for degrees in np.linspace(-800, 800, 321):
        angle = math.radians(degrees)
        assert cos_sin(degrees) == pytest.approx((math.cos(angle), math.sin(angle)), abs=1e-14)
    for slope in np.linspace(0, 1.01, 102):
        assert atan(slope) == pytest.approx(math.degrees(math.atan(slope)), abs=1e-12)
    assert [cos_sin(degrees) for degrees in (0, 90, 180, -90)] == [(1, 0), (0, 1), (-1, 0), (0, -1)]
    assert exp(-math.inf) == 0
