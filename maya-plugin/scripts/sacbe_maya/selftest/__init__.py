"""Checks, in a real Maya, what the plug-in assumes of it. The checks that edit a scene run in a separate mayapy."""

from __future__ import annotations

import os
from pathlib import Path

from maya import cmds
from sacbe import Error

from .. import plugin, report


def self_test(path: str | os.PathLike[str] | None = None) -> Path:
    """Writes a report to `path`, or to `sacbe-self-test.txt` in Maya's user folder, and returns where.

    The open scene is left alone. In Maya's interface this returns at once, and Maya says when the report is whole.
    """
    from .interface import Watch
    from .run import REPORT_NAME, Run, find_mayapy

    report_file = Path(path or Path(str(cmds.internalVar(userAppDir=True)), REPORT_NAME)).absolute()
    if cmds.about(batch=True):
        run = Run(find_mayapy(), report_file)
        run.wait()
        report.info(run.summary)
        return report_file
    state = plugin.loaded()
    if state.self_test is not None and state.self_test.is_running:
        raise Error("the self-test is already running")
    state.self_test = Watch(Run(find_mayapy(), report_file))
    report.info(f"the self-test is running in a separate Maya; its report will be {report_file}")
    return report_file
