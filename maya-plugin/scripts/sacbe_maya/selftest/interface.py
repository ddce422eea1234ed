"""What can be checked only in Maya's interface. Nothing here changes the scene, its selection or its undo queue."""

from __future__ import annotations

import functools
import importlib
import importlib.util

from maya import cmds, utils
from maya.api import OpenMaya as om
from maya.api import OpenMayaUI as omui

from .. import report
from ..callbacks import Callbacks
from .checks import ANYTHING, Either, Section, Skip
from .run import Run

SECTION = Section("Maya's interface")
check = SECTION.check

_POLL_SECS = 0.25
Calls = dict[str, list[str]]


@check(ANYTHING)
def interface_version(_calls: Calls) -> object:
    """The version of the Maya that is open, and of its API."""
    return [cmds.about(version=True), cmds.about(apiVersion=True)]


def _binding() -> str | None:
    return next(filter(importlib.util.find_spec, ("PySide6", "PySide2")), None)


@check(Either("PySide6", "PySide2"))
def qt_binding(_calls: Calls) -> object:
    """Maya has a Qt binding that the panel runs on."""
    return _binding()


@check(ANYTHING)
def qt_version(_calls: Calls) -> object:
    """The binding's version."""
    binding = _binding()
    return binding and importlib.import_module(binding).__version__


@check({"main window": True, "viewports": True})
def main_window(_calls: Calls) -> object:
    """The main window is called MayaWindow, and has viewports."""
    return {"main window": cmds.window("MayaWindow", exists=True), "viewports": bool(cmds.getPanel(type="modelPanel"))}


@check(["float", "float", "NoneType"])
def timers_run(calls: Calls) -> object:
    """A timer runs while Maya is idle, with two durations and the client data."""
    return calls.get("timer")


@check([])
def deferred_work_runs(calls: Calls) -> object:
    """executeDeferred calls its function, with no arguments, once Maya is idle."""
    return calls.get("deferred")


@check(["str", "NoneType"])
def viewports_announce_drawing(calls: Calls) -> object:
    """A viewport that has drawn says so, with its panel's name and the client data."""
    if "drawn" not in calls:
        cmds.refresh(force=True)
    if "drawn" not in calls:
        raise Skip("no viewport was drawn")
    return calls["drawn"]


class Watch:
    """Drives a run from a timer, and notes meanwhile how the interface calls back."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._calls: Calls = {}
        self._callbacks = Callbacks()
        run.sections.insert(0, SECTION)
        self._callbacks.add(functools.partial(om.MTimerMessage.addTimerCallback, _POLL_SECS), self._on_timer)
        self._callbacks.on_scene(om.MSceneMessage.kMayaExiting, self.close)
        for panel in cmds.getPanel(type="modelPanel") or []:
            register = functools.partial(omui.MUiMessage.add3dViewPostRenderMsgCallback, panel)
            self._callbacks.add(register, functools.partial(self._note, "drawn"))
        utils.executeDeferred(lambda *arguments: self._note("deferred", *arguments))

    @property
    def is_running(self) -> bool:
        return self._run.is_running

    def close(self) -> None:
        self._callbacks.remove_all()
        self._run.stop()

    def _note(self, what: str, *arguments: object) -> None:
        self._calls[what] = [type(it).__name__ for it in arguments]

    def _on_timer(self, *arguments: object) -> None:
        self._note("timer", *arguments)
        try:
            self._run.poll()
        except Exception:
            self.close()
            raise
        if not self.is_running:
            try:
                # Judged last, so that deferred work and a redraw have had their turn.
                self._run.outcomes.update({it.name: it.run(self._calls) for it in SECTION.checks})
            finally:
                self._callbacks.remove_all()
            self._run.write_report()
            (report.info if self._run.has_passed else report.warning)(self._run.summary)
