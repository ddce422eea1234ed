"""Commands, geometry, undo and files."""

import math

import maya.api.OpenMaya as om
import pytest
from maya import cmds
from standin_helpers import (
    area,
    flat,
    node,
    path,
    plug,
    reopen,
    save_as,
    shaders,
    shading_group,
    triangles,
    world_points,
)

pytestmark = pytest.mark.usefixtures("fresh_maya")

FRAME = """//Maya ASCII 2023 scene
currentUnit -l meter -a degree -t film;
createNode transform -n "frame";
createNode mesh -n "frameShape" -p "frame";
    setAttr -s 8 ".vt[0:7]" 0 0 0 3 0 0 3 3 0 0 3 0 1 1 0 1 2 0 2 2 0 2 1 0;
    setAttr -s 8 ".ed[0:7]" 0 1 0 1 2 0 2 3 0 3 0 0 4 5 0 5 6 0 6 7 0 7 4 0;
    setAttr ".fc[0]" -type "polyFaces" f 4 0 1 2 3 h 4 4 5 6 7;
    setAttr ".somethingNew" 7;
createNode fromAPlugIn -n "mystery";
"""


@pytest.mark.parametrize(
    ("command", "volume"), [("polyCube", 1), ("polySphere", 4.19), ("polyCylinder", 6.28), ("polyTorus", 4.93)]
)
def test_primitives_are_closed_and_face_outward(command, volume):
    found = triangles(path(getattr(cmds, command)()[0]))
    signed = sum(om.MMatrix([*a, 0, *b, 0, *c, 0, 0, 0, 0, 1]).det3x3() for a, b, c in found) / 6
    assert signed == pytest.approx(volume, rel=0.04)


def test_holes_units_and_unknown_things_survive_saving(tmp_path):
    (tmp_path / "frame.ma").write_text(FRAME)
    cmds.file(str(tmp_path / "frame.ma"), open=True)
    assert 'setAttr ".somethingNew" 7;' in reopen(tmp_path / "copy.ma")
    assert sum(map(area, triangles(path("frame")))) == pytest.approx(8e4)
    assert om.MFnMesh(path("frame")).getHoles() == ((0, (4, 5, 6, 7)),)
    assert list(om.MFnMesh(path("frame")).getAssignedUVs()[0]) == [0]
    assert shaders("frame") == [None]
    assert cmds.nodeType("mystery") == "fromAPlugIn"


def test_soft_edges_share_normals():
    cube = cmds.polyCube()[0]
    assert len(om.MFnMesh(path(cube)).getNormals()) == 24
    cmds.polySoftEdge(cube, angle=180)
    normals = om.MFnMesh(path(cube)).getNormals()
    assert [abs(axis) for axis in flat(normals)] == pytest.approx([1 / math.sqrt(3)] * 24)


def test_smoothing_a_cube_pulls_its_corners_to_five_ninths():
    cube = cmds.polyCube(width=2, height=2, depth=2)[0]
    cmds.setAttr(f"{cube}.smoothLevel", 1)
    smooth = om.MFnMesh(om.MFnMesh(path(cube)).generateSmoothMesh(om.MFnMeshData().create()))
    assert smooth.numPolygons == 24
    assert tuple(smooth.getPoints()[3])[:3] == pytest.approx((5 / 9,) * 3)


@pytest.mark.parametrize("order", range(6))
def test_parenting_and_freezing_leave_vertices_and_the_pivot_in_place(order):
    cube, group = cmds.polyCube(constructionHistory=order % 2)[0], cmds.group(empty=True)
    cmds.setAttr(f"{cube}.rotateOrder", order)
    cmds.xform(cube, translation=(1, 2, 3), rotation=(10, 20, 30), scale=(1, 2, 3))
    cmds.xform(group, translation=(5, 0, 0), rotation=(0, 40, 70), scale=(2, -1, 1))
    before = flat(world_points(cube))
    cmds.xform(cube, pivots=(4, 5, 6), worldSpace=True)
    cmds.parent(cube, group)
    cmds.makeIdentity(group, apply=True)
    assert cmds.getAttr(f"{cube}.scale") == [(1, 1, 1)]
    assert flat(world_points(cube)) == pytest.approx(before, abs=1e-5)
    assert cmds.xform(cube, query=True, rotatePivot=True, worldSpace=True) == pytest.approx([4, 5, 6])


