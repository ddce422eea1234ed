"""Exports the scene, by hand with progress and cancelling, and on each save."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from maya import cmds
from sacbe import Error, _native

from . import report
from .project import PRESETS_FOLDER, SCHEMA_FILE, SETTINGS_FILE, project_root
from .scene import surroundings
from .scene.whole import read_scene
from .slicing import finish

#: Takes what is being done, and how far the export is from 0 to 1. Returning `False` cancels it.
Progress = Callable[[str, float], object]
ON_SAVE_KEY = "sacbeExportOnSave"
_REPORT_EVERY_SECS = 0.05
_READING_SHARE = 0.7


def export(path: str, schema: _native.Schema, allow_missing: bool, progress: Progress | None) -> list[dict[str, Any]]:
    if progress is None:
        return finish(read_scene()).export(path, schema, allow_missing)
    batch, cancellation, started = _read(path, progress), _native.Cancellation(), time.monotonic()
    if progress("Writing the level", _READING_SHARE) is False:
        cancellation.request()
    # The extension touches nothing of Maya's. It alone knows whether a cancel came in time, so we wait for it.
    with ThreadPoolExecutor(1, "sacbe-export") as thread:
        work = thread.submit(batch.export, path, schema, allow_missing, cancellation)
        try:
            while wait([work], _REPORT_EVERY_SECS).not_done:
                # It cannot say how far it is, so the bar slows as it nears its end.
                left = (1 - _READING_SHARE) / (1 + (time.monotonic() - started) / 5)
                if progress("Writing the level", 1 - left) is False:
                    cancellation.request()
        finally:
            cancellation.request()
        found = work.result()
    progress("Done", 1.0)
    return found


def _read(path: str, progress: Progress) -> _native.SceneBatch:
    expected_steps, steps, next_report = len(cmds.ls(dagObjects=True) or []) + 1, 0, 0.0
    reading = read_scene()
    while True:
        if time.monotonic() >= next_report:
            if progress("Reading the scene", _READING_SHARE * min(steps / expected_steps, 1)) is False:
                raise _native.Cancelled(f"the export was cancelled, so {path} is as it was")
            next_report = time.monotonic() + _REPORT_EVERY_SECS
        try:
            next(reading)
        except StopIteration as end:
            batch: _native.SceneBatch = end.value
            return batch
        steps += 1


def export_on_save() -> str | None:
    """Where this scene is exported to on each save, relative to the project."""
    return unquote(surroundings.file_info(ON_SAVE_KEY) or "") or None


def set_export_on_save(path: str | os.PathLike[str] | None) -> None:
    """Has each save of this scene export it to a file in the project. `None` ends that."""
    if path is None:
        cmds.fileInfo(remove=ON_SAVE_KEY)
    else:
        # Maya gives a fileInfo back with escapes, and saves it in the machine's encoding. ASCII is safe from both.
        cmds.fileInfo(ON_SAVE_KEY, quote(_within_project(path).as_posix()))
    cmds.file(modified=True)


def after_save(schema: _native.Schema) -> None:
    setting = export_on_save()
    if setting is not None:
        try:
            found = export(str(project_root() / _within_project(setting)), schema, False, None)
            report.info(f"exported {setting}" + (f", with {len(found)} diagnostics" if found else ""))
        except Error as cause:
            report.warning(f"the scene is saved, but not exported: {cause}")


def _within_project(path: str | os.PathLike[str]) -> Path:
    """A scene may come from anyone, and must not make a save write elsewhere."""
    try:
        root = project_root().resolve()
        relative = (root / path).resolve().relative_to(root)
    except (OSError, ValueError):
        raise Error(f"{os.fspath(path)!r} is not in the project, {project_root()}") from None
    is_taken = any(part.lower() in (SCHEMA_FILE, SETTINGS_FILE, PRESETS_FOLDER) for part in relative.parts)
    if is_taken or relative.suffix.lower() not in (".json", ".sacbe", ".glb"):
        raise Error(f"{relative} cannot name a level, which is a .json, .sacbe or .glb file of its own")
    return relative
