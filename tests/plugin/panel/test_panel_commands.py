"""Adding, copying, presets, migration and export, from the panel."""

import json

import sacbe_maya
from castle import fields
from designer import LEFT, Qt, QtCore, QTest, QtWidgets, door
from doors import write_schema
from maya import cmds
from viewer_process import entity_named


def test_a_component_is_found_added_to_all_and_removed(designer):
    designer.select("door1", "lever")
    designer.type("add", "nothing like it")
    designer.type("add", "that opens", enter=False)
    assert designer["matches"].item(0).text() == "Door  —  A door that opens."
    designer.click_row("matches", 0)
    assert sacbe_maya.components_on("lever") == ["Door"]
    designer.click("Door:remove")
    assert (sacbe_maya.components_on("door1"), designer.find("Door")) == ([], None)
    designer.undo()
    assert [sacbe_maya.components_on(it) for it in ("door1", "lever")] == [["Door"], ["Door"]]


def test_one_component_is_copied_to_an_object_that_has_none(designer):
    sacbe_maya.add_component("Spinner", "door1")
    designer.set("uses", 7)
    designer.menu("Door:menu", "Copy")
    designer.select("lever")
    designer.menu("menu", "Paste")
    assert (sacbe_maya.components_on("lever"), designer.shown("Door.uses")) == (["Door"], "7")


def test_a_preset_is_saved_and_offered_by_its_component_alone(designer):
    sacbe_maya.add_component("Spinner", "door2")
    sacbe_maya.save_preset("fan", "door2", ["Spinner"])
    designer.set("uses", 7)
    designer.menu("Door:menu", "Save as Preset…")
    QTest.keyClicks(designer.dialog().findChild(QtWidgets.QLineEdit), "oak & iron")
    designer.answer()
    designer.select("door2")
    designer.menu("Door:menu", "Apply oak && iron")
    assert door("uses", "door2") == 7
    designer.click("Door:menu")
    assert "Apply fan" not in [it.text() for it in designer.menus()[0].actions()]
    designer.press(Qt.Key.Key_Escape)


def test_a_migration_is_announced_previewed_and_applied_as_one_step(designer):
    designer.set("speed", 3)
    assert designer.find("migration") is None
    write_schema(designer.project, fields("pace", renamed_from=["speed"]))
    designer.until(lambda: designer.find("migration") and designer.find("Door.pace"))
    assert designer.shown("Door.pace") == "3"
    designer.click("Preview…")
    first = designer.dialog().findChild(QtWidgets.QTreeWidget).topLevelItem(0)
    assert [first.text(1), first.text(2)] == ["Door.pace", "renamed from speed"]
    designer.answer("Cancel")
    assert "sacbe_Door_pace" not in cmds.listAttr("door1", userDefined=True)
    designer.click("Preview…")
    designer.answer()
    designer.until(lambda: not designer.find("migration"))
    assert cmds.getAttr("door1.sacbe_Door_pace") == 3
    designer.undo()
    designer.until(lambda: designer.find("migration"))


def test_an_export_writes_the_level_and_a_cancelled_one_leaves_it(designer, gui):
    level = designer.project / "level.json"
    gui.answer("fileDialog2", level)
    designer.click("Export…")
    written = level.read_text()
    assert entity_named(json.loads(written), "door1")["components"]["Door"]["uses"] == 3

    designer.set("uses", 4)
    gui.answer("fileDialog2", level)
    QtCore.QTimer.singleShot(0, lambda: QTest.mouseClick(designer.dialog().findChild(QtWidgets.QPushButton), LEFT))
    designer.click("Export…")
    assert "cancelled" in designer.shown("message")
    assert level.read_text() == written


def test_export_on_save_is_switched_on_and_off(designer, gui):
    gui.answer("fileDialog2", None)
    designer.click("on save")
    assert not designer["on save"].isChecked()
    gui.answer("fileDialog2", designer.project / "level.json")
    designer.click("on save")
    assert (sacbe_maya.export_on_save(), designer["on save"].isChecked()) == ("level.json", True)
    designer.click("on save")
    assert sacbe_maya.export_on_save() is None
