"""The viewport, which always looks through `persp`."""

from ..application import maya
from ..graph import names
from .nodes import api_path
from .strict import Strict


class M3dView(Strict):
    @staticmethod
    def active3dView():
        if maya().batch:
            raise RuntimeError("(kFailure): Object does not exist")
        return M3dView()

    @staticmethod
    def scheduleRefreshAllViews():
        maya().refresh_scheduled = True

    def getCamera(self):
        """The path to the shape."""
        return api_path(next(iter(names.find_each("|persp|perspShape"))).path)
