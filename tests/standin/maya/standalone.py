import maya_standin as _standin


def initialize(name="python"):
    if _standin.application.running is None:
        _standin.reset(batch=True)


def uninitialize():
    _standin.quit_maya()
