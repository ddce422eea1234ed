"""Animation curves."""

from collections.abc import Callable

from ..graph.curves import keys_of
from .messages import MMessage, _listen
from .nodes import MFnDependencyNode
from .objects import wrap
from .values import array


class MFnAnimCurve(MFnDependencyNode):
    _FUNCTION_SET = "kAnimCurve"

    numKeys = property(lambda self: len(keys_of(self._target)))


class MAnimMessage(MMessage):
    @staticmethod
    def addAnimCurveEditedCallback(function: Callable, clientData=None):
        return _listen("curveEdited", None, function, clientData, lambda curve: (array("Object", [wrap(curve)]),))
