import json

import pytest
from cli_support import LANTERNS, crate_at, cube, run, succeeds, write_level, write_scene


def findings(*arguments, status, **options):
    result = run("check", *arguments, "--json", **options)
    assert result.returncode == status, result.stdout + result.stderr
    return json.loads(result.stdout)


def places(report):
    return [(it["code"], it["node"], it["field"]) for it in report["diagnostics"]]


def test_a_sound_scene_passes(tmp_path):
    assert succeeds("check", write_scene(tmp_path / "a.ma", *crate_at(200))).stdout == "0 errors, 0 warnings\n"


@pytest.mark.parametrize(
    ("components", "code", "field"),
    [
        ({"Hover": {}}, "unknown-component", "Hover"),
        ({"Spinner": {"speed": 721}}, "out-of-range", "Spinner.speed"),
        ({"Spinner": {"axis": "up"}}, "bad-value", "Spinner.axis"),
        ({"Mesh": {"shapes": [{"mesh": "gone.glb"}]}}, "missing-file", "Mesh.shapes"),
    ],
)
def test_an_error_is_listed_with_its_code_node_field_and_remedy(tmp_path, components, code, field):
    level = write_level(tmp_path / "a.json", fan=components)
    report = findings(level, status=1)
    assert (places(report), report["errors"]) == ([(code, "|fan", field)], 1)
    remedy = report["diagnostics"][0]["remedy"]
    text = run("check", level)
    first_line = text.stdout.splitlines()[0]
    assert first_line.startswith(f"{level}: error[{code}] |fan: {field}: ")
    assert (text.returncode, first_line.endswith(remedy), bool(remedy)) == (1, True, True)


def test_warnings_alone_pass(tmp_path):
    report = findings(write_level(tmp_path / "a.json", fan={"Spinner": {"sped": 1}}), status=0)
    assert (places(report), report["warnings"]) == ([("unknown-field", "|fan", "Spinner.sped")], 1)


def test_a_level_that_is_not_at_human_scale_fails_until_scaled(tmp_path):
    scene = write_scene(tmp_path / "a.ma", *cube(2))
    diagnostics = findings(scene, status=1)["diagnostics"]
    assert [it["code"] for it in diagnostics if it["severity"] == "error"] == ["not-human-scale"]
    succeeds("check", scene, "--scale", 100)


def test_unreadable_files_are_listed_with_the_others(tmp_path):
    (tmp_path / "broken.json").write_text("{")
    write_level(tmp_path / "unknown.json", fan={"Hover": {}})
    report = findings("broken.json", "absent.ma", "unknown.json", status=1, cwd=tmp_path)
    listed = [(it["file"], it["code"]) for it in report["diagnostics"]]
    assert listed == [("broken.json", "bad-file"), ("absent.ma", "missing-file"), ("unknown.json", "unknown-component")]


def test_the_projects_schema_is_used_and_finds_dangling_links(tmp_path):
    schema = json.loads(succeeds("schema").stdout)
    schema["game"] = "doors"
    schema["components"]["Door"] = {"fields": [{"name": "key", "type": {"kind": "entity"}, "default": None}]}
    (tmp_path / "sacbe.schema.json").write_text(json.dumps(schema))
    level = write_level(tmp_path / "levels" / "a.json", front={"Door": {"key": "back"}}, back={"Door": {"key": "x"}})
    assert places(findings(level, status=1)) == [("dangling-link", "|back", "Door.key")]
    # A game's own binary knows better than the file.
    assert {code for code, _, _ in places(findings(level, status=1, program=LANTERNS))} == {"unknown-component"}


def test_a_damaged_project_schema_is_named_and_not_passed_over(tmp_path):
    (tmp_path / "sacbe.schema.json").write_text("{")
    report = findings(write_scene(tmp_path / "a.ma", *crate_at(1)), status=1)
    assert "sacbe.schema.json" in report["diagnostics"][0]["message"]


def test_impossible_lights_and_cameras_are_errors(tmp_path):
    lamp = {"Light": {"intensity": -5, "outer_angle_deg": 400}, "Camera": {"vertical_fov_deg": -10}}
    fields = ["Camera.vertical_fov_deg", "Light.intensity", "Light.outer_angle_deg"]
    report = findings(write_level(tmp_path / "a.json", lamp=lamp), status=1)
    assert places(report) == [("out-of-range", "|lamp", field) for field in fields]
