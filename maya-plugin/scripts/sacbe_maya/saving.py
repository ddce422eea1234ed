"""What the plug-in adds to a save, so that the file can be read without Maya. It never fails one."""

from __future__ import annotations

import os

from maya import cmds
from sacbe import Error

from . import report
from .scene import surroundings
from .scene.nodes import needs_maya
from .scene.whole import read_scene
from .slicing import finish


class SaveHooks:
    def __init__(self) -> None:
        self._before: object = None

    def before_save(self) -> None:
        self._before = _stamp(surroundings.scene_file())
        if surroundings.file_info(surroundings.UP_AXIS_KEY) != surroundings.up_axis():
            cmds.fileInfo(surroundings.UP_AXIS_KEY, surroundings.up_axis())

    def after_save(self) -> None:
        file = surroundings.scene_file()
        # An autosave goes to another file and leaves the scene modified. Its cache would vouch for the wrong text.
        was_written = _stamp(file) != self._before and not cmds.file(query=True, modified=True)
        if file and was_written and file.lower().endswith(".ma") and not _is_in_autosave_folder(file):
            try:
                finish(read_scene(wanted=needs_maya)).write_cache(file)
            except Error as cause:
                report.warning(
                    f"the scene is saved, but not its cache, which `sacbe export` needs for history: {cause}"
                )


def _is_in_autosave_folder(file: str) -> bool:
    return os.path.basename(os.path.dirname(file)).lower() == "autosave"


def _stamp(file: str | None) -> object:
    try:
        status = os.stat(file or "")
    except OSError:
        return None
    return file, status.st_mtime_ns, status.st_size
