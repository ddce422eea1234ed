"""Modules, dropped files, and what Maya keeps from one start to the next. These change `sys.path` and `os.environ`."""

import importlib
import json
import os
import re
import sys
from pathlib import Path

from ..application import Violation, call_guarded, maya, recorded
from . import shelves
from .registry import COMMANDS, command

HEADER = re.compile(r"\+ +(?:[A-Z]+:\S+ +)*(?P<name>\S+) +\S+ +(?P<path>.+)")
AUTOLOAD = 'evalDeferred("autoLoadPlugin(\\"{}\\", \\"{}\\", \\"{}\\")");\n'


def _prefs(name):
    folder = Path(maya().app_dir, str(maya().behaviour.year), "prefs")
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


def _new_descriptions():
    """Every file in a modules folder counts, whatever it is called."""
    folders = [Path(maya().app_dir, str(maya().behaviour.year), "modules"), Path(maya().app_dir, "modules")]
    files = [file.as_posix() for folder in folders for file in sorted(folder.glob("*")) if file.is_file()]
    return [file for file in files if file not in maya().module_files]


def _extend(variable, folder):
    os.environ[variable] = os.pathsep.join(filter(None, [os.environ.get(variable), folder.as_posix()]))


def _load(description):
    """Gives the module's folder. Its plug-ins can be found from now on, and are not loaded."""
    maya().module_files.add(description)
    header = HEADER.match(Path(description).read_text(encoding="utf-8", errors="replace"))
    if header is None:
        raise recorded(Violation(f"{description} is in a modules folder, and describes no module"))
    folder = Path(description).parent / header["path"].strip()
    _extend("MAYA_PLUG_IN_PATH", folder / "plug-ins")
    _extend("XBMLANGPATH", folder / "icons" / ("%B" if sys.platform == "linux" else ""))
    return folder


@command("loadModule", "scan/sc load/ld:str allModules/a", undoable=False)
def load_module(_arguments, flags):
    """The documentation does not promise that a running Python's path follows, so here it does not."""
    new = _new_descriptions()
    for description in [flags.load] if flags.load else new if flags.allModules else []:
        _load(description)
    return new or None


def save_plugin_prefs():
    searched = [Path(it) for it in os.environ.get("MAYA_PLUG_IN_PATH", "").split(os.pathsep)]
    lines = []
    for name, path in maya().autoload.items():
        folder = "" if path.parent in searched else path.parent.as_posix()
        lines.append(AUTOLOAD.format(folder, path.name, name))
    _prefs("pluginPrefs.mel").write_text("".join(lines), encoding="utf-8")


def save_preferences():
    if not maya().batch:
        save_plugin_prefs()
        shelves.save()
        _prefs("optionVars.json").write_text(json.dumps(maya().option_vars))


def _autoload(folder, file, name):
    try:
        COMMANDS["loadPlugin"](Path(folder, file).as_posix())
        maya().autoload[name] = Path(maya().plugins[name].path)
    except RuntimeError as error:
        maya().errors.append(str(error))


def start_up():
    """After `reset`: reads the preferences and modules in `MAYA_APP_DIR`, and runs each module's `userSetup.py`."""
    app = maya()
    if _prefs("optionVars.json").exists():
        app.option_vars = json.loads(_prefs("optionVars.json").read_text())
    for scripts in [_load(description) / "scripts" for description in _new_descriptions()]:
        sys.path.append(str(scripts))
        if (scripts / "userSetup.py").exists():
            call_guarded(exec, (scripts / "userSetup.py").read_bytes(), {"__name__": "__main__"})
    if not app.batch:
        shelves.restore()
        saved = _prefs("pluginPrefs.mel").read_text(encoding="utf-8") if _prefs("pluginPrefs.mel").exists() else ""
        for line in saved.splitlines():
            app.defer(_autoload, *re.findall(r'\\"(.*?)\\"', line))


def drop_file(path):
    """Drags a Python file into a viewport. Maya imports it by name, and then takes the first entry off the path."""
    sys.path.insert(0, str(Path(path).parent))
    call_guarded(lambda: importlib.import_module(Path(path).stem).onMayaDroppedPythonFile("modelPanel4"))
    sys.path.pop(0)
