"""Seeded runs of a designer's day, under each variant of what Maya's documentation leaves open.

SACBE_DAYS=N runs N seeds for each variant, with five times the steps. SACBE_FIRST_SEED picks other seeds.
"""

import contextlib
import os
import random
import time
import zlib
from dataclasses import fields, replace

import pytest
import sacbe
import sacbe_maya
from day import STEPS, Day, NothingToDo, reopen
from levels import assert_routes_agree, export_from_maya
from live_scene import LiveScene
from maya import cmds
from maya_host import standin
from sacbe_maya.editing import undo_step
from viewer_process import Viewer, wait_for

DAYS = int(os.environ.get("SACBE_DAYS", "0"))
FIRST_SEED = int(os.environ.get("SACBE_FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + max(DAYS, 1))
STEPS_IN_A_DAY = 150 if DAYS else 30


def variants():
    """Each preset, and each with one switch thrown. A short run throws each switch in only one of them."""
    presets = list(standin.PRESETS.items()) if standin else []
    for turn, ((name, preset), (_, other)) in enumerate(zip(presets, reversed(presets))):
        yield pytest.param(preset, id=name)
        for switch in fields(preset) if DAYS else fields(preset)[turn::2]:
            thrown = replace(preset, **{switch.name: getattr(other, switch.name)})
            yield pytest.param(thrown, id=f"{name}-but-{switch.name}")


@pytest.fixture(scope="module")
def viewer(tmp_path_factory):
    """One for all runs, so each also begins by replacing another level."""
    shared = Viewer(log=tmp_path_factory.mktemp("viewer") / "output.txt")
    shared.start()
    yield shared
    shared.kill()


class Run:
    def __init__(self, day, live, gui, clock):
        self.day, self.live, self.gui, self.clock = day, live, gui, clock
        self.log, self.done = [], 0
        self.has_dropped = False
        around = {self.undo: 10, self.redo: 5, self.scrub: 3, self.play: 1, self.pause: 2, self.check: 3}
        self.around = {**around, self.reconnect: 1, self.restart_viewer: 0.3}

    def take_step(self):
        actions = {**STEPS, **self.around}
        (action,) = self.day.random.choices(list(actions), list(actions.values()))
        self.log.append(action.__name__)
        if action in STEPS:
            self.edit(action)
        else:
            action()
        for _ in range(self.day.random.choice([0, 0, 1, 1, 2, 5])):
            self.log[-1] += " ."
            self.gui.idle()

    def edit(self, action):
        self.day.picked = []
        try:
            with contextlib.nullcontext() if action is reopen else undo_step(action.__name__):
                action(self.day)
            self.done += 1
        except (NothingToDo, RuntimeError, sacbe.Error) as refusal:
            if "partly done" in str(refusal):
                raise
            if isinstance(refusal, NotImplementedError):
                self.gui.violations().remove(f"NotImplementedError: {refusal}")
            self.log[-1] += f" (refused: {refusal})"
        finally:
            self.log[-1] += f" {[getattr(it, '__name__', it) for it in self.day.picked]}"

    def undo(self):
        for _ in range(self.day.random.choice([1, 1, 3])):
            if not cmds.undoInfo(query=True, undoQueueEmpty=True):
                cmds.undo()

    def redo(self):
        while not cmds.undoInfo(query=True, redoQueueEmpty=True):
            cmds.redo()

    def scrub(self):
        self.gui.scrub(self.day.random.randrange(1, 7))

    def play(self):
        with self.gui.playing() as next_frame:
            next_frame(), next_frame()

    def pause(self):
        """Long enough for a sweep to begin."""
        self.clock.now += 1
        self.gui.idle(), self.gui.idle()

    def reconnect(self):
        sacbe_maya.disconnect()
        sacbe_maya.connect(self.live.viewer.url)

    def restart_viewer(self):
        self.live.viewer.restart()

    def check(self):
        """Maya's timer does not run here unless callbacks were dropped, so no sweep hides a missed edit."""
        if self.has_dropped:
            self.clock.sweep_by_timer(self.gui)
        sacbe_maya.flush()
        fresh = _content(export_from_maya(self.live.project).level)
        # The link notices a restarted viewer, and a texture that was saved, in its own time.
        with contextlib.suppress(AssertionError):
            wait_for(lambda: _content(self.live.world()) == fresh or time.sleep(0.1), timeout=5)
        assert _content(self.live.world()) == fresh


def _content(level):
    return level["entities"], {name: asset["hash"] for name, asset in level["assets"].items()}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("project", list(variants()), indirect=True)
def test_after_a_random_day_the_viewer_maya_and_the_saved_file_agree(project, gui, viewer, clock, seed, request):
    day = Day(random.Random(zlib.crc32(request.node.name.encode())), project)
    day.prepare()
    with LiveScene(viewer, project) as live:
        run = Run(day, live, gui, clock)
        try:
            for _ in range(STEPS_IN_A_DAY):
                run.take_step()
            run.check()
            run.has_dropped = True
            for _ in range(STEPS_IN_A_DAY // 10):
                gui.drop_callbacks(day.random.choice([1, 3, 1000]))
                run.log.append("dropping callbacks")
                run.take_step()
            gui.drop_callbacks(0)
            run.check()
            assert_routes_agree(project)
            assert run.done >= STEPS_IN_A_DAY // 5, "nearly every step was refused"
        finally:
            print(f"seed {seed} of {request.node.name}; each dot is a tick", *run.log, sep="\n")
