"""Maths that gives the same bits on every processor, which the C library's does not.

It uses only arithmetic that IEEE 754 rounds exactly. So does `math.sqrt`.
"""

import math


def exp(x: float) -> float:
    """For an `x` of at most 0."""
    if not x > -700:
        return 0.0
    halvings = round(x / 0.6931471805599453)
    rest, total = x - halvings * 0.6931471805599453, 1.0
    for term in range(14, 0, -1):
        total = 1 + total * rest / term
    return math.ldexp(total, halvings)


def atan(slope: float) -> float:
    """In degrees, for a slope from 0 to about 1. This is Euler's series."""
    share, total = slope * slope / (1 + slope * slope), 1.0
    for term in range(120, 0, -2):
        total = 1 + total * share * term / (term + 1)
    return total * slope / (1 + slope * slope) * (180 / math.pi)


def cos_sin(degrees: float) -> tuple[float, float]:
    """Quarter turns are exact, so that an edge on a grid line stays on it."""
    quarters, rest = divmod(degrees % 360 + 45, 90)
    angle, cos, sin = (rest - 45) * (math.pi / 180), 1.0, 1.0
    for term in range(18, 0, -2):
        cos = 1 - cos * angle * angle / (term * (term - 1))
        sin = 1 - sin * angle * angle / (term * (term + 1))
    sin *= angle
    return ((cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos))[int(quarters) % 4]
