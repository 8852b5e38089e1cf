"""Build the package as users get it, and use it in a folder that has nothing to do with ours.

Usage: python .ci/wheel.py SCRATCH_FOLDER. It builds what is committed.
"""

import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAPPED = ("assets", "components", "systems")


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, text=True, **options)


def build(scratch):
    """From a clone without symlinks, as on Windows; and by way of the sdist."""
    clone = scratch / "clone"
    run("git", "clone", "--quiet", "-c", "core.symlinks=false", ROOT, clone)
    run(
        sys.executable,
        "-m",
        "build",
        "--outdir",
        scratch / "dist",
        clone,
        stdout=subprocess.DEVNULL,
    )
    [wheel] = (scratch / "dist").glob("*.whl")
    return wheel


def compare_with_tree(wheel):
    tracked = run("git", "ls-files", "ecs_tiles", *MAPPED, cwd=ROOT, capture_output=True).stdout
    expected = {
        name if name.startswith("ecs_tiles/") else f"ecs_tiles/{name}"
        for name in tracked.splitlines()
        if "/studio/" not in name and name.removeprefix("ecs_tiles/") not in MAPPED
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    if packed != expected:
        sys.exit(
            f"The wheel lacks {sorted(expected - packed)} and adds {sorted(packed - expected)}"
        )


def install(source, home):
    """Into a new environment that borrows this one's libraries, but not its ecs-tiles."""
    run(sys.executable, "-m", "venv", home)
    python = home / "bin" / "python"
    run(python, "-m", "pip", "install", "--quiet", "--no-deps", source)
    [libraries] = home.glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(site.getsitepackages()[0])
    return python


def use(python, folder):
    folder.mkdir()
    for name in MAPPED:
        (folder / f"{name}.py").write_text(f"raise SystemExit('the user\\'s {name}.py was run')")
    command = python.with_name("ecs-tiles")
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    where = run(
        python,
        "-c",
        "import ecs_tiles; print(*ecs_tiles.__path__)",
        cwd=folder,
        capture_output=True,
    )
    assert Path(where.stdout.strip()).is_relative_to(python.parent.parent), where.stdout
    run(python, "-m", "ecs_tiles", "demo", cwd=folder)
    assert (folder / "screenshot.png").is_file()
    run(command, "new", "game", cwd=folder)
    run(command, "check", "scene.toml", "--import", "main", cwd=folder / "game")
    run(command, "run", "scene.toml", "--import", "main", "--headless", cwd=folder / "game")
    run(python, "-m", "pytest", "-q", cwd=folder / "game")


if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    wheel = build(scratch)
    compare_with_tree(wheel)
    use(install(wheel, scratch / "from wheel"), scratch / "wheel's folder")
    url = f"git+{(scratch / 'clone').as_uri()}"
    use(install(url, scratch / "from git"), scratch / "git's folder")
