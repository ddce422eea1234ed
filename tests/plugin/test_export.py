"""Exporting with progress, and on each save."""

import json
import threading

import pytest
import sacbe
import sacbe_maya
from levels import save_as
from live_scene import cube
from maya import cmds


def names_in(level):
    return sorted(it["name"] for it in json.loads(level.read_text())["entities"])


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_progress_rises_to_its_end_on_the_main_thread(project):
    cube("crate")
    calls, threads = [], threading.active_count()
    sacbe_maya.export_level(project / "a.json", progress=lambda _, it: calls.append((it, threading.current_thread())))
    fractions = [fraction for fraction, _ in calls]
    assert (fractions[0], fractions[-1], fractions) == (0, 1, sorted(fractions))
    assert ({thread for _, thread in calls}, threading.active_count()) == ({threading.main_thread()}, threads)
    assert names_in(project / "a.json") == ["crate"]


@pytest.mark.parametrize("stage", ["Reading the scene", "Writing the level"])
def test_a_cancel_leaves_the_earlier_export_whole(project, stage):
    cube("crate")
    sacbe_maya.export_level(project / "out/a.json")
    before = files_in(project / "out")
    cmds.polySphere()
    with pytest.raises(sacbe_maya.Cancelled):
        sacbe_maya.export_level(project / "out/a.json", progress=lambda now, _: now != stage)
    assert files_in(project / "out") == before


def test_escape_cancels_the_menus_export_and_frees_the_progress_window(gui, project):
    gui.answer("progressWindow", None)
    for is_written in (False, True):
        gui.answer("fileDialog2", str(project / "a.sacbe"))
        gui.click("Sacbe", "Export Level...")
        assert (project / "a.sacbe").exists() == is_written
    assert [it.flags["progress"] for it in gui.dialogs() if it.command == "progressWindow"] == [0, 100]


def test_the_menu_offers_to_export_what_is_there(gui, project):
    cube("door")
    source = save_as(project / "scenes/door.ma")
    cmds.file(new=True, force=True)
    cube("wall")
    cmds.file(str(source), reference=True, namespace="a")
    hall = save_as(project / "scenes/hall.ma")
    source.unlink()
    cmds.file(str(hall), open=True, force=True)
    for answer in (None, "Export the Rest"):
        assert not (project / "a.json").exists()
        gui.answer("fileDialog2", str(project / "a.json"))
        gui.answer("confirmDialog", answer)
        gui.click("Sacbe", "Export Level...")
    assert names_in(project / "a.json") == ["wall"]


def test_each_save_exports_until_that_is_stopped(gui, project):
    level = project / "levels/año 1%.json"
    gui.answer("fileDialog2", str(level))
    gui.click("Sacbe", "Export on Save", "Choose File...")
    cmds.file(str(save_as(project / "scenes/a.ma")), open=True, force=True)
    cube("crate")
    cmds.file(save=True)
    gui.click("Sacbe", "Export on Save", "Stop Exporting to levels/año 1%.json")
    cube("barrel")
    cmds.file(save=True)
    assert names_in(level) == ["crate"]


def test_an_export_on_save_stays_in_the_project_and_never_fails_the_save(gui, project):
    with pytest.raises(sacbe.Error, match="not in the project"):
        sacbe_maya.set_export_on_save("../a.json")
    (project / "folder.json").mkdir()
    for setting in ("../a.json", "folder.json"):
        cmds.fileInfo("sacbeExportOnSave", setting)
        assert setting in save_as(project / "scenes/a.ma").read_text(encoding="utf-8")
        assert "saved, but not exported" in gui.warnings().pop()
    assert not (project.parent / "a.json").exists()


@pytest.mark.parametrize("name", ["sacbe.schema.json", "sacbe.project.json", "sacbe-presets/Fast.json"])
def test_an_export_on_save_never_replaces_the_projects_own_files(project, name):
    with pytest.raises(sacbe.Error, match="cannot name a level"):
        sacbe_maya.set_export_on_save(name)
