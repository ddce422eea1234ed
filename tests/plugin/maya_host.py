"""Finds Maya: the real one under `mayapy`, else the stand-in."""

import sys

from viewer_process import ROOT

STANDIN = ROOT / "tests/standin"
PLUGIN = ROOT / "maya-plugin/plug-ins/sacbe_plugin.py"
sys.path.extend([str(STANDIN), str(ROOT / "maya-plugin/scripts")])

import maya.standalone  # noqa: E402

IS_STANDIN = maya.standalone.__file__.startswith(str(STANDIN))
if IS_STANDIN:
    import maya_standin as standin
else:
    standin = None
    maya.standalone.initialize()
