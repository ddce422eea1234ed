"""From Maya's menu to both eyes of a headset."""

import shutil

import pytest
import sacbe
import sacbe_maya
from levels import assert_routes_agree
from live_scene import LiveScene
from maya import cmds
from monado import EYE_DISTANCE_M, Wearer, focal_length_px, under_monado
from pictures import patch_of
from viewer_process import ROOT, entity_named, wait_for


@under_monado()
def test_an_artists_edits_reach_the_headset_and_the_export(gui, project, start_viewer):
    shutil.copytree(ROOT / "examples/courtyard", project, dirs_exist_ok=True)
    cmds.file(str(project / "scenes/courtyard.ma"), open=True, force=True)
    wearer = Wearer()
    viewer = start_viewer("--screenshot-on-input", mode="--vr")
    live = LiveScene(viewer, project)

    def until_in_sync():
        wait_for(lambda: gui.idle() or [it.state for it in sacbe_maya.viewers()] == ["in sync"], "the viewer")

    gui.answer("promptDialog", viewer.url)
    gui.click("Sacbe", "Connect To...")
    until_in_sync()
    start, crate = (
        cmds.xform(node, query=True, worldSpace=True, rotatePivot=True) for node in ("player_start", "crate")
    )
    before = [patch_of(eye, "R") for eye in wearer.look(viewer)]

    cmds.select("crate")
    gui.click("Sacbe", "Add Component", "Spinner")
    cmds.move(100, 0, 0, "crate", relative=True)
    until_in_sync()

    components = entity_named(live.world(), "crate")["components"]
    assert components["Spinner"] == {"axis": [0, 1, 0], "speed": 90}
    assert components["Transform"]["translation"] == pytest.approx([crate[0] / 100 + 1, crate[1] / 100, crate[2] / 100])
    eyes = wearer.look(viewer)
    after = [patch_of(eye, "R") for eye in eyes]
    # The crate is 60 cm deep, and its outline is made by its near and its far face.
    nearest, farthest = ((start[2] - crate[2] + side) / 100 for side in (-31, 31))
    focal = focal_length_px(eyes[0])
    for was, now in zip(before, after):
        assert focal / farthest <= now.x - was.x <= focal / nearest
        assert now.y == pytest.approx(was.y, abs=1)
    assert after[0].x - after[1].x == pytest.approx(focal * EYE_DISTANCE_M / nearest, abs=1.5)

    with sacbe.connect(viewer.url) as link:
        link.play()
        wait_for(
            lambda: entity_named(link.snapshot(live=True), "crate")["components"] != components, "the crate to turn"
        )
        wait_for(
            lambda: all(patch_of(eye, "R") != still for eye, still in zip(wearer.look(viewer), after)), "both eyes"
        )
        link.stop()
    # Stopping makes the entities anew, so where two faces meet, a pixel elsewhere may go to the other.
    assert [patch_of(eye, "R") for eye in wearer.look(viewer)] == after
    assert entity_named(live.world(), "crate")["components"] == components

    export = assert_routes_agree(project)
    assert (export.level["entities"], export.codes) == (live.world()["entities"], [])
    sacbe_maya.disconnect()
    viewer.quit()
