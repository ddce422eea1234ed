"""The stand-in against figures taken from Maya's own exports."""

import json

import maya.api.OpenMaya as om
import maya_standin
import pytest
from maya import cmds
from standin_helpers import area, reopen, triangles

CASES = [
    "house",
    "pool-table",
    "bridges-baked",
    "cartoon-houses",
    "multi-material-opacity",
    "multi-material-opacity-crlf",
    "stingray-pbr-spheres",
    "four-lights-cube",
    "zup-primitives",
    "udim-plane",
    "primitives-trs",
    "rig-simple-cube",
    "rig-sphere",
    "blend-shape-sphere",
    "textured-cube-2015",
]
pytestmark = pytest.mark.usefixtures("fresh_maya")


def open_case(folder, name):
    case = next(case for case in json.loads((folder / "index.json").read_text()) if case["case"] == name)
    cmds.file(str(folder / case["scene"]), open=True, force=True)
    return case


def visible_triangles():
    found, meshes = [], om.MItDag(om.MItDag.kDepthFirst, om.MFn.kMesh)
    while not meshes.isDone():
        if meshes.getPath().isVisible():
            found += triangles(meshes.getPath())
        meshes.next()
    return found


def assert_matches_truth(folder, case):
    truth, found = json.loads((folder / case["truth"]).read_text()), visible_triangles()
    z_up = "z-up" in case["features"]
    axes = list(zip(*((x, z, -y) if z_up else (x, y, z) for triangle in found for x, y, z in triangle)))
    tolerance = 1e-4 * max(map(abs, truth["bounds"]["min"] + truth["bounds"]["max"]))
    assert len(found) == truth["triangles"]
    assert sum(map(area, found)) / 1e4 == pytest.approx(truth["area"], rel=0.015)
    assert [min(axis) / 100 for axis in axes] == pytest.approx(truth["bounds"]["min"], abs=tolerance)
    assert [max(axis) / 100 for axis in axes] == pytest.approx(truth["bounds"]["max"], abs=tolerance)


@pytest.mark.parametrize("name", CASES)
def test_visible_geometry_is_what_maya_exported(real_scenes, name):
    assert_matches_truth(real_scenes, open_case(real_scenes, name))


@pytest.mark.parametrize("name", ["house", "bridges-baked", "multi-material-opacity", "blend-shape-sphere"])
def test_a_real_scene_survives_saving_and_reopening(real_scenes, tmp_path, name):
    case = open_case(real_scenes, name)
    reopen(tmp_path / "copy.ma")
    assert_matches_truth(real_scenes, case)


def test_history_that_is_not_modelled_raises_and_is_recorded(real_scenes):
    open_case(real_scenes, "bridges-history")
    with pytest.raises(NotImplementedError, match="polyMergeVert"):
        visible_triangles()
    assert "polyMergeVert" in maya_standin.violations().pop()


def test_a_reference_with_a_stale_path_is_found_by_its_file_name(real_scenes):
    open_case(real_scenes, "reference-cube")
    assert cmds.referenceQuery("SimpleCube1:pCube1", referenceNode=True) == "SimpleCube1RN"


def test_node_names_are_read_in_the_codeset_of_the_file(real_scenes):
    open_case(real_scenes, "stump-non-ascii")
    foreign = [name for name in cmds.ls() if not name.isascii()]
    assert foreign
    assert all(name.isidentifier() for name in foreign)
