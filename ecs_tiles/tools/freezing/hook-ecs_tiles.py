"""Bundle the licences of the engine and of all that it depends on."""

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

datas = copy_metadata("ecs-tiles", recursive=True)
datas += collect_data_files("pygame", includes=["docs/generated/LGPL.txt"])  # Not in its metadata.
