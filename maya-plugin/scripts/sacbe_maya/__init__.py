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
from .editing import Gesture
from .fields import FieldState, field_state, get_component, reset_field, schema, set_field
from .live.session import ViewerStatus
from .panel.dock import show_panel
from .selftest import self_test
from .viewing import follow_camera, frame_selection, go_to_camera

__all__ = [
    "FieldState",
    "Gesture",
    "ViewerStatus",
    "add_component",
    "component_types",
    "components_on",
    "connect",
    "diagnostics",
    "disconnect",
    "export_level",
    "field_state",
    "flush",
    "follow_camera",
    "frame_selection",
    "get_component",
    "go_to_camera",
    "launch_viewer",
    "remove_component",
    "reset_field",
    "schema",
    "self_test",
    "set_editor_only",
    "set_field",
    "set_scale",
    "show_panel",
    "viewers",
]
