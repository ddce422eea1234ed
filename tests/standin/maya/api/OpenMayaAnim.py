# ruff: noqa: F401
from maya_standin.api.animation import MAnimMessage, MFnAnimCurve
from maya_standin.api.strict import unknown as _unknown
from maya_standin.api.values import MAnimControl


def __getattr__(name):
    raise _unknown(__name__, name)
