"""Has viewers look where Maya does."""

from __future__ import annotations

from typing import Any

from maya import cmds
from maya.api import OpenMaya as om
from maya.api import OpenMayaUI as omui
from sacbe import _native

FOLLOW_SETTING = "sacbeFollowCamera"
#: A camera's world matrix, and the distance to its centre of interest.
Viewpoint = tuple[list[float], float]


def is_followed() -> bool:
    return bool(cmds.optionVar(exists=FOLLOW_SETTING) and cmds.optionVar(query=FOLLOW_SETTING))


def active_viewpoint() -> Viewpoint | None:
    """`None` without a viewport."""
    if cmds.about(batch=True):
        return None
    try:
        path: om.MDagPath = omui.M3dView.active3dView().getCamera()
    except RuntimeError:
        return None
    matrix: Any = path.inclusiveMatrix()
    return list(matrix), om.MFnDependencyNode(path.node()).findPlug("centerOfInterest", False).asDouble()


class CameraFollower:
    def __init__(self, live: _native.LiveScene) -> None:
        self._live = live
        self._sent: Viewpoint | None = None
        self._is_on = is_followed()

    def switch(self, is_on: bool) -> None:
        self._is_on, self._sent = is_on, None

    def jump(self, url: str | None) -> bool:
        """Tells whether Maya has a camera to go to."""
        viewpoint = active_viewpoint()
        if viewpoint is not None:
            self._live.look_from(url, *viewpoint, False)
        return viewpoint is not None

    def follow(self) -> None:
        """Only a camera that moved is sent, so a viewer's own navigation holds while Maya's is still."""
        viewpoint = active_viewpoint() if self._is_on else None
        if viewpoint is not None and viewpoint != self._sent:
            self._sent = viewpoint
            self._live.look_from(None, *viewpoint, True)
