"""As in mayapy, the commands exist only once Maya has been initialized."""

from maya_standin import application as _application
from maya_standin.api.strict import unknown as _unknown
from maya_standin.commands import COMMANDS as _COMMANDS


def __getattr__(name):
    if _application.running is None or name not in _COMMANDS:
        raise _unknown(__name__, name)
    return _COMMANDS[name]
