"""A game that depends only on `sacbe` has the whole command line, with its own components."""

import json

import sacbe
import viewer_process
from cli_support import LANTERNS, read_level, run, succeeds, write_level
from viewer_process import ROOT, entity_named, wait_for


def test_the_viewer_prints_the_committed_schema():
    assert succeeds("schema").stdout == (ROOT / "engine/level/builtin.schema.json").read_text(encoding="utf-8")


def test_a_games_schema_names_it_and_leaves_out_what_the_game_owns():
    schema = json.loads(succeeds("schema", program=LANTERNS).stdout)
    fields = [(it["name"], it["default"], it["unit"]) for it in schema["components"]["Lantern"]["fields"]]
    assert (schema["game"], fields) == ("lanterns", [("peak", 10, "lx"), ("rate", 0.5, "Hz")])
    assert {"Spinner", "Transform"} < schema["components"].keys()


def test_a_schema_written_to_the_project_teaches_the_viewer_a_games_renames(tmp_path):
    level = write_level(tmp_path / "a.json", lamp={"Lantern": {"speed": 2}})
    assert run("check", level).returncode == 1
    succeeds("schema", "-o", tmp_path / "sacbe.schema.json", program=LANTERNS)
    succeeds("check", level)
    succeeds("export", level, "-o", level)
    assert entity_named(read_level(level), "lamp")["components"] == {"Lantern": {"peak": 10, "rate": 2}}


def test_a_games_systems_run_in_its_viewer(tmp_path, start_viewer, monkeypatch):
    monkeypatch.setattr(viewer_process, "PROGRAM", LANTERNS)
    level = write_level(tmp_path / "a.json", lamp={"Lantern": {"peak": 80}, "Light": {"intensity": 1}})
    with sacbe.connect(start_viewer(level, "--play").url) as link:

        def intensity(live):
            return entity_named(link.snapshot(live=live), "lamp")["components"]["Light"]["intensity"]

        wait_for(lambda: 40 <= intensity(live=True) <= 80)
        assert intensity(live=False) == 1
