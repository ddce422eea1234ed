# ruff: noqa: F401
from maya_standin.api.drawing import MPxLocatorNode
from maya_standin.api.messages import MUiMessage
from maya_standin.api.strict import unknown as _unknown
from maya_standin.api.views import M3dView


def __getattr__(name):
    raise _unknown(__name__, name)
