import ast
import graphlib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside functions and under TYPE_CHECKING count too."""
    files = [path for path in (ROOT / "ecs_tiles").rglob("*.py") if path.resolve() == path]
    files += [
        path for name in ("assets", "components", "systems") for path in (ROOT / name).glob("*.py")
    ]
    trees = {}
    for path in files:
        parts = [
            part for part in path.relative_to(ROOT).with_suffix("").parts if part != "__init__"
        ]
        trees[".".join(dict.fromkeys(["ecs_tiles", *parts]))] = ast.parse(path.read_text("utf-8"))
    graph = {
        module: {
            inner if (inner := f"{node.module}.{name.name}") in trees else node.module
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for name in node.names
        }
        for module, tree in trees.items()
    }
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("ecs_tiles.systems.movement") < order.index("ecs_tiles.world")