def test_face_materials_follow_modelling_saving_and_deleting_history(tmp_path):
    cube = cmds.polyCube(constructionHistory=False)[0]
    cmds.sets(f"{cube}.f[0]", edit=True, forceElement=shading_group("red"))
    cmds.polyPoke(f"{cube}.f[0]")
    expected = ["red"] * 4 + ["initialShadingGroup"] * 5
    assert reopen(tmp_path / "a.ma").count(".vt[") == 1
    assert shaders(cube) == expected
    cmds.delete(cube, constructionHistory=True)
    assert "polyPoke" not in reopen(tmp_path / "a.ma")
    assert shaders(cube) == expected


def test_each_instance_keeps_its_material_when_numbers_shift(tmp_path):
    first = cmds.polyCube()[0]
    second, third = cmds.instance(first)[0], cmds.instance(first)[0]
    cmds.sets(third, edit=True, forceElement=shading_group("red"))
    cmds.delete(first)
    reopen(tmp_path / "a.ma")
    assert path(third).extendToShape().instanceNumber() == 1
    assert (shaders(second)[0], shaders(third)[0]) == ("initialShadingGroup", "red")


def test_a_blend_shape_moves_points_and_its_input_does_not():
    base, goal = cmds.polyCube()[0], cmds.polyCube(height=3)[0]
    blend = cmds.blendShape(goal, base)[0]
    cmds.setAttr(f"{blend}.weight[0]", 0.5)
    assert world_points(base)[0][1] == -1
    assert om.MFnMesh(plug(f"{blend}.input[0].inputGeometry").asMObject()).getPoints()[0].y == -0.5


@pytest.mark.parametrize(("tangent", "at_a_quarter"), [("linear", 2), ("flat", 1.25), ("auto", 1.25), ("step", 0)])
def test_keys_interpolate_by_their_tangents(tmp_path, tangent, at_a_quarter):
    mover = cmds.spaceLocator()[0]
    for frame in (0, 8):
        cmds.setKeyframe(
            mover,
            attribute="tx",
            time=frame,
            value=frame,
            inTangentType=tangent.replace("step", "flat"),
            outTangentType=tangent,
        )
    cmds.currentTime(8)
    cmds.playbackOptions(minTime=3)
    reopen(tmp_path / "a.ma")
    previous = om.MDGContext(om.MTime(2, om.MTime.uiUnit())).makeCurrent()
    assert path(mover).inclusiveMatrix()[12] == pytest.approx(at_a_quarter)
    previous.makeCurrent()
    assert path(mover).inclusiveMatrix()[12] == 8
    assert cmds.playbackOptions(query=True, minTime=True) == 3


def test_every_edit_undoes_and_redoes_to_the_same_file(tmp_path):
    def snapshot():
        return sorted(save_as(tmp_path / "a.ma").splitlines())

    edits = [
        lambda: cmds.polyCube(name="box"),
        lambda: cmds.move(1, 2, 3, "box.vtx[0:2]", relative=True),
        lambda: cmds.addAttr("box", longName="note", dataType="string"),
        lambda: cmds.setAttr("box.note", 'say "é";\n', type="string"),
        lambda: cmds.sets("box.f[1:2]", edit=True, forceElement="initialParticleSE"),
        lambda: cmds.polyPoke("box.f[1]"),
        lambda: cmds.group("box", name="stack"),
        lambda: cmds.duplicate("stack", name="copy"),
        lambda: cmds.instance("stack"),
        lambda: cmds.setKeyframe("stack.rotate"),
        lambda: cmds.createDisplayLayer("copy"),
        lambda: cmds.rename("copy|box", "crate"),
        lambda: cmds.pointConstraint("stack", "crate"),
        lambda: cmds.deleteAttr("crate.note"),
        lambda: cmds.spotLight(coneAngle=20),
        lambda: cmds.camera(),
        lambda: cmds.delete("stack", "copy"),
    ]
    states = [snapshot()]
    for edit in edits:
        edit()
        states.append(snapshot())
        assert states[-1] != states[-2]
    for step, expected in [*((cmds.undo, s) for s in states[-2::-1]), *((cmds.redo, s) for s in states[1:])]:
        step()
        assert snapshot() == expected


