"""Each kind of edit reaches the viewer's ECS world through callbacks alone, and so do its undo and redo."""

import math

import pytest
import sacbe_maya
from levels import save_as
from live_scene import cube, key, shade
from maya import cmds
from PIL import Image
from viewer_process import entity_named, wait_for


def assert_undo_and_redo_follow(live, edit):
    before = live.settled()
    cmds.undoInfo(openChunk=True)
    edit()
    cmds.undoInfo(closeChunk=True)
    after = live.settled()
    assert after != before
    cmds.undo()
    assert live.settled() == before
    cmds.redo()
    assert live.settled() == after
    return after


def material_of(live, name):
    return live.components(name)["Mesh"]["shapes"][0]["materials"][0]


def test_creating_and_deleting(live):
    assert live.names() == []
    assert_undo_and_redo_follow(live, lambda: cmds.group(cube("crate"), name="stack"))
    assert live.names() == ["crate", "stack"]
    assert assert_undo_and_redo_follow(live, lambda: cmds.delete("stack")) == {
        **live.world(),
        "entities": [],
        "assets": {},
    }


def test_a_node_that_undo_brought_back_is_still_followed(live):
    cmds.delete(cube("crate"))
    live.settled()
    cmds.undo()
    live.settled()
    cmds.setAttr("crate.translateX", 50)
    assert live.components("crate")["Transform"]["translation"] == [0.5, 0, 0]


def test_renaming_and_reparenting_keep_the_entity(live):
    cube("crate")
    cmds.move(0, 100, 0, cmds.group(empty=True, name="shelf"))
    crate = entity_named(live.settled(), "crate")["id"]
    assert_undo_and_redo_follow(live, lambda: cmds.rename("crate", "box"))
    world = assert_undo_and_redo_follow(live, lambda: cmds.parent("box", "shelf"))
    box = entity_named(world, "box")
    assert (box["id"], box["parent"]) == (crate, entity_named(world, "shelf")["id"])
    assert box["components"]["Transform"]["translation"] == [0, -1, 0]


def test_transforms_are_in_metres_whatever_the_scenes_units(live):
    cube("crate")
    cmds.currentUnit(linear="in", angle="rad")
    assert_undo_and_redo_follow(
        live, lambda: cmds.xform("crate", translation=(100, 0, 0), rotation=(0, math.pi / 3, 0))
    )
    transform = live.components("crate")["Transform"]
    assert transform["translation"] == [2.54, 0, 0]
    assert transform["rotation"] == pytest.approx([0, 0.5, 0, math.sqrt(0.75)])


def test_a_frozen_door_keeps_its_origin_on_its_hinge(live):
    cmds.move(300, 0, 0, cube("door"))
    cmds.xform("door", pivots=(250, 0, 0), worldSpace=True)
    assert_undo_and_redo_follow(live, lambda: cmds.makeIdentity("door", apply=True, translate=True))
    assert live.components("door")["Transform"]["translation"] == [2.5, 0, 0]


def test_visibility_and_display_layers(live):
    cube("crate")
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("crate.visibility", False))
    assert live.components("crate")["Visibility"] == {"visible": False}
    cmds.setAttr("crate.visibility", True)
    cmds.editDisplayLayerMembers(cmds.createDisplayLayer(name="props", empty=True), "crate", noRecurse=True)
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("props.visibility", False))
    assert live.components("crate")["Visibility"] == {"visible": False}


def test_mesh_edits_send_that_mesh_alone(live):
    cube("crate", history=True)
    cube("other", size=30)
    live.settled()
    sent = live.status.assets_sent
    cmds.move(0, 20, 0, "crate.vtx[2]", relative=True)
    live.settled()
    assert live.status.assets_sent == sent + 1
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("polyCube1.width", 40))
    assert_undo_and_redo_follow(live, lambda: cmds.polyPoke("crate.f[0]", translateZ=10))
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("otherShape.displaySmoothMesh", 2))


def test_materials_and_their_colours(live):
    cube("crate")
    cmds.colorManagementPrefs(edit=True, renderingSpaceName="scene-linear Rec.709-sRGB")
    shader = shade("crate", (1, 0, 0))
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr(f"{shader}.colorG", 0.5))
    assert material_of(live, "crate")["base_color"] == [0.8, 0.4, 0]
    assert_undo_and_redo_follow(live, lambda: shade("crate.f[2:3]", (0, 0, 1), "standardSurface"))
    materials = live.components("crate")["Mesh"]["shapes"][0]["materials"]
    assert [material["base_color"] for material in materials] == [[0.8, 0.4, 0], [0, 0, 1]]


