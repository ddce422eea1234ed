"""Switches the plug-in on after an installation. Apart from `sacbe_maya`, whose import loads the extension for good."""

import os
import sys
from pathlib import Path

from maya import cmds

_PLUGIN = "sacbe_plugin.py"
_SETTING = "sacbeInstallation"
_FOLDER = Path(os.path.abspath(__file__)).parents[1]


def at_start() -> None:
    """Once for each installation, so that the artist can switch it off in the Plug-in Manager."""
    installation = _installation()
    if installation and not cmds.about(batch=True) and cmds.optionVar(query=_SETTING) != installation:
        switch_on()


def switch_on() -> None:
    # Maya remembers a plug-in on its search path by name, and any other by a path that an upgrade would break.
    _search("MAYA_PLUG_IN_PATH", str(_FOLDER / "plug-ins"))
    _search("XBMLANGPATH", str(_FOLDER / "icons" / "%B" if sys.platform == "linux" else _FOLDER / "icons"))
    if not cmds.pluginInfo(_PLUGIN, query=True, loaded=True):
        cmds.loadPlugin((_FOLDER / "plug-ins" / _PLUGIN).as_posix())
    cmds.pluginInfo(_PLUGIN, edit=True, autoload=True)
    if not cmds.about(batch=True):
        cmds.pluginInfo(savePluginPrefs=True)
        cmds.optionVar(stringValue=(_SETTING, _installation()))


def _search(variable: str, folder: str) -> None:
    folders = [it for it in os.environ.get(variable, "").split(os.pathsep) if it]
    if Path(folder) not in map(Path, folders):
        os.environ[variable] = os.pathsep.join([*folders, Path(folder).as_posix()])


def _installation() -> str:
    """Each installation writes `sacbe.mod` anew. Empty in a checkout, which has none."""
    try:
        return f"{_FOLDER.name} {(_FOLDER.parents[1] / 'sacbe.mod').stat().st_mtime_ns}"
    except OSError:
        return ""
