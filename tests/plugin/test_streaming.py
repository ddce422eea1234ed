"""What streams while Maya's timers stall, and the camera."""

import math

import pytest
import sacbe
import sacbe_maya
from levels import export_from_maya
from live_scene import LiveScene, cube, key, shade
from maya import cmds
from monado import Wearer, under_monado
from pictures import patch_of
from viewer_process import entity_named, wait_for


def shown(live, name, component="Transform"):
    with sacbe.connect(live.viewer.url) as link:
        return entity_named(link.snapshot(live=True), name)["components"][component]


def until_shown_at(live, name, translation, redraw=lambda: cmds.refresh()):
    """Gives Maya no idle time. A tick that ran out of time is finished by the next redraw."""
    wait_for(lambda: redraw() or shown(live, name)["translation"] == pytest.approx(translation), f"{name} to move")


@pytest.fixture
def lift(gui, live):
    cmds.playbackOptions(minTime=1, maxTime=21)
    key(cube("lift"), "translateY", (1, 0), (21, 200))
    cmds.currentTime(1)
    return live.settled()


def test_scrubbing_streams_a_pose_that_stays_out_of_the_level(gui, live, lift):
    sacbe_maya.flush(sweep=True)
    for frame in (6, 11):
        gui.scrub(frame)
        until_shown_at(live, "lift", [0, (frame - 1) / 10, 0])
    assert live.status.state == "in sync"
    assert live.world() == lift
    assert export_from_maya(live.project).level["entities"] == lift["entities"]
    sacbe_maya.disconnect()
    until_shown_at(live, "lift", [0, 0, 0])


def test_a_range_that_changes_while_keys_are_being_sampled_is_followed(gui, live):
    cmds.playbackOptions(minTime=1, maxTime=2000)
    live.settled()
    key(cube("lift"), "translateY", (1, 0), (21, 200))
    gui.scrub(2)  # One tick samples only the first of those frames.
    cmds.playbackOptions(minTime=11, maxTime=35)
    lift = live.components("lift")
    assert (lift["Transform"]["translation"], lift["Clip"]["duration_secs"]) == ([0, 1, 0], 1)


def test_constraints_visibility_and_lights_stream_too(gui, live, lift):
    cmds.pointConstraint("lift", cube("rider"))
    key("rider", "visibility", (1, 1), (10, 0), tangent="step")
    shape = cmds.pointLight()
    key(shape, "intensity", (1, 0), (21, 2))
    live.settled()
    gui.scrub(11)
    until_shown_at(live, "rider", [0, 1, 0])
    assert shown(live, "rider", "Visibility") == {"visible": False}
    lamp = cmds.listRelatives(shape, parent=True)[0]
    wait_for(lambda: gui.scrub(11) or shown(live, lamp, "Light")["intensity"] == pytest.approx(math.pi, 1e-5), "light")


def test_a_drag_streams_from_viewport_redraws(gui, live):
    cmds.pointConstraint(cube("cart"), cube("rider"))
    live.settled()
    cmds.setAttr("cart.translateX", 300)
    until_shown_at(live, "rider", [3, 0, 0])


def test_a_keyed_node_is_shown_where_it_is_dragged_until_time_changes(gui, live, lift):
    cmds.select("lift")
    gui.drop_callbacks(100)
    cmds.setAttr("lift.translateY", 50)
    cmds.setAttr("lift.translateX", 70)
    gui.drop_callbacks(0)
    until_shown_at(live, "lift", [0.7, 0.5, 0])
    assert live.components("lift")["Transform"]["translation"] == [0.7, 0, 0]
    gui.scrub(21)
    until_shown_at(live, "lift", [0.7, 2, 0])


def test_a_pose_survives_a_restart_gives_way_to_play_and_ends_with_its_keys(gui, live, lift):
    cmds.currentTime(21)
    live.viewer.restart()
    until_shown_at(live, "lift", [0, 2, 0], redraw=sacbe_maya.flush)
    with sacbe.connect(live.viewer.url) as link:
        link.play()
        wait_for(lambda: shown(live, "lift")["translation"][1] < 1.9, "the clip to play")
        link.stop()
    assert shown(live, "lift")["translation"] == [0, 2, 0]
    cmds.delete(cmds.listConnections("lift.translateY"))
    cmds.setAttr("lift.translateY", 30)
    live.settled()
    assert shown(live, "lift")["translation"] == [0, 0.3, 0]


@pytest.fixture
def watching(gui, project, start_viewer):
    """A red cube 10 m to the right of the origin and a green one far from it, in a viewer that takes pictures."""
    for name, color, x in [("red", (1, 0, 0), 1000), ("green", (0, 1, 0), -5000)]:
        cmds.move(x, 0, 0, cube(name))
        shade(name, color)
    with LiveScene(start_viewer("--screenshot-on-input"), project) as scene:
        yield scene


def put_camera(x, y, z):
    cmds.xform("persp", translation=(x, y, z), rotation=(0, 0, 0))
    sacbe_maya.flush()


def test_the_viewer_follows_mayas_camera_only_while_asked(gui, watching):
    gui.click("Sacbe", "Follow Camera")
    put_camera(900, 0, 550)
    picture = watching.viewer.screenshot()
    # The cube's near face is a metre wide and 5 m off, from 0.5 m to the right, under a 50° lens.
    pixels_per_metre = picture.height / 2 / math.tan(math.radians(25)) / 5
    red = patch_of(picture, "R", margin=40)
    assert red.height == pytest.approx(pixels_per_metre, abs=2)
    assert red.x + red.width / 2 == pytest.approx(picture.width / 2 + 1.5 * pixels_per_metre, abs=2)
    gui.click("Sacbe", "Follow Camera")
    put_camera(0, 0, 550)
    assert patch_of(watching.viewer.screenshot(), "R", margin=40) == red


def test_the_viewer_frames_the_selection(gui, watching):
    cmds.select("green.f[0]")
    gui.click("Sacbe", "Frame Selection")
    sacbe_maya.flush()
    picture = watching.viewer.screenshot()
    green = patch_of(picture, "G", margin=40)
    assert green.height > 0.7 * picture.height
    assert green.x == pytest.approx(picture.width / 2, abs=2)


@under_monado()
def test_a_wearer_goes_to_the_camera_but_does_not_follow_it(gui, project, start_viewer):
    cmds.move(1000, 500, 0, cube("red"))
    shade("red", (1, 0, 0))
    wearer, viewer = Wearer(), start_viewer("--screenshot-on-input", mode="--vr")
    with LiveScene(viewer, project):
        put_camera(1000, 500, 400)
        sacbe_maya.go_to_camera()
        sacbe_maya.flush()
        left, right = eyes = wearer.look(viewer)
        seen = [patch_of(eye, "R", margin=40) for eye in eyes]
        assert ((seen[0].x + seen[1].x) / 2, seen[0].y) == pytest.approx((left.width / 2, right.height / 2), abs=2)
        sacbe_maya.follow_camera()
        put_camera(0, 0, 0)
        assert [patch_of(eye, "R", margin=40) for eye in wearer.look(viewer)] == seen
    viewer.quit()
