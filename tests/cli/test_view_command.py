import os
import re
import socket

import pytest
import sacbe
from cli_support import crate_at, fails, reference_to, succeeds, write_level, write_scene
from viewer_process import entity_named, wait_for


def at(x):
    return {"Transform": {"translation": [x, 0, 0]}}


def transform(link, name="crate", live=False):
    return entity_named(link.snapshot(live=live), name)["components"]["Transform"]


def wait_for_x(link, x, name="crate"):
    wait_for(lambda: transform(link, name)["translation"][0] == x, f"{name} to be at {x}")


def test_headless_needs_no_vulkan_and_keeps_diagnostics_off_standard_output(tmp_path):
    level = write_level(tmp_path / "a.json", fan={"Hover": {}, "Spinner": {"speed": "fast"}})
    no_driver = {**os.environ, "VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json", "DISPLAY": ""}
    result = succeeds("view", level, "--headless", "--port", 0, "--play", "--frames", 3, env=no_driver)
    assert re.fullmatch(r"listening on ws://127\.0\.0\.1:[1-9]\d*\n", result.stdout)
    assert "error[unknown-component] |fan: Hover" in result.stderr
    assert "error[bad-value] |fan: Spinner.speed" in result.stderr


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = fails("view", "--headless", "--port", port, saying=[f"port {port} is in use", "--port"])
    assert result.stdout == ""


def test_a_broken_level_is_named_and_no_viewer_starts(tmp_path):
    (tmp_path / "a.json").write_text("{\n]")
    assert fails("view", tmp_path / "a.json", "--headless", "--port", 0, saying=["a.json:2"]).stdout == ""


@pytest.mark.parametrize("flags", [["--vr", "--headless"], ["--frames", "0"], ["--port", "70000"], ["--listen", "me"]])
def test_bad_flags_are_named(flags):
    fails("view", *flags, saying=[flags[0]], status=2)


def test_a_given_token_is_required_and_not_printed(start_viewer):
    viewer = start_viewer("--listen", "127.0.0.1", env={"SACBE_TOKEN": "open sesame"})
    with pytest.raises(sacbe.Error, match="token"):
        sacbe.connect(viewer.url)
    with sacbe.connect(viewer.url, token="open sesame") as link:
        assert link.schema["game"] == "sacbe"
    assert "sesame" not in viewer.output


def test_a_save_reloads_in_place_or_by_rename(tmp_path, start_viewer):
    level = write_level(tmp_path / "a.json", crate=at(1), barrel={})
    with sacbe.connect(start_viewer(level).url) as link:
        write_level(level, crate=at(2))
        wait_for_x(link, 2)
        assert [entity["name"] for entity in link.snapshot()["entities"]] == ["crate"]
        # Same size and same time, as when a version is restored from an archive.
        draft = write_level(tmp_path / "draft.json", crate=at(3))
        os.utime(draft, ns=(level.stat().st_atime_ns, level.stat().st_mtime_ns))
        draft.replace(level)
        wait_for_x(link, 3)


def test_a_broken_or_deleted_file_leaves_the_level_up_until_it_is_mended(tmp_path, start_viewer):
    level = write_level(tmp_path / "a.json", crate=at(1))
    viewer = start_viewer(level)
    with sacbe.connect(viewer.url) as link:
        level.write_text("{\n]")
        viewer.wait_for_output(r"error: .*a\.json:2")
        level.unlink()
        viewer.wait_for_output(r"error: cannot read .*a\.json")
        assert transform(link)["translation"] == [1, 0, 0]
        write_level(level, crate=at(2))
        wait_for_x(link, 2)


def test_saving_a_referenced_scene_reloads(tmp_path, start_viewer):
    prop = write_scene(tmp_path / "prop.ma", *crate_at(100))
    with sacbe.connect(start_viewer(write_scene(tmp_path / "yard.ma", reference_to("prop.ma"))).url) as link:
        (crate,) = link.snapshot()["entities"]
        write_scene(prop, *crate_at(200))
        wait_for_x(link, 2, crate["name"])


def test_a_reload_during_play_changes_only_what_was_edited(tmp_path, start_viewer):
    level = write_level(tmp_path / "a.json", crate={**at(1), "Spinner": {}})
    with sacbe.connect(start_viewer(level, "--play").url) as link:
        wait_for(lambda: transform(link, live=True)["rotation"] != [0, 0, 0, 1])
        write_level(level, crate={**at(2), "Spinner": {"speed": 0}})
        wait_for_x(link, 2)
        stopped = transform(link, live=True)
        assert stopped["translation"] == [2, 0, 0]
        assert stopped["rotation"] != transform(link)["rotation"] == [0, 0, 0, 1]
