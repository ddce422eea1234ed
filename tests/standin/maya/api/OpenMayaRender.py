# ruff: noqa: F401
from maya_standin.api.drawing import MDrawRegistry, MPxDrawOverride, MRenderer, MUIDrawManager
from maya_standin.api.strict import unknown as _unknown


def __getattr__(name):
    raise _unknown(__name__, name)
