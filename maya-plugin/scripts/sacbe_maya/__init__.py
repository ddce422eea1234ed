"""Sacbe in Maya. Everything in its menu is a function here; `docs/maya.md` describes them."""

from .commands import (
    add_component,
    component_types,
    components_on,
    connect,
    diagnostics,
    disconnect,
    export_level,
    flush,
    launch_viewer,
    remove_component,
    set_editor_only,
    set_scale,
    viewers,
)
from .live.session import ViewerStatus

__all__ = [
    "ViewerStatus",
    "add_component",
    "component_types",
    "components_on",
    "connect",
    "diagnostics",
    "disconnect",
    "export_level",
    "flush",
    "launch_viewer",
    "remove_component",
    "set_editor_only",
    "set_scale",
    "viewers",
]
