"""Puts the panel in a Maya workspace control. Importing this module does not import Qt."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from maya import cmds
from sacbe import Error

from .. import plugin

if TYPE_CHECKING:
    from .window import Panel

CONTROL = "sacbePanel"
# Maya saves it with the workspace, and runs it at later startups.
_UI_SCRIPT = "import sacbe_maya.panel.dock; sacbe_maya.panel.dock.fill()"

_panel: Panel | None = None


def show_panel() -> None:
    """Opens the panel, or brings it to the front."""
    plugin.loaded()
    if cmds.about(batch=True):
        raise Error("the panel needs Maya's interface, and this is batch mode")
    if cmds.workspaceControl(CONTROL, exists=True) and current() is None:
        cmds.deleteUI(CONTROL)  # An empty one, restored while the plug-in was missing.
    if cmds.workspaceControl(CONTROL, exists=True):
        cmds.workspaceControl(CONTROL, edit=True, restore=True)
        return
    script: Any = _UI_SCRIPT
    cmds.workspaceControl(
        CONTROL,
        label="Sacbe",
        uiScript=script,
        requiredPlugin="sacbe_plugin",
        retain=False,
        loadImmediately=True,
        initialWidth=420,
        initialHeight=760,
    )


def fill() -> None:
    """Maya calls this with the workspace control as the current parent."""
    global _panel
    from maya import OpenMayaUI

    from .qt import shiboken
    from .window import Panel

    plugin.loaded()
    parent = OpenMayaUI.MQtUtil.getCurrentParent()
    _discard_panel()
    _panel = Panel()
    OpenMayaUI.MQtUtil.addWidgetToMayaLayout(int(shiboken.getCppPointer(_panel)[0]), int(parent))


def current() -> Panel | None:
    """The panel, unless Maya has closed it."""
    return _panel if _panel is not None and _panel.exists() else None


def _discard_panel() -> None:
    global _panel
    panel, _panel = current(), None
    if panel is not None:
        panel.shut()
        panel.deleteLater()


def close() -> None:
    """For unloading. When Maya quits, the control stays, so that it is saved with the workspace."""
    _discard_panel()
    if cmds.workspaceControl(CONTROL, exists=True):
        cmds.deleteUI(CONTROL)
