"""The manual's script for exporting in batch, run as it is written."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import maya
import pytest
import sacbe
from levels import export_from_file
from maya_host import PLUGIN
from viewer_process import ROOT


@pytest.fixture
def export(tmp_path):
    manual = (ROOT / "docs/maya.md").read_text(encoding="utf-8")
    (tmp_path / "export.py").write_text(re.search(r"```python\n(# mayapy export\.py.*?)```", manual, re.DOTALL)[1])
    shutil.copytree(ROOT / "examples/courtyard", tmp_path, dirs_exist_ok=True)
    packages = os.pathsep.join(str(Path(it.__file__).parents[1]) for it in (maya, sacbe))
    environment = {**os.environ, "PYTHONPATH": packages, "MAYA_PLUG_IN_PATH": str(PLUGIN.parent)}
    return lambda *arguments: subprocess.run(
        [sys.executable, "export.py", *arguments], cwd=tmp_path, env=environment, capture_output=True, check=False
    )


def test_the_script_exports_the_entities_that_the_file_has(export, tmp_path):
    ended = export("scenes/courtyard.ma", "level.json")
    assert ended.returncode == 0, ended.stderr
    exported = json.loads((tmp_path / "level.json").read_bytes())["entities"]
    assert [it["id"] for it in exported] == list(export_from_file(tmp_path / "scenes/courtyard.ma", tmp_path).entities)


def test_the_script_fails_on_a_missing_scene(export, tmp_path):
    ended = export("absent.ma", "level.json")
    assert (ended.returncode, b"absent.ma" in ended.stderr, (tmp_path / "level.json").exists()) == (1, True, False)
