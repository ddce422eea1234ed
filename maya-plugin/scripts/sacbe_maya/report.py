"""Tells the artist, on Maya's command line and in its Script Editor."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from maya import cmds
from maya.api import OpenMaya as om
from sacbe import Error

Diagnostic = Mapping[str, Any]
_MOST_DIAGNOSTICS = 20
_reported_faults: set[str] = set()


def info(text: str) -> None:
    om.MGlobal.displayInfo(f"Sacbe: {text}")


def warning(text: str) -> None:
    om.MGlobal.displayWarning(f"Sacbe: {text}")


def error(text: str) -> None:
    om.MGlobal.displayError(f"Sacbe: {text}")


def describe(diagnostic: Diagnostic) -> str:
    places = "".join(f"{diagnostic[part]}: " for part in ("node", "field") if diagnostic[part])
    return f"{diagnostic['severity']}[{diagnostic['code']}] {places}{diagnostic['message']}. {diagnostic['remedy']}"


def diagnostics(found: Sequence[Diagnostic]) -> None:
    for diagnostic in found[:_MOST_DIAGNOSTICS]:
        warning(describe(diagnostic))
    if len(found) > _MOST_DIAGNOSTICS:
        warning(f"and {len(found) - _MOST_DIAGNOSTICS} more; sacbe_maya.diagnostics() lists them all")


def guarded(action: Callable[..., object]) -> Callable[..., None]:
    """`action`, for Maya to call. A fault of ours is shown once, since a timer would repeat it without end."""

    def call(*arguments: object) -> None:
        try:
            action(*arguments)
        except Error as refusal:
            error(str(refusal))
        except Exception:
            fault = traceback.format_exc()
            if fault not in _reported_faults:
                _reported_faults.add(fault)
                error(f"internal error, please report it:\n{fault}")

    return call


def confirm(title: str, message: str, action: str) -> bool:
    """Asks the artist. Return and Escape both decline."""
    buttons: Any = [action, "Cancel"]
    answer = cmds.confirmDialog(
        title=title,
        message=message,
        button=buttons,
        defaultButton="Cancel",
        cancelButton="Cancel",
        dismissString="Cancel",
    )
    return bool(answer == action)
