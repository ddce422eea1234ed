"""Every type of field, stored in Maya and read back by both routes, and the project's schema file."""

import json

import pytest
import sacbe
import sacbe_maya
from doors import door_fields, write_schema
from levels import assert_routes_agree, export_from_file, export_from_maya, save_as
from live_scene import LiveScene, cube
from maya import cmds
from viewer_process import entity_named


def test_every_default_comes_back_through_both_routes(project, door):
    export = assert_routes_agree(project)
    expected = {it["name"]: it["default"] for it in door_fields()}
    assert export.components("door")["Door"] == {**expected, "frame": entity_named(export.level, "frame")["id"]}
    assert export.codes == []


def test_every_edit_comes_back_through_both_routes(project, door):
    cmds.currentUnit(linear="m", angle="rad")
    for attribute, value in {
        "locked": False,
        "speed": 1 / 3,
        "uses": 7,
        "size__y": -0.0,
        "tint__g": 0.1,
        "mode": 0,
    }.items():
        cmds.setAttr(f"door.sacbe_Door_{attribute}", value)
    for attribute, text in {"sign": '"; quit -f; "', "keys__json": '[{"$link": 5}]', "delay__json": "0.1"}.items():
        cmds.setAttr(f"door.sacbe_Door_{attribute}", text, type="string")
    cmds.connectAttr("door.message", "door.sacbe_Door_keys__links[5]")
    export = assert_routes_agree(project)
    expected = {
        "locked": False,
        "speed": 0.33333334,
        "uses": 7,
        "size": [1, 0],
        "tint": [1, 0.1, 0.25],
        "mode": "Swing",
    }
    expected |= {"sign": '"; quit -f; "', "keys": [entity_named(export.level, "door")["id"]], "delay": 0.1}
    assert {name: export.components("door")["Door"][name] for name in expected} == expected


def test_a_changed_default_or_a_reordered_enum_changes_no_scene(project, door):
    before = export_from_maya(project).components("door")
    write_schema(project, door_fields(modes=("Lift", "Fold", "Swing", "Slide"), speed=5.0))
    assert assert_routes_agree(project).components("door") == before


def test_a_component_that_the_game_lacks_is_kept_and_named(project, door):
    (project / "sacbe.schema.json").unlink()
    export = assert_routes_agree(project)
    assert (export.codes, export.components("door")["Door"]["mode"]) == (["unknown-component"], "Slide")


def test_each_copy_of_a_reference_has_its_own_links_and_overrides(project, door):
    source = save_as(project / "scenes/door.ma")
    cmds.file(new=True, force=True)
    for namespace in "abc":
        cmds.file(str(source), reference=True, namespace=namespace)
    cmds.setAttr("b:door.sacbe_Door_speed", 2)
    sacbe_maya.remove_component("Door", "c:door")
    sacbe_maya.add_component("Spinner", "c:door")
    export = assert_routes_agree(project)
    for namespace, speed in [("a", 0.1), ("b", 2)]:
        found = export.components(f"{namespace}:door")["Door"]
        assert (found["speed"], found["frame"]) == (speed, entity_named(export.level, f"{namespace}:frame")["id"])
    assert sorted(export.components("c:door")) == ["Mesh", "Spinner", "Transform", "Visibility"]
    sacbe_maya.add_component("Door", "c:door")
    assert sacbe_maya.components_on("c:door") == ["Door", "Spinner"]


def test_a_cut_link_is_reported(project, door):
    cmds.delete("frame")
    assert export_from_file(save_as(project / "scenes/a.ma"), project).codes == ["empty-link"]


def test_an_unknown_component_is_refused_by_name(project):
    with pytest.raises(sacbe.Error, match='no component "Dor"'):
        sacbe_maya.add_component("Dor", cube("door"))


def test_connecting_keeps_the_viewers_schema_in_the_project(live):
    assert (
        json.loads((live.project / "sacbe.schema.json").read_text())["components"]
        == sacbe.builtin_schema()["components"]
    )


def test_another_games_viewer_leaves_the_projects_schema_alone(project, door, viewer):
    before = (project / "sacbe.schema.json").read_bytes()
    with LiveScene(viewer, project) as live:
        assert live.components("door")["Door"]["mode"] == "Slide"
    assert (project / "sacbe.schema.json").read_bytes() == before
    assert "Door" in sacbe_maya.component_types()


@pytest.mark.parametrize("command", ["addAttr", "deleteAttr", "setAttr"])
def test_an_edit_that_maya_refuses_on_the_second_object_is_taken_back_from_the_first(project, monkeypatch, command):
    from sacbe_maya.panel.writing import change_field

    nodes, real = [f"|{cmds.createNode('transform', name=name)}" for name in "ab"], getattr(cmds, command)
    sacbe_maya.add_component("Spinner", nodes)
    edit = {
        "addAttr": lambda: sacbe_maya.add_component("PlayerStart", nodes),
        "deleteAttr": lambda: sacbe_maya.remove_component("Spinner", nodes),
        "setAttr": lambda: change_field(nodes, "Spinner", "speed", lambda speed: speed + 1),
    }[command]
    before = cmds.listAttr("a", userDefined=True), cmds.getAttr("a.sacbe_Spinner_speed")

    def refuse_second(name, *values, **flags):
        if name.startswith("|b"):
            raise RuntimeError("it is in a locked container")
        real(name, *values, **flags)

    monkeypatch.setattr(cmds, command, refuse_second)
    with pytest.raises(sacbe.Error, match="nothing has changed: it is in a locked container"):
        edit()
    assert (cmds.listAttr("a", userDefined=True), cmds.getAttr("a.sacbe_Spinner_speed")) == before
