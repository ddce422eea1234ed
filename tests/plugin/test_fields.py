"""Reading and setting fields."""

import pytest
import sacbe
import sacbe_maya
from doors import door_fields, field, write_schema
from levels import assert_routes_agree, save_as
from live_scene import cube
from maya import cmds
from sacbe_maya import FieldState, field_state, get_component, set_field
from viewer_process import entity_named

EDITS = {
    "locked": False,
    "speed": 2.5,
    "uses": 7,
    "coins": 4_000_000_001,
    "seed": 2**64 - 1,
    "sign": '"; quit; ñ',
    "size": [3, 4],
    "tint": [0.1, 0.2, 0.3],
    "turn": [0, 1, 0, 0],
    "mode": "Swing",
    "frame": "|door",
    "keys": ["|frame", None, "|door"],
    "delay": 0.25,
    "tags": {"frame": False},
}


def test_every_type_is_set_read_back_and_exported(project, door):
    for name, value in EDITS.items():
        before = get_component("door", "Door")
        set_field("Door", name, value, "door")
        assert get_component("door", "Door") == {**before, name: value}
        cmds.undo()
        assert get_component("door", "Door") == before
        cmds.redo()
    export = assert_routes_agree(project)
    frame, itself = (entity_named(export.level, name)["id"] for name in ("frame", "door"))
    expected = {**EDITS, "frame": itself, "keys": [frame, None, itself]}
    assert {name: export.components("door")["Door"][name] for name in EDITS} == expected


def test_nested_links_follow_a_rename_and_unused_slots_are_cleared(project):
    stop = {"kind": "enum", "variants": [{"name": "At", "fields": [field("to", "entity", None)]}, {"name": "Home"}]}
    write_schema(project, [field("stops", "list", [], item=stop)])
    sacbe_maya.add_component("Door", cube("door"))
    set_field("Door", "stops", [{"At": {"to": cube("a")}}, "Home", {"At": {"to": cube("b")}}], "door")
    cmds.rename("b", "c")
    assert get_component("door", "Door")["stops"] == [{"At": {"to": "|a"}}, "Home", {"At": {"to": "|c"}}]
    set_field("Door", "stops", [{"At": {"to": "c"}}], "door")
    assert cmds.listConnections("door.sacbe_Door_stops__links") == ["c"]


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("speed", "fast", "expected a finite number"),
        ("speed", float("nan"), "expected a finite number"),
        ("uses", 1.5, "whole number"),
        ("mode", "Fold", "one of Swing, Slide"),
        ("keys", ["frame", "nobody"], "'nobody' names 0 nodes"),
        ("sped", 1, "no field"),
    ],
)
def test_a_wrong_value_is_refused_by_name(door, name, value, reason):
    before = get_component("door", "Door")
    with pytest.raises(sacbe.Error, match=rf"\|door: Door.{name}: .*{reason}"):
        set_field("Door", name, value, "door")
    assert get_component("door", "Door") == before


def test_one_locked_or_driven_node_stops_the_whole_edit_but_keys_do_not(door):
    sacbe_maya.add_component("Door", cube("gate"))
    cmds.setAttr("gate.sacbe_Door_axis__y", lock=True)
    cmds.connectAttr("frame.translateX", "gate.sacbe_Door_speed")
    cmds.setKeyframe("gate.sacbe_Door_uses")
    states = [field_state("gate", "Door", name) for name in ("axis", "speed", "uses", "frame")]
    assert states == [FieldState(locked=True), FieldState(driven=True), FieldState(keyed=True), FieldState()]
    before = get_component("door", "Door")
    for name, value, reason in [("axis", [1, 0, 0], "locked"), ("speed", 3, "driven")]:
        with pytest.raises(sacbe.Error, match=f"gate: Door.{name}: it is {reason}"):
            set_field("Door", name, value, ["door", "gate"])
    assert get_component("door", "Door") == before
    set_field("Door", "uses", 9, ["door", "gate"])
    assert get_component("gate", "Door")["uses"] == 9


