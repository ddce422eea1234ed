"""The viewer follows modelling, and shows none of the shapes that Maya leaves behind."""

import pytest
from levels import assert_routes_agree, export_from_maya, measure
from live_scene import cube, key, shade
from maya import cmds
from test_live_edits import assert_undo_and_redo_follow

with_and_without_history = pytest.mark.parametrize("history", [True, False], ids=["history", "baked"])


def areas(live):
    """In square metres, of each entity that shows anything."""
    live.settled()
    export = export_from_maya(live.project)
    shown = {entity["name"]: export.triangles(entity) for entity in export.entities.values()}
    return {name: round(measure(triangles)["area"], 4) for name, triangles in shown.items() if triangles}


def material_count(live, name):
    return len(live.components(name)["Mesh"]["shapes"][0]["materials"])


@with_and_without_history
def test_extruding_mirroring_and_deleting_faces(live, history):
    shade(f"{cube('crate')}.f[1]", (1, 0, 0))
    assert_undo_and_redo_follow(live, lambda: cmds.polyExtrudeFacet("crate.f[1]", localTranslateZ=50, ch=history))
    assert areas(live) == {"crate": 6 + 4 * 0.5}
    assert_undo_and_redo_follow(live, lambda: cmds.delete("crate.f[3]"))
    cmds.polyMirrorFace("crate", axis=0, mergeMode=0, mirrorAxis=1, constructionHistory=history)
    assert (areas(live), material_count(live, "crate")) == ({"crate": 2 * 7}, 2)
    assert len(cmds.ls(type="mesh")) == 1 + history
    assert_routes_agree(live.project)


@with_and_without_history
def test_combining_and_separating(live, history):
    shade(cube("crate"), (1, 0, 0))
    cmds.move(300, 0, 0, cube("lid", size=50))
    assert_undo_and_redo_follow(live, lambda: cmds.polyUnite("crate", "lid", name="both", ch=history))
    assert (areas(live), material_count(live, "both")) == ({"both": 7.5}, 2)
    assert cmds.objExists("lid") == history
    assert_undo_and_redo_follow(live, lambda: cmds.polySeparate("both", constructionHistory=history))
    assert (sorted(areas(live).values()), len(live.world()["assets"])) == ([1.5, 6], 2)
    assert_routes_agree(live.project)


def test_a_combined_mesh_follows_its_inputs_until_history_is_deleted(live):
    cmds.polyUnite(cube("crate"), cube("lid"), name="both")
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("lid.scale", 2, 2, 2))
    cmds.delete("both", constructionHistory=True)
    cmds.delete("crate", "lid")
    assert (areas(live), live.names()) == ({"both": 6 + 24}, ["both"])


def test_the_cache_keeps_the_warning_that_history_is_animated(project):
    cmds.polyUnite(cube("crate"), cube("lid"))
    key("lid", "translateY", (1, 0), (5, 100))
    assert assert_routes_agree(project).codes == ["not-carried"]


def test_an_instance_keeps_its_faces_materials_when_saving_renumbers_it(project):
    cmds.instance(cube("crate"), name="copy")
    shade("copy.f[0]", (1, 0, 0))
    cmds.group("crate", name="shelf")
    export = assert_routes_agree(project)
    assert [len(export.components(name)["Mesh"]["shapes"][0]["materials"]) for name in ("crate", "copy")] == [1, 2]


def test_a_mesh_whose_faces_are_all_deleted_shows_nothing(live):
    cmds.delete(f"{cube('crate', history=True)}.f[0:5]")
    assert (areas(live), live.world()["assets"]) == ({}, {})


def test_a_deformed_mesh_is_smoothed_to_its_own_level(live):
    cmds.blendShape(cube("smile"), cube("face"))
    cmds.setAttr("faceShape.displaySmoothMesh", 2)
    cmds.setAttr("faceShape.smoothLevel", 3)
    export = export_from_maya(live.project)
    face = next(entity for entity in export.entities.values() if entity["name"] == "face")
    assert len(export.triangles(face)) == 6 * 4**3 * 2


@pytest.mark.parametrize("project", ["parallel-2026"], indirect=True)
def test_two_thousand_scattered_instances_share_one_mesh(live):
    cube("rock")
    for number in range(1, 2000):
        (copy,) = cmds.instance("rock", name=f"rock{number}")
        cmds.setAttr(f"{copy}.translateX", 100 * number)
    world = live.settled()
    places = sorted(entity["components"]["Transform"]["translation"][0] for entity in world["entities"])
    assert (places, len(world["assets"]), live.status.assets_sent) == (list(range(2000)), 1, 1)
