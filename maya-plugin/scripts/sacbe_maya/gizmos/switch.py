"""Sacbe > Show Gizmos."""

from __future__ import annotations

from maya import cmds

from .. import plugin
from .display import SETTING

MENU_ITEM = "sacbeShowGizmosItem"


def show_gizmos(show: bool = True) -> None:
    """Shows or hides the gizmos of components in Maya's viewports. Maya's preferences remember it."""
    loaded = plugin.loaded()
    cmds.optionVar(intValue=(SETTING, int(bool(show))))
    if not cmds.about(batch=True):
        loaded.show_gizmos(bool(show))
        if cmds.menuItem(MENU_ITEM, exists=True):
            cmds.menuItem(MENU_ITEM, edit=True, checkBox=bool(show))
