"""Bundle the licences of the engine and of all that it depends on: they are in the metadata."""

from PyInstaller.utils.hooks import copy_metadata

datas = copy_metadata("ecs-tiles", recursive=True)