def test_a_texture_saved_in_another_program_is_followed(live):
    image = live.project / "wood.png"
    Image.new("RGB", (2, 2), "red").save(image)
    file = cmds.shadingNode("file", asTexture=True)
    cmds.setAttr(f"{file}.fileTextureName", str(image), type="string")
    cmds.connectAttr(f"{file}.outColor", f"{shade(cube('crate'), (1, 1, 1))}.color")
    assert material_of(live, "crate")["base_color_texture"]["image"] == "wood.png"
    before = live.world()["assets"]["wood.png"]
    Image.new("RGB", (4, 4), "green").save(image)
    wait_for(lambda: live.world()["assets"].get("wood.png", before) != before)


def test_lights(live):
    shape = cmds.spotLight(name="lamp", coneAngle=60)
    lamp = cmds.listRelatives(shape, parent=True)[0]
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr(f"{shape}.intensity", 2))
    light = live.components(lamp)["Light"]
    assert (light["kind"], light["outer_angle_deg"], light["intensity"]) == (
        "Spot",
        30,
        pytest.approx(2 * math.pi, 1e-5),
    )


def test_components(live):
    cube("fan")
    assert_undo_and_redo_follow(live, lambda: sacbe_maya.add_component("Spinner", "fan"))
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("fan.sacbe_Spinner_axis__x", 1))
    assert live.components("fan")["Spinner"] == {"axis": [1, 1, 0], "speed": 90}
    assert_undo_and_redo_follow(live, lambda: sacbe_maya.remove_component("Spinner", "fan"))
    assert_undo_and_redo_follow(live, lambda: sacbe_maya.set_editor_only(True, "fan"))
    assert live.names() == []


def test_instances_share_a_mesh_and_may_differ_in_material(live):
    cmds.group(cube("chair"), name="set")
    world = assert_undo_and_redo_follow(live, lambda: cmds.instance("set", name="copy"))
    assert (live.names(), len(world["assets"])) == (["chair", "chair", "copy", "set"], 1)
    assert_undo_and_redo_follow(live, lambda: shade("|copy|chair", (1, 0, 0)))
    cmds.group("copy", name="room")
    meshes = [it["components"]["Mesh"] for it in live.settled()["entities"] if it["name"] == "chair"]
    assert len({mesh["shapes"][0]["materials"][0]["name"] for mesh in meshes}) == 2


def test_a_constrained_node_follows_its_targets_parent(live):
    cmds.group(cmds.spaceLocator(name="target"), name="cart")
    cmds.pointConstraint("target", cube("crate"))
    assert_undo_and_redo_follow(live, lambda: cmds.setAttr("cart.translateZ", 200))
    assert live.components("crate")["Transform"]["translation"] == [0, 0, 2]


def test_the_playhead_is_not_authored_but_keys_are(live):
    cmds.playbackOptions(minTime=1, maxTime=25)
    key(cube("lift"), "translateY", (1, 100), (25, 300))
    authored = live.settled()
    cmds.currentTime(13)
    assert live.settled() == authored
    assert_undo_and_redo_follow(live, lambda: key("lift", "translateY", (25, 500)))
    lift = live.components("lift")
    assert (lift["Transform"]["translation"], lift["Clip"]["tracks"][0]["values"]) == ([0, 1, 0], [0, 1, 0, 0, 5, 0])
    cmds.playbackOptions(minTime=13)
    assert live.components("lift")["Transform"]["translation"] == [0, 3, 0]


def test_a_deformed_mesh_is_carried_undeformed(live):
    cube("face")
    cmds.move(0, 50, 0, f"{cube('smile')}.vtx[2]", relative=True)
    undeformed = live.components("face")["Mesh"]
    cmds.setAttr(f"{cmds.blendShape('smile', 'face')[0]}.weight[0]", 1)
    assert live.components("face")["Mesh"] == undeformed
    assert [it["code"] for it in sacbe_maya.diagnostics()] == ["deformer-ignored"]


def test_the_scenes_scale_and_up_axis(live):
    cmds.move(1, 2, 3, cube("crate"))
    sacbe_maya.set_scale(100)
    cmds.upAxis(axis="z")
    assert live.components("crate")["Transform"]["translation"] == [1, 3, -2]


def test_opening_another_scene_replaces_the_level(live):
    cube("crate")
    first = save_as(live.project / "scenes/first.ma")
    before = live.settled()
    cmds.file(new=True, force=True)
    cube("barrel")
    assert live.names() == ["barrel"]
    cmds.file(str(first), open=True, force=True)
    assert live.settled() == before


def test_references_come_and_go(live):
    cube("door")
    door = save_as(live.project / "scenes/door.ma")
    cmds.file(new=True, force=True)
    for namespace in "ab":
        cmds.file(str(door), reference=True, namespace=namespace)
    both = live.settled()
    assert live.names() == ["a:door", "b:door"]
    cmds.file(unloadReference="aRN")
    assert live.names() == ["b:door"]
    cmds.file(loadReference="aRN")
    assert live.settled() == both
