"""The Sacbe menu, clicked as an artist would."""

import json
import os
import threading

import pytest
import sacbe
import sacbe_maya
from live_scene import cube
from maya import cmds
from maya_host import PLUGIN
from viewer_process import wait_for


def test_components_are_added_to_the_selection_and_removed_in_one_undo_step(gui):
    cmds.select(cube("a"), f"{cube('b')}Shape")
    assert {"PlayerStart", "Spinner"} <= set(gui.menu_labels("Sacbe", "Add Component"))
    assert "Transform" not in gui.menu_labels("Sacbe", "Add Component")
    gui.click("Sacbe", "Add Component", "Spinner")
    assert [sacbe_maya.components_on(node) for node in "ab"] == [["Spinner"]] * 2
    assert gui.menu_labels("Sacbe", "Remove Component") == ["Spinner"]
    gui.click("Sacbe", "Remove Component", "Spinner")
    assert cmds.listAttr("a", userDefined=True) is None
    cmds.undo()
    assert [sacbe_maya.components_on(node) for node in "ab"] == [["Spinner"]] * 2
    cmds.undo()
    assert [cmds.listAttr(node, userDefined=True) for node in "ab"] == [None, None]


def test_a_refusal_is_shown_and_changes_nothing(gui):
    cmds.select(clear=True)
    gui.click("Sacbe", "Add Component", "Spinner")
    cmds.lockNode(cube("locked"))
    cmds.select(cube("free"), "locked")
    gui.click("Sacbe", "Add Component", "Spinner")
    assert ["select an object" in gui.errors()[0], "|locked: the node is locked" in gui.errors()[1]] == [True, True]
    assert sacbe_maya.components_on("free") == []
    gui.errors().clear()


def test_connect_disconnect_and_export(gui, viewer, link, project):
    cube("crate")
    gui.answer("promptDialog", viewer.url)
    gui.click("Sacbe", "Connect To...")
    wait_for(lambda: gui.idle() or link.snapshot()["entities"], "the crate")
    gui.click("Sacbe", "Disconnect")
    cmds.rename("crate", "box")
    gui.idle()
    assert (sacbe_maya.viewers(), link.snapshot()["entities"][0]["name"]) == ([], "crate")
    gui.click("Sacbe", "Connect")
    wait_for(lambda: gui.idle() or link.snapshot()["entities"][0]["name"] == "box", "the new name")

    gui.answer("fileDialog2", str(project / "level.json"))
    gui.click("Sacbe", "Export Level...")
    assert json.loads((project / "level.json").read_text())["entities"] == link.snapshot()["entities"]


def thread_count():
    return len(os.listdir("/proc/self/task")) if os.path.isdir("/proc/self/task") else threading.active_count()


def test_unloading_leaves_no_menu_callback_or_thread(gui, viewer):
    threads = thread_count()
    cube("crate")
    sacbe_maya.connect(viewer.url)
    sacbe_maya.flush()
    cmds.unloadPlugin(PLUGIN.stem)
    assert (gui.menu_labels(), gui.callback_count()) == ([], 0)
    wait_for(lambda: thread_count() == threads, "its threads to end")
    with pytest.raises(sacbe.Error, match="not loaded"):
        sacbe_maya.connect(viewer.url)
    cmds.loadPlugin(str(PLUGIN))


def test_follow_camera_is_ticked_when_a_script_switches_it_on(gui):
    sacbe_maya.follow_camera(True)
    assert gui.menu_entry("Sacbe", "Follow Camera").flags["checkBox"] is True
