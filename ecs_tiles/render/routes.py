"""Painting the spots that the sampler has listed: at once, or after what lies behind them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pixels import LANES
from ecs_tiles.jit.sampling import ROUTE, Mapping, copy_alphas, follow_route, route_any, route_group
from ecs_tiles.jit.types import Pixels
from ecs_tiles.render.sampler import LAG, Sampling
from ecs_tiles.render.spans import PLAIN
from ecs_tiles.render.strips import Spans

_copy = follow_route(tint=False, blend=False)
_blend = follow_route(tint=False, blend=True)
_paint = follow_route(tint=True, blend=True)


def _spot_painter(route: Any, follow: Any) -> Callable[..., None]:
    """A helper that routes each group of `spots`, and follows that route `LAG` groups later."""

    def paint(
        canvas: Any, pixels: Pixels, work: Sampling, groups: int, by: Mapping, color: int
    ) -> None:
        for group in range(groups + LAG):
            if group >= LAG:
                follow(canvas, pixels, work.routes, _place_in_ring(group), color)
            if group < groups:
                route(work.routes, _place_in_ring(group), work.spots, group * LANES, by)

    return inline(paint)


@inline
def _place_in_ring(group: int) -> int:
    return (group & LAG - 1) * ROUTE


_tint_spots = _spot_painter(route_group, follow_route(tint=True, blend=False))
_blend_spots = _spot_painter(route_group, _blend)
_paint_spots = _spot_painter(route_group, _paint)
sample_alphas = _spot_painter(route_any, copy_alphas)
"""An atlas begins with a clear pixel, so any spot outside the frame is clear."""


@inline
def copy_spots(
    canvas: Pixels, pixels: Pixels, work: Sampling, groups: int, by: Mapping, color: int
) -> None:
    """Write opaque pixels. Since they are covered, some can be left until `copy_lagging`."""
    if color != PLAIN:
        _tint_spots(canvas, pixels, work, groups, by, color)
        return
    lagged = i64(work.lagged[0])
    if groups and not lagged:  # An empty ring is filled with copies of the first route.
        for group in range(LAG):
            route_group(work.lagging_routes, _place_in_ring(group), work.spots, 0, by)
    for group in range(groups):
        place = _place_in_ring(lagged + group)
        _copy(canvas, pixels, work.lagging_routes, place, PLAIN)
        route_group(work.lagging_routes, place, work.spots, group * LANES, by)
    work.lagged[0] = lagged + groups


@inline
def copy_lagging(canvas: Pixels, pixels: Pixels, work: Sampling) -> None:
    for group in range(min(work.lagged[0], LAG)):
        _copy(canvas, pixels, work.lagging_routes, _place_in_ring(group), PLAIN)
    work.lagged[0] = 0


@inline
def paint_spots(
    canvas: Pixels, pixels: Pixels, work: Sampling, groups: int, by: Mapping, color: int
) -> None:
    """Blend them on at once, when painting from the back."""
    if color == PLAIN:
        _blend_spots(canvas, pixels, work, groups, by, color)
    else:
        _paint_spots(canvas, pixels, work, groups, by, color)


@inline
def defer_spots(
    waiting: Spans, count: int, work: Sampling, groups: int, by: Mapping, color: int
) -> int:
    """Add a span for each group to the `count` that wait."""
    for group in range(groups):
        prefetch(work.waiting_routes, (count + 12) * ROUTE)
        prefetch(waiting, count + 24)
        route_group(work.waiting_routes, count * ROUTE, work.spots, group * LANES, by)
        span, count = waiting[np.uint64(count)], count + 1
        span["chosen"], span["color"] = 0, color
    return count


@inline
def paint_deferred(
    canvas: Pixels, pixels: Pixels, work: Sampling, waiting: Spans, index: int
) -> None:
    """Paint a span of `defer_spots`. Those before it come next, and have long left the cache."""
    routes, soon = work.waiting_routes, max(index - 24, 0) * ROUTE
    prefetch(waiting, index - 80)
    prefetch(routes, (index - 56) * ROUTE)
    for lane in range(LANES, ROUTE):
        prefetch(canvas, routes[np.uint64(soon + lane)])
    color = i64(waiting[np.uint64(index)]["color"])
    if color == PLAIN:
        _blend(canvas, pixels, routes, index * ROUTE, color)
    else:
        _paint(canvas, pixels, routes, index * ROUTE, color)
