"""A strict stand-in for Maya, and the controls that tests use on it. See the README beside this package."""

from .application import Violation
from .behaviour import PARALLEL_2026, PRESETS, SERIAL_2023, Behaviour
from .commands.modules import drop_file, start_up
from .commands.shelves import press, shelf_buttons
from .controls import (
    answer,
    callback_count,
    click,
    dialogs,
    drawn_lines,
    drop_callbacks,
    errors,
    idle,
    infos,
    menu_entry,
    menu_labels,
    playing,
    quit_maya,
    reset,
    scrub,
    show_manipulator,
    view_messages,
    violations,
    warnings,
)

__all__ = [
    "PARALLEL_2026",
    "PRESETS",
    "SERIAL_2023",
    "Behaviour",
    "Violation",
    "answer",
    "callback_count",
    "click",
    "dialogs",
    "drawn_lines",
    "drop_callbacks",
    "drop_file",
    "errors",
    "idle",
    "infos",
    "menu_entry",
    "menu_labels",
    "playing",
    "press",
    "quit_maya",
    "reset",
    "scrub",
    "shelf_buttons",
    "show_manipulator",
    "start_up",
    "view_messages",
    "violations",
    "warnings",
]
