"""Workspace controls, as real Qt windows. The test must have made a QApplication."""

import importlib
import importlib.util

from ..application import Violation, call_guarded, maya, recorded
from .registry import command, listed


def qt_major():
    """That of the installed binding, whichever year the behaviour is of."""
    return 6 if importlib.util.find_spec("PySide6") or not importlib.util.find_spec("PySide2") else 5


def qt():
    suffix = "6" if qt_major() == 6 else "2"
    return importlib.import_module(f"PySide{suffix}.QtWidgets"), importlib.import_module(f"shiboken{suffix}")


class WorkspaceControl:
    def __init__(self, flags):
        widgets, _ = qt()
        if widgets.QApplication.instance() is None:
            raise recorded(Violation("a workspace control needs a QApplication"))
        self.flags = flags
        self.widget = widgets.QWidget()
        widgets.QVBoxLayout(self.widget).setContentsMargins(0, 0, 0, 0)
        self.widget.setWindowTitle(flags.label or "")
        self.widget.resize(flags.initialWidth or 200, flags.initialHeight or 200)

    def build(self):
        """As at startup: the plug-ins that it needs are loaded, and its script runs with no names in scope."""
        missing = [it for it in listed(self.flags.requiredPlugin) if it not in maya().plugins]
        if missing:
            raise recorded(Violation(f"the workspace control needs {missing}, which no loaded plug-in is called"))
        maya().current_layout = self.widget
        try:
            call_guarded(exec, self.flags.uiScript or "", {})
        finally:
            maya().current_layout = None


def delete_control(name):
    """Without hiding it first, which Maya does not promise."""
    qt()[1].delete(maya().workspace_controls.pop(name).widget)


@command(
    "workspaceControl",
    "query/q edit/e exists/ex label/l:str uiScript/ui:str retain/rt requiredPlugin/rp:strs loadImmediately/li "
    "initialWidth/iw:int initialHeight/ih:int restore/rs close/cl visible/vis",
    undoable=False,
)
def workspace_control(arguments, flags):
    (name,), controls = arguments, maya().workspace_controls
    if flags.exists:
        return name in controls
    if maya().batch:
        raise recorded(Violation("workspaceControl needs a user interface, and Maya is in batch mode"))
    if not (flags.query or flags.edit):
        if name in controls:
            raise RuntimeError(f"Object's name '{name}' is not unique.")
        controls[name] = WorkspaceControl(flags)
        controls[name].build()
        controls[name].widget.show()
        return name
    if name not in controls:
        raise RuntimeError(f"Object '{name}' not found.")
    control = controls[name]
    if flags.query:
        return flags.one_of({"visible": control.widget.isVisible(), "uiScript": control.flags.uiScript})
    if flags.close and not control.flags.get("retain", True):
        delete_control(name)
    elif flags.close or flags.restore or "visible" in flags:
        control.widget.setVisible(bool(flags.restore or flags.visible))
    return None
