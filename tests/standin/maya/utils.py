import threading as _threading

from maya_standin import application as _application


def executeDeferred(function, *args, **kwargs):
    """The one call that is safe from any thread."""
    app = _application.running
    if not (app.batch and _threading.current_thread() is not _threading.main_thread()):
        app.defer(function, *args, **kwargs)


def executeInMainThreadWithResult(*_args, **_kwargs):
    raise _application.not_modelled("executeInMainThreadWithResult")
