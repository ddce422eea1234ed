"""What the plug-in adds to a save, so that the file can be read without Maya. It never fails one."""

from __future__ import annotations

import os
from pathlib import Path

from maya import cmds
from sacbe import Error

from . import exporting, report
from .project import ProjectSchema
from .scene import surroundings
from .scene.nodes import needs_maya
from .scene.whole import read_scene
from .slicing import finish


class SaveHooks:
    def __init__(self, schema: ProjectSchema) -> None:
        self._schema = schema
        self._before: object = None

    def before_save(self) -> None:
        self._before = _stamp(surroundings.scene_file())
        if surroundings.file_info(surroundings.UP_AXIS_KEY) != surroundings.up_axis():
            cmds.fileInfo(surroundings.UP_AXIS_KEY, surroundings.up_axis())

    def after_save(self) -> None:
        file = surroundings.scene_file()
        # An autosave goes to another file, and a cache written then would vouch for the wrong text. The scene's
        # modified flag does not tell: Maya may clear it later, and other plug-ins' callbacks set it.
        was_written = _stamp(file) != self._before
        if not file or not was_written or _is_in_autosave_folder(file):
            return
        if file.lower().endswith(".ma"):
            try:
                finish(read_scene(wanted=needs_maya)).write_cache(file)
            except Error as cause:
                report.warning(
                    f"the scene is saved, but not its cache, which `sacbe export` needs for history: {cause}"
                )
        exporting.after_save(self._schema.current())


def _is_in_autosave_folder(file: str) -> bool:
    folder = str(cmds.autoSave(query=True, destinationFolder=True))
    # The artist may have chosen the scenes' own folder, so the name must be an autosave's too: level.0003.ma.
    is_numbered = os.path.splitext(os.path.splitext(file)[0])[1][1:].isdigit()
    return is_numbered and Path(file).parent == Path(folder)


def _stamp(file: str | None) -> object:
    try:
        status = os.stat(file or "")
    except OSError:
        return None
    return file, status.st_ino, status.st_mtime_ns, status.st_size
