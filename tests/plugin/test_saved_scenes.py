"""A saved scene gives the level that Maya gives, with the save-time cache where only Maya can evaluate it."""

import json
import os
import shutil
from pathlib import Path

import pytest
import sacbe
import sacbe_maya
from levels import (
    assert_routes_agree,
    assert_same_entity,
    export_from_file,
    export_from_maya,
    measure,
    run_viewer,
    save_as,
)
from live_scene import cube, key, shade
from maya import cmds
from maya_host import PLUGIN
from viewer_process import ROOT

REAL_SCENES = Path(os.environ.get("SACBE_SCENES", ROOT.parent / "shared/scenes"))
REAL_CASES = json.loads((REAL_SCENES / "index.json").read_text()) if REAL_SCENES.is_dir() else []
#: The stand-in evaluates little history, and takes minutes over the largest scenes.
THROUGH_THE_PLUGIN = {
    *("house", "pool-table", "bridges-baked", "four-lights-cube", "zup-primitives"),
    *("multi-material-opacity", "stingray-pbr-spheres", "nested-instances", "skewed-cube", "reference-cube"),
    *("uv-sets", "colour-sets", "standard-surface-colours", "primitives-trs", "openpbr-showcase"),
}


@pytest.mark.parametrize(
    "case", [it for it in REAL_CASES if it["case"] in THROUGH_THE_PLUGIN], ids=lambda it: it["case"]
)
def test_a_real_scene_matches_its_truth_and_the_reader(project, case):
    if "z-up" in case["features"]:
        cmds.upAxis(axis="z")
    cmds.file(str(REAL_SCENES / case["scene"]), open=True, force=True)
    ours, theirs = export_from_maya(project), export_from_file(REAL_SCENES / case["scene"], project)
    if case["truth"]:
        truth = json.loads((REAL_SCENES / case["truth"]).read_text())
        visible = [entity for entity in ours.entities.values() if ours.is_visible(entity)]
        found = measure([triangle for entity in visible for triangle in ours.triangles(entity)])
        assert found["triangles"] == truth["triangles"]
        assert found["area"] == pytest.approx(truth["area"], rel=0.015)
        for corner in ("min", "max"):
            assert found["bounds"][corner] == pytest.approx(truth["bounds"][corner], abs=1e-5)

    def by_path(export):
        def path(entity):
            return f"{path(export.entities[entity['parent']]) if entity['parent'] else ''}|{entity['name']}"

        return {path(entity): entity for entity in export.entities.values()}

    assert by_path(ours).keys() == by_path(theirs).keys()
    # Maya gives the nodes of an old file new UUIDs each time that it opens it.
    assert "no-uuids" in theirs.codes or ours.entities.keys() == theirs.entities.keys()
    for path, other in by_path(theirs).items():
        assert_same_entity(ours, by_path(ours)[path], theirs, other)


def test_a_scene_with_every_kind_of_transform_agrees(project):
    cmds.currentUnit(linear="in")
    cmds.upAxis(axis="z")
    cmds.group(cmds.group(cube("leaf", size=30, history=True), name="twig"), name="branch")
    for attribute, value in {
        "branch.scale": (1, 2, -3),
        "branch.rotate": (10, 20, 30),
        "twig.rotate": (40, 50, 60),
        "twig.rotateAxis": (5, 0, 15),
        "twig.rotatePivot": (3, 4, 5),
        "leaf.shear": (0.5, 0, 0.25),
        "leaf.translate": (7, 8, 9),
    }.items():
        cmds.setAttr(attribute, *value)
    cmds.setAttr("twig.rotateOrder", 4)
    cmds.setAttr("leaf.offsetParentMatrix", [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1], type="matrix")
    cmds.instance("twig", name="other_twig")
    cmds.setAttr("other_twig.inheritsTransform", False)
    cmds.camera(focalLength=50)
    cmds.pointLight(decayRate=2, intensity=500)
    assert len(assert_routes_agree(project).entities) == 7


@pytest.mark.parametrize("tangent", ["linear", "step", "flat"])
def test_keys_give_the_same_clip(project, tangent):
    cmds.playbackOptions(minTime=1, maxTime=13)
    sacbe_maya.add_component("Spinner", cube("fan"))
    for attribute, last in [("translateX", 150), ("rotateY", 270), ("sacbe_Spinner_speed", 30)]:
        key("fan", attribute, (1, 10), (9, last), tangent=tangent)
    cmds.currentTime(5)
    fan = assert_routes_agree(project).components("fan")
    assert (fan["Spinner"]["speed"], fan["Transform"]["translation"]) == (10, [0.1, 0, 0])
    assert [track["field"] for track in fan["Clip"]["tracks"]] == ["speed", "rotation", "translation"]


