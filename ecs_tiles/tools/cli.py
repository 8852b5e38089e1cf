"""The `ecs-tiles` command. Each subcommand imports what it needs only when it runs."""

import argparse
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ecs_tiles.errors import DataError
from ecs_tiles.formats.limits import PICTURE_SIDE
from ecs_tiles.tools.console import escape_unprintable


def main(arguments: Sequence[str] | None = None) -> int:
    escape_unprintable()
    known, others = (top := parser()).parse_known_args(arguments)
    if "pyinstaller" in (options := vars(known)):
        options["pyinstaller"] = others
    elif others:
        top.error(f"unrecognized arguments: {' '.join(others)}")
    if options.get("watch") and (options["record"] or options["replay"]):
        top.error("--watch is not allowed with --record or --replay")
    if options.get("crowd") and options["name"] != "village":
        top.error("--crowd is only for the village")
    module, function = options.pop("call").split(":")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
            if replay := options.get("replay"):
                options["seed"] = import_module("ecs_tiles.saves.replay").Replay.read(replay).seed
            return int(getattr(import_module(f"ecs_tiles.{module}"), function)(**options) or 0)
    except DataError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="ecs-tiles", description="An Entity-Component-System engine for top-down tile games."
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, call: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        sub.set_defaults(call=call)
        return sub

    demo = command("demo", "assets.demo:demo", "play a sample game")
    demo.add_argument("name", nargs="?", choices=["village", "horde"], default="village")
    demo.add_argument("--crowd", type=_count, default=0, metavar="N", help="add N villagers")
    _add_play_options(demo)

    run = command("run", "tools.run:run", "play a scene file, a map or a level")
    run.add_argument("scene", type=Path, metavar="SCENE")
    _add_import_option(run)
    _add_play_options(run)

    render = command("render", "tools.render_map:render", "draw a map into a picture file")
    render.add_argument("map_path", type=Path, metavar="MAP")
    render.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    render.add_argument("--region", type=_region, metavar="X,Y,W,H", help="in the editor's pixels")
    render.add_argument("--no-objects", dest="objects", action="store_false", help="skip objects")
    render.add_argument("--background", metavar="COLOR", help="a name, or #rrggbb")

    new = command("new", "tools.new:new", "write a small working game to start from")
    new.add_argument("folder", type=Path, metavar="NAME", help="a new or empty folder")

    check = command("check", "tools.check:check", "find every fault in a scene and beyond")
    check.add_argument("scene", type=Path, metavar="SCENE")
    check.add_argument("--no-reach", dest="reach", action="store_false", help="allow sealed places")
    _add_import_option(check)

    preview = command("preview", "tools.preview:preview", "draw unit types, and print their fields")
    preview.add_argument("units", type=Path, metavar="UNITS", help="a unit file, or a folder")
    preview.add_argument("name", nargs="?", metavar="TYPE", help="by default, every type")
    preview.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    preview.add_argument("--tile-size", type=_count, default=32, metavar="N", help="in pixels")
    _add_import_option(preview)

    schema = command("schema", "tools.schemas:schema", "write schemas and custom types for editors")
    schema.add_argument("units", type=Path, nargs="*", metavar="UNITS", help="default: units.toml")
    schema.add_argument("-o", "--output", type=Path, default=Path("schema"), metavar="FOLDER")
    schema.add_argument("--reference", type=Path, metavar="FILE", help="write Markdown instead")
    _add_import_option(schema)

    freeze = command(
        "freeze", "tools.freezing.freeze:freeze", "make a program that needs no Python"
    )
    freeze.epilog, freeze.allow_abbrev = "Other options, after SCRIPT, go to PyInstaller.", False
    freeze.set_defaults(pyinstaller=[])
    freeze.add_argument("script", type=Path, metavar="SCRIPT", help="the game's main .py file")
    freeze.add_argument(
        "--rehearse",
        dest="rehearsals",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a script to run too, that reaches more calls of each",
    )
    freeze.add_argument("--optimize", type=int, choices=range(3), default=0, help="as Python's -O")
    return top


def _add_import_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--import",
        dest="modules",
        action="append",
        default=[],
        metavar="MODULE",
        help="a module or .py file of your own, with components and maybe setup(game)",
    )


def _add_play_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--resolution", type=_resolution, metavar="WxH", help="a fixed view size")
    command.add_argument("--fullscreen", action="store_true", help="fill the screen; F11 switches")
    command.add_argument("--vsync", action="store_true", help="draw in step with the monitor")
    command.add_argument("--headless", action="store_true", help="open no window")
    command.add_argument("--frames", type=_count, metavar="N", help="stop after N frames")
    command.add_argument("--screenshot", type=Path, metavar="FILE", help="save the last frame")
    command.add_argument("--seed", type=_count, default=0, metavar="N", help="for all randomness")
    command.add_argument("--watch", action="store_true", help="reload files as they are saved")
    command.add_argument("--record", type=Path, metavar="FILE", help="keep the seed and the inputs")
    command.add_argument("--replay", type=Path, metavar="FILE", help="play and check a recording")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 up, not {text!r}")
    return int(text)


def _resolution(text: str) -> tuple[int, int]:
    size = re.fullmatch("([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not (size and all(0 < int(side) <= PICTURE_SIDE for side in size.groups())):
        expected = f"expected WxH, such as 320x180, from 1 to {PICTURE_SIDE} pixels a side"
        raise argparse.ArgumentTypeError(f"{expected}, not {text!r}")
    return int(size[1]), int(size[2])


def _region(text: str) -> tuple[int, int, int, int]:
    try:
        x, y, width, height = map(int, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected X,Y,W,H in pixels, not {text!r}") from None
    return x, y, width, height
