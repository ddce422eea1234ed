"""Exports of whole scenes, through the real command line and Khronos's validator."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from cli_support import read_level, succeeds
from viewer_process import PATIENCE_SECS, ROOT

SCENES = Path(os.environ.get("SACBE_SCENES", ROOT.parent / "shared/scenes"))
VALIDATOR = Path(os.environ.get("SACBE_GLTF_VALIDATOR", ROOT / "target/gltf-validator"))


def scenes():
    yield pytest.param(ROOT / "examples/courtyard/scenes/courtyard.ma", id="example")
    if SCENES.is_dir():
        for case in json.loads((SCENES / "index.json").read_text(encoding="utf-8")):
            if not case["scene"].lower().endswith(".mb"):  # Maya Binary is refused.
                yield pytest.param(SCENES / case["scene"], id=case["case"])
    else:
        yield pytest.param(None, id="real-scenes", marks=pytest.mark.skip(reason=f"{SCENES} is absent"))


def validator_errors(*files):
    assert VALIDATOR.is_dir(), f"{VALIDATOR} is absent: run `cargo xtask test`, or set SACBE_GLTF_VALIDATOR"
    command = ["node", Path(__file__).with_name("validate_gltf.js"), VALIDATOR, *files]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, timeout=PATIENCE_SECS, check=True).stdout)


def export(source, target):
    succeeds("export", source, "-o", target, "--allow-missing")
    return target


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_valid_and_lossless(source, tmp_path):
    first = export(source, tmp_path / "first/level.json")
    glb = export(source, tmp_path / "level.glb")
    assert validator_errors(glb, *first.parent.glob("*/*.glb")) == []
    # A loss on any leg would show at the end.
    last = export(export(glb, tmp_path / "level.sacbe"), tmp_path / "last/level.json")
    assert read_level(last) == read_level(first)
    again = export(first, tmp_path / "again/level.json")
    assert files_in(last.parent) == files_in(first.parent) == files_in(again.parent)


@pytest.mark.parametrize("scene", list(scenes()))
def test_a_scene_gives_valid_gltf_and_survives_every_format(scene, tmp_path):
    assert_valid_and_lossless(scene, tmp_path)


def test_values_that_gltf_forbids_still_give_a_valid_file(tmp_path):
    level = export(ROOT / "engine/level/tests/fixtures/version-1/level.json", tmp_path / "source/level.json")
    document = read_level(level)
    (level.parent / "noise.bin").write_bytes(b"no image")
    document["assets"]["noise"] = {"path": "noise.bin"}
    material = {"base_color": [2, -1, 0], "emissive": [9, 0, 0], "unlit": True, "normal_texture": {"image": "noise"}}
    shear = [1, 0, 0, 0, 3, 0, 0, 0, 0, 1, -1, 0, 5, 5, 5, 1]
    turn = {"component": "Transform", "field": "rotation", "times_secs": [0, 0, 1], "values": [0, 0, 0, 2] * 3}
    awkward = [
        {"Mesh": {"shapes": [{"mesh": "box", "materials": [material]}], "residual": shear}},
        {"Transform": {"rotation": [0, 0, 0, 0], "scale": "large"}, "Clip": {"tracks": [turn, turn]}},
        {"Light": {"kind": "Spot", "intensity": -1, "inner_angle_deg": 120, "outer_angle_deg": 120}},
        {"Camera": {"near_m": 0, "far_m": 0, "vertical_fov_deg": 0, "aspect_ratio": 0}},
    ]
    document["entities"] += [{"name": f"awkward{index}", "components": it} for index, it in enumerate(awkward)]
    level.write_text(json.dumps(document), encoding="utf-8")
    assert_valid_and_lossless(level, tmp_path)


def test_the_validator_does_find_errors(tmp_path):
    broken = tmp_path / "broken.gltf"
    broken.write_text(json.dumps({"asset": {"version": "2.0"}, "scene": 3}), encoding="utf-8")
    assert "/scene" in validator_errors(broken)[0]
