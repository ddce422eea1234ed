import subprocess
import sys

import sacbe
from viewer_process import PATIENCE_SECS, ROOT, entity_named, run_python, wait_for

SCRIPT = ROOT / "examples/live_edits.py"


def test_the_example_moves_the_crate_and_recolours_a_light_while_the_courtyard_plays(start_viewer):
    viewer = start_viewer(ROOT / "examples/courtyard/scenes/courtyard.ma")
    with sacbe.connect(viewer.url) as link:
        before = link.snapshot()

        def lights(level):
            return [entity["components"].get("Light") for entity in level["entities"]]

        def is_edited():
            level = link.snapshot()
            return entity_named(level, "crate") != entity_named(before, "crate") and lights(level) != lights(before)

        with subprocess.Popen([sys.executable, SCRIPT, viewer.url, "--seconds", str(PATIENCE_SECS)]) as script:
            try:
                wait_for(is_edited, "the script's edits")
            finally:
                script.kill()
        assert link.snapshot(live=True) != link.snapshot()


def test_the_example_leaves_the_level_as_it_found_it(viewer, link):
    link.spawn("crate", components={"Transform": {"translation": [1, 2, 3]}})
    link.spawn("lamp", components={"Light": {"color": [0.5, 0.5, 0.5]}})
    before = link.snapshot()
    ended = run_python(SCRIPT, viewer.url, "--seconds", 0.2)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "crate at x" in ended.stdout
    assert link.snapshot() == before


def test_the_example_says_what_the_level_lacks(viewer):
    ended = run_python(SCRIPT, viewer.url)
    assert ended.returncode == 1
    assert "needs a top-level crate" in ended.stderr
