"""Finds Maya: the real one under `mayapy`, else the stand-in."""

import atexit
import os
import shutil
import sys
import tempfile

from viewer_process import ROOT

STANDIN = ROOT / "tests/standin"
PLUGIN = ROOT / "maya-plugin/plug-ins/sacbe_plugin.py"
sys.path.extend([str(STANDIN), str(ROOT / "maya-plugin/scripts"), str(ROOT / "python")])

import maya.standalone  # noqa: E402

IS_STANDIN = maya.standalone.__file__.startswith(str(STANDIN))
if IS_STANDIN:
    import maya_standin as standin
else:
    standin = None
    # The tests change preferences, and an installed Sacbe would load in place of this checkout's.
    os.environ["MAYA_APP_DIR"] = tempfile.mkdtemp(prefix="sacbe-tests-")
    os.environ["MAYA_SKIP_USERSETUP_PY"] = "1"
    atexit.register(shutil.rmtree, os.environ["MAYA_APP_DIR"], ignore_errors=True)
    maya.standalone.initialize(name="python")
    atexit.register(maya.standalone.uninitialize)  # Without it, mayapy can crash as it ends.


def reset_real_maya():
    """Puts back what outlives a scene, as starting a fresh stand-in does."""
    from maya import cmds

    cmds.file(newFile=True, force=True)
    if cmds.pluginInfo(PLUGIN.stem, query=True, loaded=True):
        cmds.unloadPlugin(PLUGIN.stem)
    cmds.upAxis(axis="y")
    cmds.currentUnit(linear="cm", angle="deg", time="film")
