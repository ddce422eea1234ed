# ruff: noqa: F401
from maya_standin.api.qt_util import MQtUtil
from maya_standin.api.strict import unknown as _unknown


def __getattr__(name):
    raise _unknown(__name__, name)
