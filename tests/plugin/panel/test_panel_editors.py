"""Each type of field, edited with the mouse and the keyboard."""

import json
import math

import pytest
from castle import fields
from designer import APP, PLAIN, Qt, QtCore, QTest, QtGui, QtWidgets, door, last_step
from doors import field, write_schema
from maya import cmds


def test_a_typed_number_is_one_undo_step_that_the_keyboard_undoes(designer):
    assert designer.shown("Door.speed") == "0.1"
    assert "m/s" in designer.texts()
    designer.type("Door.speed", "2.5")
    assert cmds.getAttr("door1.sacbe_Door_speed") == 2.5
    designer.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert designer.shown("Door.speed") == "0.1"


def test_looking_at_values_writes_nothing(designer):
    cmds.setAttr("door1.sacbe_Door_speed", 1 / 3)
    designer.set("sign", "two\r\nlines\N{NO-BREAK SPACE}" + "x" * 40_000)
    designer.set("rest_pose", [0.1, 0.2, 0.3, 0.9])
    cmds.flushUndo()
    for name in ("Door.speed", "Door.sign", "Door.rest_pose.degrees.1", "Door.glow.2", "Door.opened_by"):
        designer.click(name)
        designer.press(Qt.Key.Key_Return)
    designer.type("Door.speed", "3", enter=False)
    designer.press(Qt.Key.Key_Escape)
    for name in ("Door.glow:swatch", "Door.sign:more"):
        designer.click(name)
        designer.answer()
    for name in ("Door.speed:slider", "Door.motion"):
        at, turn = QtCore.QPointF(5, 5), QtCore.QPoint(0, -120)
        wheel = QtGui.QWheelEvent(
            at, at, turn, turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        APP.sendEvent(designer[name], wheel)
    assert cmds.undoInfo(query=True, undoQueueEmpty=True)
    assert designer.shown("Door.speed") == "0.33333334"
    assert designer.shown("Door.sign") == door("sign")


def test_a_drag_is_live_and_one_undo_step(designer):
    before = last_step()
    designer.drag("Door.speed:slider", 0.1, 0.3, 0.5, release=False)
    assert (door("speed"), designer.shown("Door.speed")) == (2, "2")
    QTest.mouseRelease(designer["Door.speed:slider"], Qt.MouseButton.LeftButton)
    designer.undo()
    assert (designer.shown("Door.speed"), last_step()) == ("0.1", before)
    designer.drag("Door.uses:slider", 0.5, 7)
    assert door("uses") == 10


def test_a_value_outside_its_range_is_kept_and_marked(designer):
    designer.type("Door.speed", "9")
    assert door("speed") == 9
    assert "Above the range" in designer["Door.speed"].toolTip()
    assert designer["Door.speed"].styleSheet()
    designer.click("Door.speed:reset")
    assert door("speed") == pytest.approx(0.1)
    assert not designer["Door.speed"].styleSheet()
    assert designer.find("Door.speed:reset") is None


def test_what_a_field_cannot_hold_is_refused_with_the_reason(designer):
    before = last_step()
    for name, text, words in [
        ("speed", "fast", "not a number"),
        ("speed", "nan", "all that this field can hold"),
        ("speed", "1e39", "all that this field can hold"),
        ("uses", "1.5", "whole number"),
        ("uses", "256", "0 to 255"),
        ("opened_by", "nobody", "no object is named"),
    ]:
        designer.type(f"Door.{name}", text)
        assert words in designer.shown("message")
    assert (last_step(), designer.shown("Door.uses")) == (before, "3")


def test_booleans_text_and_options(designer):
    designer.click("Door.locked")
    designer.type("Door.sign", "Keep out", enter=False)
    designer.click("Door.close_after:set")  # Leaving a box commits it.
    designer.type("Door.close_after.value", "0.30000000000000004")
    assert (door("locked"), door("sign"), door("close_after")) == (True, "Keep out", 0.1 + 0.2)
    designer.click("Door.close_after:set")
    assert door("close_after") is None
    assert designer.find("Door.close_after.value") is None


def test_rotations_are_degrees_and_stay_as_typed(designer):
    designer.type("Door.rest_pose.degrees.1", "120")
    assert door("rest_pose") == pytest.approx([0, math.sqrt(3) / 2, 0, 0.5])
    assert [designer.shown(f"Door.rest_pose.degrees.{axis}") for axis in range(3)] == ["0", "120", "0"]
    for rotation, degrees in [([0.5, 0.5, 0.5, 0.5], ["90", "0", "90"]), ([0.5, 0.5, -0.5, 0.5], ["90", "90", "0"])]:
        designer.set("rest_pose", rotation)
        assert [designer.shown(f"Door.rest_pose.degrees.{axis}") for axis in range(3)] == degrees


def test_colours_are_linear_and_swatches_srgb(designer):
    swatch = designer["Door.glow:swatch"].grab().toImage()
    assert swatch.pixelColor(swatch.rect().center()).name() == "#ffbc89"
    designer.set("glow", [4, 0, 0])
    designer.click("Door.glow:swatch")
    designer.dialog().setCurrentColor(QtGui.QColor("#ff8000"))
    designer.answer()
    assert door("glow") == pytest.approx([4, 4 * 0.21586, 0], abs=1e-4)


def test_a_chosen_file_is_relative_to_the_project(designer, gui):
    gui.answer("fileDialog2", designer.project / "sound/creak.ogg")
    designer.click("Door.sound:more")
    gui.answer("fileDialog2", designer.project.parent / "elsewhere.ogg")
    designer.click("Door.sound:more")
    assert "outside the project" in designer.shown("message")
    assert door("sound") == "sound/creak.ogg"


def test_an_enum_shows_the_fields_of_its_variant(designer):
    designer.choose("Door.motion", "Swing")
    designer.type("Door.motion.Swing.limit", "30")
    designer.choose("Door.motion", "Swing")
    assert door("motion") == {"Swing": {"limit": 30}}
    designer.choose("Door.motion", "Slide")
    assert door("motion") == {"Slide": {"by": [1, 0, 0]}}
    assert designer.find("Door.motion.Swing.limit") is None


def test_list_items_are_added_reordered_and_removed(designer):
    for place in range(3):
        designer.click("Door.stops:add")
        designer.type(f"Door.stops.{place}.angle", str(place + 1))
    designer.click("Door.stops.2:up")
    designer.click("Door.stops.0:up")
    designer.click("Door.stops.0:remove")
    assert door("stops") == [{"angle": 3, "wait": 1}, {"angle": 2, "wait": 1}]
    assert designer.find("Door.stops.2.angle") is None


def test_a_long_list_is_shown_in_parts(designer):
    designer.set("prices", {f"item{number:03}": number for number in range(500)})
    assert designer.find("Door.prices.item030") is None
    designer.click("Door.prices:more")
    designer.type("Door.prices.item030", "7")
    assert (len(door("prices")), door("prices")["item030"]) == (500, 7)


def test_a_map_key_is_renamed_but_never_over_another(designer):
    designer.click("Door.prices:add")
    designer.click("Door.prices:add")
    designer.type("Door.prices.key1", "18446744073709551615")
    designer.type("Door.prices.key1:key", "gold")
    designer.type("Door.prices.key2:key", "gold")
    assert "already has" in designer.shown("message")
    designer.click("Door.prices.key2:remove")
    assert door("prices") == {"gold": 2**64 - 1}


def test_matrices_arrays_and_lists_of_links(designer):
    identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    more = [
        field("warp", "mat4", identity),
        field("pair", "list", [False, False], item={"kind": "bool"}, length=2),
        field("keys", "list", [], item={"kind": "entity"}),
    ]
    write_schema(designer.project, more)
    designer.until(lambda: designer.find("Door.warp.12"))
    designer.type("Door.warp.12", "5")
    designer.click("Door.pair.1")
    designer.click("Door.keys:add")
    designer.type("Door.keys.0", "|lever")
    assert (door("warp")[12:], door("pair"), door("keys")) == ([5, 0, 0, 1], [False, True], ["|lever"])
    assert designer.find("Door.pair:add") is None


def test_a_link_is_picked_without_losing_the_door(designer):
    designer.click("Door.opened_by:pick")
    designer.select("lever")
    assert (door("opened_by"), cmds.ls(selection=True), designer.shown("subject")) == ("|lever", ["door1"], "door1")
    designer.click("Door.opened_by:clear")
    assert door("opened_by") is None
    designer.undo()
    designer.click("Door.opened_by:select")
    assert (cmds.ls(selection=True), designer.shown("subject")) == (["lever"], "lever")


def test_a_pinned_panel_links_to_the_selection(designer):
    designer.click("Pin")
    designer.select("lever")
    designer.click("Door.opened_by:pick")
    assert (door("opened_by"), designer.shown("subject")) == ("|lever", "door1")
    designer.click("Pin")
    assert designer.shown("subject") == "lever"


def test_a_link_is_found_by_part_of_its_name(designer):
    cmds.createNode("transform", name="lever", parent="door2", skipSelect=True)
    designer.type("Door.opened_by", "EVE", enter=False)
    matches = APP.activePopupWidget()
    paths = [matches.model().index(row, 0).data() for row in range(matches.model().rowCount())]
    assert sorted(paths) == ["|door2|lever", "|lever"]
    designer.click_row(matches, paths.index("|door2|lever"))
    assert (door("opened_by"), designer.shown("Door.opened_by")) == ("|door2|lever", "lever")


def test_editing_part_of_a_mixed_value_leaves_each_objects_other_parts(designer):
    designer.set("hinge", [1, 2, 3])
    designer.set("locked", True)
    designer.set("motion", {"Swing": {"limit": 10}})
    designer.set("stops", [{"angle": 1, "wait": 2}])
    designer.set("stops", [{"angle": 3, "wait": 4}, {"angle": 5, "wait": 6}], "door2")
    designer.select("lever", "door2", "door1")
    assert [designer.shown(f"Door.{it}") for it in ("hinge.0", "motion", "uses")] == ["[mixed]", "[mixed]", "3"]
    assert designer["Door.locked"].checkState() == Qt.CheckState.PartiallyChecked
    assert {"door1 and 2 more", "on 2 of 3"} <= set(designer.texts())

    designer.type("Door.stops.0.angle", "9")
    designer.choose("Door.motion", "Swing")
    designer.click("Door.locked")
    designer.type("Door.hinge.1", "7")
    both = {it: [door(it), door(it, "door2")] for it in ("hinge", "stops", "motion", "locked")}
    assert both == {
        "hinge": [[1, 7, 3], [0, 7, 0]],
        "stops": [[{"angle": 9, "wait": 2}], [{"angle": 9, "wait": 4}, {"angle": 5, "wait": 6}]],
        "motion": [{"Swing": {"limit": 10}}, {"Swing": {"limit": 90}}],
        "locked": [True, True],
    }
    designer.undo()
    assert [door("hinge"), door("hinge", "door2")] == [[1, 2, 3], [0, 1, 0]]
    designer.click("Door.stops:match")
    assert door("stops", "door2") == [{"angle": 9, "wait": 2}]


def test_a_locked_field_cannot_be_edited_and_a_keyed_one_is_keyed_again(designer):
    cmds.setAttr("door1.sacbe_Door_uses", lock=True)
    cmds.currentTime(1)
    designer.menu("Door.speed:name", "Set Key")
    assert [designer[f"Door.{it}:state"].property("state") for it in ("uses", "speed")] == ["locked", "keyed"]
    assert not designer["Door.uses"].isEnabled()
    cmds.currentTime(10)
    designer.type("Door.speed", "3")
    cmds.currentTime(1)
    designer.until(lambda: designer.shown("Door.speed") == "0.1")
    assert cmds.getAttr("door1.sacbe_Door_speed", time=10) == 3


def test_what_the_game_does_not_know_is_read_only_and_kept(designer):
    cmds.setAttr("door1.sacbe_Door_stops__json", '[{"angle": 1, "wait": 2, "squeak": true}]', type="string")
    designer.settle()
    designer.type("Door.stops.0.angle", "5")
    assert json.loads(cmds.getAttr("door1.sacbe_Door_stops__json")) == [{"angle": 5, "wait": 2, "squeak": True}]
    assert designer["Door.stops.0.squeak"].isReadOnly()

    write_schema(designer.project, fields()[:2])
    designer.until(lambda: designer["Door.uses"].isReadOnly())
    write_schema(designer.project, [], name="Window")
    designer.until(lambda: "not in this game; kept as it is" in designer.texts())
    assert (designer["Door.speed"].isReadOnly(), designer.shown("Door.uses")) == (True, "3")


def test_a_damaged_value_is_shown_as_it_is_until_it_is_replaced(designer):
    cmds.setAttr("door1.sacbe_Door_stops__json", "[{oops", type="string")
    designer.settle()
    assert "oops" in designer.shown("Door.stops:raw")
    designer.click("Door.stops:replace")
    assert (door("stops"), designer.find("Door.stops:raw")) == ([], None)


def test_markup_in_a_comment_or_a_value_stays_text(designer):
    tip = QtGui.QTextDocument()
    at = QtCore.QPoint(2, 2)
    APP.sendEvent(designer["Door.locked:name"], QtGui.QHelpEvent(QtCore.QEvent.Type.ToolTip, at, at))
    tip.setHtml(QtWidgets.QToolTip.text())
    QtWidgets.QToolTip.hideText()
    assert tip.toPlainText() == "Needs a <b>key</b> & luck."
    designer.type("Door.speed", "<i>x</i>")
    assert "<i>x</i>" in designer.shown("message")
    labels = [it for it in designer.panel.findChildren(QtWidgets.QLabel) if not it.isWindow()]
    assert {it.textFormat() for it in labels} == {Qt.TextFormat.PlainText}