@pytest.fixture
def modelled(project):
    """A saved scene that only Maya can evaluate."""
    cmds.polyPoke(f"{cube('tent', history=True)}.f[1]", translateY=40)
    shade("tent.f[0]", (1, 0, 0))
    cmds.setAttr(f"{cube('pebble')}Shape.displaySmoothMesh", 2)
    cmds.move(0, 0, 200, "tent")
    cmds.pointConstraint("tent", cube("flag"))
    return save_as(project / "scenes/saved.ma")


def assert_declined(scene, project, cause):
    earlier = export_from_maya(project).path.read_bytes()
    refused = run_viewer("export", scene, "-o", project / "from maya.json")
    assert refused.returncode != 0
    assert ["tentShape" in refused.stderr, "polyPoke1" in refused.stderr] == [True, True]
    assert cause in run_viewer("check", scene).stdout
    assert (project / "from maya.json").read_bytes() == earlier


def test_the_cache_carries_history_smoothing_and_constraints(project, modelled):
    export = assert_routes_agree(project)
    triangles = {entity["name"]: len(export.triangles(entity)) for entity in export.entities.values()}
    assert [triangles["tent"], triangles["pebble"]] == [5 * 2 + 4, 6 * 16 * 2]
    assert (export.components("flag")["Transform"]["translation"], export.codes) == ([0, 0, 2], [])


def test_the_cache_survives_a_crlf_checkout_and_save_as(project, modelled):
    checkout = shutil.copytree(project, project.with_name("checkout"))
    for text in [checkout / "scenes/saved.ma", checkout / "scenes/saved.ma.sacbe-cache/manifest.json"]:
        text.write_bytes(text.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    original = export_from_file(modelled, project).level
    assert export_from_file(checkout / "scenes/saved.ma", checkout).level == original
    assert export_from_file(save_as(project / "scenes/renamed.ma"), project).level == original


def test_the_cache_is_refused_after_a_save_without_the_plugin(project, modelled):
    cmds.unloadPlugin(PLUGIN.stem)
    cmds.setAttr("polyPoke1.translateY", 80)
    cmds.file(save=True)
    cmds.loadPlugin(str(PLUGIN))
    assert_declined(modelled, project, "saved without the plug-in")


def test_the_cache_is_refused_once_a_reference_changes(project, modelled):
    cmds.file(new=True, force=True)
    cmds.file(str(modelled), reference=True, namespace="camp")
    level = save_as(project / "scenes/level.ma")
    assert export_from_file(level, project).codes == []
    modelled.write_bytes(modelled.read_bytes().replace(b" 40", b" 41"))
    assert_declined(level, project, "a referenced file has changed")


def test_a_damaged_cache_is_refused(project, modelled):
    for mesh in modelled.parent.glob("*.sacbe-cache/*.mesh"):
        mesh.write_bytes(mesh.read_bytes()[:-4] + b"oops")
    assert_declined(modelled, project, "missing or damaged")


def test_saving_again_writes_only_what_changed_and_no_cache_is_left_unneeded(project, modelled):
    cache = modelled.with_name("saved.ma.sacbe-cache")
    before = {mesh.name: mesh.stat().st_mtime_ns for mesh in cache.glob("*.mesh")}
    cmds.setAttr("polyPoke1.translateY", 80)
    cmds.file(save=True)
    after = {mesh.name: mesh.stat().st_mtime_ns for mesh in cache.glob("*.mesh")}
    assert (len(after), len(after.items() & before.items())) == (2, 1)
    cmds.delete("tent", "pebble", "flag")
    cmds.file(save=True)
    assert not cache.exists()


def test_a_cache_that_cannot_be_written_does_not_fail_the_save(project):
    cube("crate", history=True)
    (project / "scenes/a.ma.sacbe-cache").write_text("in the way")
    assert export_from_file(save_as(project / "scenes/a.ma"), project).codes == []


def test_an_export_that_cannot_be_written_names_the_cause(project):
    with pytest.raises(sacbe.Error, match=r"level\.fbx"):
        sacbe_maya.export_level(project / "level.fbx")
