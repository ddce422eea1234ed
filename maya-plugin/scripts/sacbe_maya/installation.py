"""The installed module that this package lies in. `sacbe maya` does the work on its files."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import threading
from typing import BinaryIO

from maya import cmds, utils
from sacbe import Error

from . import launcher, report, shelf

_PLUGIN = "sacbe_plugin"
_SETTINGS = ("sacbeInstallation", "sacbeViewerAddress", "sacbeConfirmedGames", "sacbeFollowCamera", "sacbeShowGizmos")
_PATIENCE_SECS = 120
_MANIFEST = launcher.MODULE / "module.json"
_held: BinaryIO | None = None


def hold() -> None:
    """Keeps an upgrade from removing these files until Maya ends, and has older versions removed.

    Unloading the plug-in does not let go, since Python keeps what it has imported and may import more.
    """
    global _held
    if _held is not None or not _MANIFEST.is_file():
        return
    with contextlib.suppress(OSError, Error):
        _held = _MANIFEST.open("rb")  # On Windows, that is enough.
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(_held, fcntl.LOCK_SH | fcntl.LOCK_NB)
        if any(it.is_dir() and it != launcher.MODULE for it in launcher.MODULE.parent.iterdir()):
            tidying = launcher.start(_command("tidy"), subprocess.DEVNULL)
            threading.Thread(target=tidying.wait, name="sacbe-tidy", daemon=True).start()


def _command(action: str) -> list[str]:
    if not _MANIFEST.is_file() or launcher.MODULE.parts[-3:-1] != ("modules", "sacbe"):
        raise Error(f"{launcher.MODULE} was not put there by Sacbe's installer, so it is left alone")
    return [os.fspath(launcher.bundled_viewer()), "maya", action, "--to", os.fspath(launcher.MODULE.parents[2])]


def uninstall() -> str:
    """Unloads the plug-in and removes its shelf, settings and files. Returns what was done, for the artist to read."""
    global _held
    command = _command("uninstall")
    if cmds.pluginInfo(_PLUGIN, query=True, loaded=True):
        cmds.pluginInfo(_PLUGIN, edit=True, autoload=False)
        cmds.unloadPlugin(_PLUGIN)
    if not cmds.about(batch=True):
        cmds.pluginInfo(savePluginPrefs=True)
        shelf.remove()
    for setting in _SETTINGS:
        cmds.optionVar(remove=setting)
    if _held is not None:
        _held.close()
        _held = None
    process = launcher.start(command, subprocess.PIPE)
    try:
        said = process.communicate(timeout=_PATIENCE_SECS)[0].decode(errors="replace").strip()
    except subprocess.TimeoutExpired:
        process.kill()
        raise Error(f"removing {launcher.MODULE} took too long; run `sacbe maya uninstall`") from None
    if process.returncode != 0:
        raise Error(said.removeprefix("error: "))
    return str(said)


def ask_to_uninstall() -> None:
    _command("uninstall")
    question = "Remove Sacbe from every version of Maya? Scenes and projects keep all that is in them."
    if report.confirm("Uninstall Sacbe", question, "Uninstall"):
        # Maya can crash when a menu item's command deletes its own menu.
        utils.executeDeferred(report.guarded(lambda: cmds.confirmDialog(title="Sacbe", message=uninstall())))
