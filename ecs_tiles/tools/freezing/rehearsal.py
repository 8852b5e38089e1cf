"""A process that compiles for players' processors, and copies the code into a bundle's folder.

A function for `each` is compiled for the arguments that it is called with. So the game is run for
a while, and the calls that it did not reach are then made with stand-ins.
"""

import _thread
import ast
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from ecs_tiles.api import TileMap, World
from ecs_tiles.jit import warmup
from ecs_tiles.jit.cache import CacheFile
from ecs_tiles.jit.interrupts import watched_by
from ecs_tiles.jit.kernel import KERNELS
from ecs_tiles.jit.pointers import ROUTINES

PATIENCE = 10
"""A game that has compiled nothing for so many seconds is stopped. It may be waiting in a menu."""
REACHED = Path("calls of each.txt").absolute()
"""The file and line of each call that any rehearsal has made."""
MISSED = (
    "warning: {}, line {}: no rehearsal reached this call of each, so every player will wait for it"
    " to compile. Give --rehearse a script that reaches it."
)


class StandIn:
    """An argument that `each` can take only where an annotation makes it a number."""

    def __index__(self) -> int:
        return 0


def compile_kernels() -> None:
    warmup.load(KERNELS)
    for routine in ROUTINES:
        routine.load()


def rehearse(script: Path, is_game: bool) -> None:
    sys.argv[:], sys.path[:0] = [str(script)], [str(script.parent)]
    sys.modules["__main__"] = main = ModuleType("__main__")
    main.__file__ = str(script)
    with _calls_noted():
        try:
            with _stopped_when_idle() if is_game else nullcontext():
                exec(compile(script.read_bytes(), script, "exec"), vars(main))
        except SystemExit as end:
            if end.code:
                raise
    if is_game:
        for place in _compile_the_rest():
            print(MISSED.format(*place), file=sys.stderr)


@contextmanager
def _calls_noted() -> Iterator[None]:
    each, reached = World.each, set()

    def noting(*arguments: Any, **keywords: Any) -> None:
        caller = sys._getframe(1)
        each(*arguments, **keywords)
        reached.add(f"{Path(caller.f_code.co_filename).resolve()}:{caller.f_lineno}\n")

    World.each = noting  # type: ignore[method-assign]
    yield
    with REACHED.open("a", encoding="utf-8") as file:
        file.writelines(reached)


@contextmanager
def _stopped_when_idle() -> Iterator[None]:
    busy, over = threading.Event(), threading.Event()

    def watch() -> None:
        while busy.wait(PATIENCE):
            busy.clear()
        if not over.is_set():
            _thread.interrupt_main()

    threading.Thread(target=watch, daemon=True).start()
    with suppress(KeyboardInterrupt), watched_by(lambda done: busy.set()):
        try:
            yield
        finally:
            over.set()


def _compile_the_rest() -> Iterator[tuple[Path, int]]:
    """Make the calls that no rehearsal made, on an empty world. Gives those that cannot be."""
    reached = set(REACHED.read_text("utf-8").splitlines())
    world = World(TileMap.blank(1, 1))
    for module, path, call in _calls_in_source():
        lines = range(call.lineno, (call.end_lineno or call.lineno) + 1)
        if reached.isdisjoint(f"{path}:{line}" for line in lines):
            named: dict[str, Any] = {
                word.arg or "": StandIn() for word in call.keywords if word.arg != "without"
            }
            try:
                function = attrgetter(ast.unparse(call.args[0]))(module)
                world.each(function, *(StandIn() for _ in call.args[1:]), **named)
            except (AttributeError, TypeError):
                yield path, call.lineno


def _calls_in_source() -> Iterator[tuple[ModuleType, Path, ast.Call]]:
    """Those of any method named `each`, but for a migration's, which takes a string."""
    for name, module in list(sys.modules.items()):
        path = Path(getattr(module, "__file__", None) or "")
        source = path.read_bytes() if path.suffix in (".py", ".pyw") and path.is_file() else b""
        if b".each(" in source and not name.startswith("ecs_tiles.saves"):
            for node in ast.walk(ast.parse(source)):
                match node:
                    case ast.Call(ast.Attribute(attr="each"), [first, *_]):
                        if not isinstance(first, ast.Constant):
                            yield module, path.resolve(), node


if __name__ == "__main__":
    CacheFile.bundle_into, job = Path(sys.argv[1]), sys.argv[2]
    compile_kernels() if job == "kernels" else rehearse(Path(sys.argv[3]), job == "game")
