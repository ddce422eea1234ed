import contextlib
import os

import pytest
from cli_support import crate_at, cube, fails, read_level, reference_to, succeeds, write_level, write_scene
from viewer_process import entity_named


def crate_x(path):
    return entity_named(read_level(path), "crate")["components"]["Transform"]["translation"][0]


def test_a_scene_exports_in_metres_whatever_its_name(tmp_path):
    scene = write_scene(tmp_path / "año nuevo" / "Yard 1.MA", *crate_at(250))
    result = succeeds("export", scene, "-o", tmp_path / "new folder" / "yard.JSON")
    assert crate_x(tmp_path / "new folder" / "yard.JSON") == 2.5
    assert (result.stdout, "\x1b" in result.stderr) == ("", False)


def test_scale_multiplies_a_scene_and_is_refused_for_other_levels(tmp_path):
    scene, out = write_scene(tmp_path / "yard.ma", *crate_at(3)), tmp_path / "yard.json"
    succeeds("export", scene, "-o", out, "--scale", 100)
    assert crate_x(out) == 3
    fails("export", out, "-o", tmp_path / "again.json", "--scale", 100, saying=["yard.json", "only to Maya scenes"])
    for factor in ["0", "-1", "nan", "big"]:
        fails("export", scene, "-o", out, "--scale", factor, saying=["--scale", "above 0"], status=2)


@pytest.mark.parametrize("extension", ["json", "sacbe", "glb"])
def test_each_format_opens_again(tmp_path, extension):
    scene, middle = write_scene(tmp_path / "yard.ma", *crate_at(250), *cube(200)), tmp_path / f"middle.{extension}"
    succeeds("export", scene, "-o", middle)
    succeeds("export", middle, "-o", tmp_path / "last.json")
    assert crate_x(tmp_path / "last.json") == 2.5
    assert "Mesh" in entity_named(read_level(tmp_path / "last.json"), "box")["components"]
    succeeds("check", middle)


def test_unknown_components_and_wrong_values_are_reported_and_kept(tmp_path):
    level = write_level(tmp_path / "in.json", fan={"Spinner": {"speed": "fast"}, "Hover": {"height": 2}})
    result = succeeds("export", level, "-o", tmp_path / "out.json")
    assert "|fan: Spinner.speed" in result.stderr
    assert "unknown-component" in result.stderr
    components = entity_named(read_level(tmp_path / "out.json"), "fan")["components"]
    assert components == {"Spinner": {"axis": [0, 1, 0], "speed": "fast"}, "Hover": {"height": 2}}


def test_missing_geometry_leaves_the_earlier_export_unless_allowed(tmp_path):
    scene, out = write_scene(tmp_path / "yard.ma", *crate_at(100)), tmp_path / "yard.json"
    succeeds("export", scene, "-o", out)
    earlier = out.read_bytes()
    write_scene(scene, reference_to("gone.ma"), *crate_at(200))
    fails("export", scene, "-o", out, saying=["missing-reference", "gone.ma", "--allow-missing"])
    assert out.read_bytes() == earlier
    assert "missing-reference" in succeeds("export", scene, "-o", out, "--allow-missing").stderr
    assert crate_x(out) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.json", b'{"format": "sacbe-level",\n"version": 1,\n"entities": [', "cut.json:3"),
        ("newer.json", b'{"format": "sacbe-level", "version": 999, "entities": []}', "999"),
        ("cut.ma", b'//Maya ASCII 2024 scene\nrequires maya "2024";\ncreateNode transform -n "cra', "line 3"),
        ("binary.MB", b"FOR8\0\0\0\0\0\0\0\0\0\0\0\x10Maya", "Maya ASCII"),
        ("model.fbx", b"", ".ma, .json, .sacbe, .glb or .gltf"),
        ("absent.json", None, "cannot read"),
    ],
)
def test_a_broken_level_names_its_cause_and_leaves_the_earlier_export(tmp_path, name, content, cause):
    out = write_level(tmp_path / "out.json", crate={})
    earlier = out.read_bytes()
    if content is not None:
        (tmp_path / name).write_bytes(content)
    fails("export", tmp_path / name, "-o", out, saying=[name, cause])
    assert out.read_bytes() == earlier


def test_the_scene_itself_is_never_overwritten(tmp_path):
    scene = write_scene(tmp_path / "yard.ma", *crate_at(1))
    before = scene.read_bytes()
    fails("export", scene, "-o", "yard.ma", cwd=tmp_path, saying=["never overwritten"])
    fails("export", scene, "-o", tmp_path / "other.ma", saying=["must end in .json, .sacbe or .glb"])
    if os.name != "nt":
        (tmp_path / "alias.json").symlink_to(scene)
        fails("export", scene, "-o", tmp_path / "alias.json", saying=["never overwritten"])
    assert scene.read_bytes() == before


def test_one_failure_among_many_fails_the_run_but_not_the_rest(tmp_path):
    first, last = write_scene(tmp_path / "a.v1.ma", *crate_at(100)), write_scene(tmp_path / "a.v2.ma", *crate_at(200))
    out = tmp_path / "out"
    fails("export", first, tmp_path / "b.ma", last, "-o", out, "--format", "json", saying=["b.ma", "1 of 3"])
    assert {path.name: crate_x(path) for path in out.glob("*.json")} == {"a.v1.json": 1, "a.v2.json": 2}


def test_a_doubtful_destination_is_refused_before_anything_is_written(tmp_path):
    levels = [write_level(tmp_path / "a" / "yard.json"), write_level(tmp_path / "b" / "Yard.json")]
    fails("export", *levels, "-o", tmp_path / "out", "--format", "json", saying=[*map(str, levels), "both"])
    fails("export", *levels, "-o", tmp_path / "out.json", saying=["--format"])
    fails("export", levels[0], "-o", tmp_path / "out.json", "--format", "json", saying=["OUT is a folder"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


if os.name != "nt":

    def test_a_terminal_gets_a_progress_bar(tmp_path):
        levels = [write_level(tmp_path / f"{name}.json") for name in "ab"]
        screen, terminal = os.openpty()
        arguments = ["export", *levels, "-o", tmp_path / "out", "--format", "json"]
        succeeds(*arguments, stderr=terminal, env={**os.environ, "TERM": "xterm"})
        os.close(terminal)
        shown = b""
        # Linux ends a closed terminal's output with an error.
        with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as reader:
            while more := reader.read(4096):
                shown += more
        assert b"] 1/2" in shown
