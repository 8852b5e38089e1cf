"""The pytest plugin. It imports nothing of the engine, and does nothing unless the tests have."""

from __future__ import annotations  # It is loaded by whichever pytest a project has.

import os
import sys
from collections.abc import Generator
from contextlib import suppress
from traceback import walk_tb
from types import TracebackType
from typing import Any

import pytest

UPDATE_FRAMES = "ECS_TILES_UPDATE_FRAMES"
"""The environment variable behind `--update-frames`."""

CONTEXT = "ecs_tiles.test"
SHOWN = 80, 24
"""The most columns and rows of a map that are printed."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("ecs-tiles").addoption(
        "--update-frames", action="store_true", help="store the frames that assert_frame is given"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("update_frames") and UPDATE_FRAMES not in os.environ:
        os.environ[UPDATE_FRAMES] = "1"
        config.add_cleanup(lambda: os.environ.__delitem__(UPDATE_FRAMES))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    """Begin in an empty esper context, not in the world that the last test left current."""
    if _engine_in_use():
        import esper

        esper.switch_world("default")
        with suppress(KeyError):
            esper.delete_world(CONTEXT)
        esper.switch_world(CONTEXT)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(
    call: pytest.CallInfo[Any],
) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and call.excinfo and _engine_in_use():
        report.sections += _worlds_as_text(call.excinfo.tb)


def _worlds_as_text(traceback: TracebackType) -> list[tuple[str, str]]:
    """A titled text for each world that the failed code had in a variable."""
    from ecs_tiles.scenes.game import Game, world_of
    from ecs_tiles.testing.scenes import excerpt
    from ecs_tiles.world import World

    names: dict[World, str] = {}
    for frame, _ in walk_tb(traceback):
        for name, value in list(frame.f_locals.items()):
            if issubclass(type(value), World | Game):
                with suppress(Exception):
                    names.setdefault(world_of(value), name)
    sections = []
    for world, name in names.items():
        with suppress(Exception):  # A closed or half-made world must not hide the real failure.
            sections.append((f"{name} at tick {world.clock.tick}", excerpt(world, *SHOWN)))
    return sections


def _engine_in_use() -> bool:
    return "ecs_tiles.world" in sys.modules
