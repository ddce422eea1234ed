"""MQtUtil, which only API 1.0 has."""

from ..application import maya
from ..commands.workspaces import qt
from .strict import Strict


class _Pointer:
    """Maya gives a SWIG object, which must go through int() before it is passed back."""

    def __init__(self, widget):
        self._address = qt()[1].getCppPointer(widget)[0]

    def __int__(self):
        return self._address


class MQtUtil(Strict):
    @staticmethod
    def getCurrentParent():
        layout = maya().current_layout
        return None if layout is None else _Pointer(layout)

    @staticmethod
    def addWidgetToMayaLayout(control: int, layout: int):
        widgets, shiboken = qt()
        parent, child = (shiboken.wrapInstance(it, widgets.QWidget) for it in (layout, control))
        parent.layout().addWidget(child)