def test_broken_text_is_shown_until_it_is_reset(door):
    cmds.setAttr("door.sacbe_Door_tags__json", "{oops", type="string")
    assert get_component("door", "Door")["tags"] == "{oops"
    assert "not JSON" in field_state("door", "Door", "tags").problem
    sacbe_maya.reset_field("Door", "tags", "door")
    assert (get_component("door", "Door")["tags"], field_state("door", "Door", "tags")) == ({"a": True}, FieldState())


def test_a_drag_is_one_undo_step_and_may_leave_the_range(project):
    write_schema(project, [{**field("speed", "f32", 1.0), "max": 5}])
    sacbe_maya.add_component("Door", cube("door"))
    with sacbe_maya.Gesture("Drag"):
        for speed in range(2, 9):
            set_field("Door", "speed", speed, "door")
    assert get_component("door", "Door") == {"speed": 8}
    cmds.undo()
    assert get_component("door", "Door") == {"speed": 1}


def test_a_file_in_the_project_is_stored_relative_to_it(project, door):
    set_field("Door", "sound", str(project / "sound" / "creak.wav"), "door")
    assert cmds.getAttr("door.sacbe_Door_sound") == "sound/creak.wav"


def test_an_older_node_is_edited_where_it_keeps_its_values(project, door):
    set_field("Door", "speed", 3, "door")
    fields = door_fields(modes=("Lift", "Slide", "Swing"))
    fields[1] |= {"name": "rate", "renamed_from": ["speed"]}
    write_schema(project, [*fields, field("mass", "f32", 9.0)], name="Gate", renamed_from=["Door"])
    set_field("Gate", "mass", 2, "door")
    set_field("Gate", "mode", "Lift", "door")
    sacbe_maya.add_component("Gate", "door")
    assert sacbe_maya.components_on("door") == ["Gate"]
    export = assert_routes_agree(project)
    found = export.components("door")["Gate"]
    assert (found["rate"], found["mass"], found["mode"], export.codes) == (3, 2, "Lift", [])


def test_twelve_referenced_doors_keep_their_own_links_and_one_override(project, door):
    set_field("Door", "keys", ["frame"], "door")
    source = save_as(project / "scenes/door.ma")
    cmds.file(new=True, force=True)
    for copy in range(12):
        cmds.file(str(source), reference=True, namespace=f"d{copy}")
    set_field("Door", "speed", 2, "d7:door")
    cmds.file(str(save_as(project / "scenes/hall.ma")), open=True, force=True)
    export = assert_routes_agree(project)
    doors = [export.components(f"d{copy}:door")["Door"] for copy in range(12)]
    frames = [entity_named(export.level, f"d{copy}:frame")["id"] for copy in range(12)]
    assert [it["speed"] for it in doors] == [0.1] * 7 + [2] + [0.1] * 4
    assert [(it["frame"], *it["keys"]) for it in doors] == list(zip(frames, frames))
    assert len(set(frames)) == 12


def test_a_colleague_without_the_plug_in_loses_nothing(project, door):
    for name, value in EDITS.items():
        set_field("Door", name, value, "door")
    cmds.setKeyframe("door.sacbe_Door_speed")
    before, scene = get_component("door", "Door"), save_as(project / "scenes/hall.ma")
    plugin = cmds.pluginInfo("sacbe_plugin", query=True, path=True)
    cmds.unloadPlugin("sacbe_plugin")
    cmds.file(str(scene), open=True, force=True)
    cmds.rename("frame", "arch")
    cmds.setAttr("door.sacbe_Door_uses", 8)
    cmds.file(save=True)
    assert "sacbe_plugin" not in scene.read_text(encoding="utf-8")
    cmds.loadPlugin(plugin)
    cmds.file(str(scene), open=True, force=True)
    assert get_component("door", "Door") == {**before, "uses": 8, "keys": ["|arch", None, "|door"]}
    assert field_state("door", "Door", "speed").keyed