def test_a_chunk_is_one_undo_step_and_a_later_edit_destroys_redo():
    cmds.undoInfo(openChunk=True)
    cmds.spaceLocator(name="a")
    cmds.spaceLocator(name="b")
    cmds.undoInfo(closeChunk=True)
    cmds.undo()
    assert cmds.ls("a", "b") == []
    cmds.spaceLocator()
    assert cmds.undoInfo(query=True, redoQueueEmpty=True)


def test_dynamic_attributes_are_saved_as_maya_spells_them(tmp_path):
    cmds.spaceLocator()
    cmds.addAttr(longName="on", attributeType="bool", defaultValue=True)
    cmds.addAttr(longName="speed", defaultValue=90, softMinValue=-720, keyable=True)
    cmds.setAttr("locator1.speed", 45)
    lines = [line.strip() for line in save_as(tmp_path / "a.ma").splitlines()]
    assert 'addAttr -ci true -sn "on" -ln "on" -dv 1 -min 0 -max 1 -at "bool";' in lines
    assert 'addAttr -ci true -k true -sn "speed" -ln "speed" -dv 90 -smn -720 -at "double";' in lines
    assert 'setAttr -k on ".speed" 45;' in lines
    assert not any('".on"' in line for line in lines)


@pytest.fixture
def two_references(tmp_path):
    cmds.polyCube(name="box")
    cmds.addAttr("box", longName="own")
    save_as(tmp_path / "prop.ma")
    cmds.file(new=True)
    for namespace in "ab":
        cmds.file(str(tmp_path / "prop.ma"), reference=True, namespace=namespace)


def test_referenced_nodes_share_uuids_and_are_read_only(two_references):
    assert cmds.ls(cmds.ls("a:box", uuid=True)) == ["a:box", "b:box"]
    for refused in (
        lambda: cmds.delete("a:box"),
        lambda: cmds.rename("a:box", "x"),
        lambda: cmds.deleteAttr("a:box.own"),
    ):
        with pytest.raises(RuntimeError):
            refused()


def test_reference_edits_survive_unloading_and_saving(two_references, tmp_path):
    cmds.move(1, 2, 3, "a:box")
    cmds.addAttr("a:box", longName="links", attributeType="message", multi=True)
    for index, target in enumerate(["b:box", cmds.spaceLocator()[0], "a:boxShape"]):
        cmds.connectAttr(f"{target}.message", f"a:box.links[{index}]")
    cmds.sets("a:box", edit=True, forceElement=shading_group("red"))
    cmds.group("a:box", name="props")
    handle = om.MObjectHandle(node("a:box"))
    cmds.file(unloadReference="aRN")
    assert '2 "|props|a:box" "translate" " -type \\"double3\\" 1 2 3"' in reopen(tmp_path / "level.ma")
    assert not cmds.referenceQuery("aRN", isLoaded=True)
    cmds.file(loadReference="aRN")
    reopen(tmp_path / "level.ma")
    assert not handle.isAlive()
    assert cmds.getAttr("|props|a:box.translate") == [(1, 2, 3)]
    assert sorted(cmds.listConnections("a:box.links", shapes=True)) == ["a:boxShape", "b:box", "locator1"]
    assert (shaders("a:box")[0], shaders("b:box")[0]) == ("red", "initialShadingGroup")
    cmds.file(removeReference=True, referenceNode="bRN")
    assert cmds.ls("b:*", "bRN") == []


def test_importing_gives_new_uuids(tmp_path):
    cmds.polyCube(name="box")
    save_as(tmp_path / "prop.ma")
    cmds.file(str(tmp_path / "prop.ma"), i=True)
    assert len(set(cmds.ls("box", "box1", uuid=True))) == 2


def test_an_enum_from_a_file_takes_the_choices_that_it_gains(tmp_path):
    cmds.addAttr(cmds.group(empty=True, name="door"), longName="mode", attributeType="enum", enumName="Swing:Slide")
    cmds.file(rename=str(tmp_path / "door.ma"))
    cmds.file(cmds.file(save=True), open=True)
    cmds.addAttr("door.mode", edit=True, enumName="Swing:Slide:Lift")
    cmds.setAttr("door.mode", 2)
    assert cmds.getAttr("door.mode", asString=True) == "Lift"
