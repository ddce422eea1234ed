"""A strict stand-in for Maya, and the controls that tests use on it. See the README beside this package."""

from .application import Violation
from .behaviour import PARALLEL_2026, PRESETS, SERIAL_2023, Behaviour
from .controls import (
    answer,
    callback_count,
    click,
    dialogs,
    drop_callbacks,
    errors,
    idle,
    infos,
    menu_entry,
    menu_labels,
    quit_maya,
    reset,
    scrub,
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
    "drop_callbacks",
    "errors",
    "idle",
    "infos",
    "menu_entry",
    "menu_labels",
    "quit_maya",
    "reset",
    "scrub",
    "view_messages",
    "violations",
    "warnings",
]
