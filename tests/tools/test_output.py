import io
import sys
from pathlib import Path

from ecs_tiles.tools.cli import main


def test_names_outside_the_outputs_code_page_are_spelled_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(piped := io.BytesIO(), "cp1252"))
    Path("units.toml").write_text("[wolf]")
    assert main(["schema", "-o", "Łódź"]) == 0
    sys.stdout.flush()
    assert piped.getvalue().decode("cp1252").startswith(r"Wrote \u0141ód\u017a")
