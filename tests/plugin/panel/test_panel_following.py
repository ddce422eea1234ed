"""The panel follows Maya, keeps out of the designer's way, and leaves nothing behind."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
import sacbe_maya
from castle import fields
from designer import APP, Qt, door
from doors import write_schema
from maya import cmds
from maya_host import PLUGIN
from sacbe_maya import stored
from sacbe_maya.panel import dock, follower, reading


@pytest.fixture
def reads(monkeypatch):
    """The nodes whose components have been read to be shown. The search for a migration reads others."""
    nodes = []
    spy = SimpleNamespace(all_on=lambda schema, node: nodes.append(node) or stored.all_on(schema, node))
    monkeypatch.setattr(reading, "stored", spy)
    return nodes


def test_it_follows_edits_undo_redo_and_the_selection_in_the_same_widgets(designer):
    box = designer["Door.speed"]
    designer.click("Door.sign")
    cmds.setAttr("door1.sacbe_Door_speed", 2)
    designer.settle()
    assert box.text() == "2"
    designer.undo()
    assert box.text() == "0.1"
    cmds.redo()
    designer.settle()
    assert box.text() == "2"
    designer.select("door2")
    assert (box.text(), designer["Door.speed"], APP.focusWidget()) == ("0.1", box, designer["Door.sign"])
    cmds.delete("door2")
    designer.until(lambda: designer.shown("subject") == "Nothing selected")
    assert designer.find("Door.speed") is None


def test_a_lost_callback_is_made_good(designer, gui):
    gui.drop_callbacks(100)
    cmds.setAttr("door1.sacbe_Door_speed", 2)
    cmds.rename("door1", "gate")
    designer.until(lambda: (designer.shown("Door.speed"), designer.shown("subject")) == ("2", "gate"))
    gui.drop_callbacks(100)
    cmds.select("door2")
    designer.until(lambda: designer.shown("subject") == "door2")


def test_what_is_being_typed_goes_to_the_object_that_it_was_typed_for(designer):
    designer.type("Door.sign", "Cellar", enter=False)
    cmds.setAttr("door1.sacbe_Door_sign", "from a script", type="string")
    cmds.rename("door1", "gate")
    write_schema(designer.project, fields()[1:])
    designer.select("door2")
    assert designer.shown("Door.sign") == "Cellar"
    designer.press(Qt.Key.Key_Return)
    assert (door("sign", "gate"), door("sign", "door2"), designer.shown("subject")) == ("Cellar", "", "door2")
    assert designer["Door.locked"].isReadOnly()


def test_a_large_selection_is_read_in_slices_with_no_more_callbacks(designer, gui, reads, monkeypatch):
    props = [cmds.createNode("transform") for _ in range(40)]
    sacbe_maya.add_component("Spinner", props)
    sacbe_maya.set_field("Spinner", "speed", 1, props[0])
    designer.select("door1")
    callbacks = gui.callback_count()
    monkeypatch.setattr(follower, "_HURRIED_BUDGET_SECS", -1)
    cmds.select(props)
    counts = []
    while designer.find("Spinner.speed") is None:
        reads.clear()
        designer.turn()
        counts.append(len(reads))
        assert not designer.find("Door.speed") or not designer["Door.speed"].isEnabled()
    assert (max(counts), sum(counts)) == (1, 40)
    assert (designer.shown("Spinner.speed"), gui.callback_count()) == ("[mixed]", callbacks)


def test_a_hidden_panel_costs_nothing_and_catches_up(designer, gui, reads):
    cmds.workspaceControl(dock.CONTROL, edit=True, visible=False)
    designer.select("door2")
    assert (gui.callback_count(), designer.timers(), reads) == (designer.callbacks_without_panel, [], [])
    sacbe_maya.show_panel()
    designer.settle()
    assert designer.shown("subject") == "door2"


def test_closing_in_the_middle_of_a_drag_leaves_no_callback_or_open_undo_step(designer, gui):
    designer.drag("Door.speed:slider", 0.5, release=False)
    cmds.workspaceControl(dock.CONTROL, edit=True, close=True)
    assert (gui.callback_count(), dock.current()) == (designer.callbacks_without_panel, None)
    cmds.undo()
    designer.open()
    assert designer.shown("Door.speed") == "0.1"


def test_a_new_scene_drops_all_that_belonged_to_the_old(designer, gui):
    watching_a_node = gui.callback_count()
    designer.click("Pin")
    designer.click("Door.opened_by:pick")
    designer.type("Door.sign", "never mind", enter=False)
    cmds.file(new=True, force=True)
    designer.settle()
    assert (designer.shown("subject"), designer["Pin"].isChecked()) == ("Nothing selected", False)
    assert (gui.callback_count(), designer.find("message")) == (watching_a_node - 1, None)


def test_unloading_takes_the_panel_away(designer, gui):
    cmds.unloadPlugin(PLUGIN.stem)
    assert not cmds.workspaceControl(dock.CONTROL, exists=True)
    assert (designer.panel.exists(), gui.callback_count()) == (False, 0)
    cmds.loadPlugin(str(PLUGIN))
    gui.idle()
    designer.open()
    assert designer.shown("subject") == "door1"


def test_batch_mode_refuses_the_panel_and_never_imports_qt(gui):
    script = f"""
import sys
sys.path[:] = {sys.path!r}
import maya_standin, sacbe
from maya import cmds
maya_standin.reset(batch=True)
cmds.loadPlugin({str(PLUGIN)!r})
import sacbe_maya
try:
    sacbe_maya.show_panel()
except sacbe.Error as refusal:
    print(refusal)
cmds.unloadPlugin("sacbe_plugin")
assert not [name for name in sys.modules if name.startswith(("PySide", "shiboken"))]
"""
    assert (
        "batch mode" in subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.decode()
    )
