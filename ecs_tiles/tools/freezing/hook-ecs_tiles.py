"""Bundle compiled code for any player, the samples' art, and the licences of all dependencies."""

import os
import shutil
from pathlib import Path

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from ecs_tiles.tools.freezing.freeze import REHEARSED, compile_for_players

shutil.rmtree(compiled := Path(CONF["workpath"], "ecs-tiles"), ignore_errors=True)
if REHEARSED in os.environ:
    shutil.copytree(os.environ[REHEARSED], compiled)
else:
    compile_for_players(compiled)

datas = [(str(compiled), "ecs_tiles/jit/bundled")]
datas += copy_metadata("ecs-tiles", recursive=True)
datas += collect_data_files("pygame", includes=["docs/generated/LGPL.txt"])  # Not in its metadata.
datas += collect_data_files("ecs_tiles.assets")  # Games often begin with the samples' art.
hiddenimports = ["ecs_tiles.assets"]
excludedimports = ["ecs_tiles.tools.watch"]
