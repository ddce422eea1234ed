"""The panel's tests run on real Qt, offscreen: on whichever of PySide6 and PySide2 is installed."""

import importlib.util

import pytest
from maya_host import IS_STANDIN, standin

pytest.register_assert_rewrite("designer")

if IS_STANDIN:
    standin.reset()  # The panel asks Maya which Qt to import.
else:
    collect_ignore_glob = ["*.py"]  # `mayapy` has no interface.


def pytest_collection_modifyitems(items):
    """Each binding runs on the behaviour of the Maya that ships it."""
    if IS_STANDIN:
        other = "serial-2023" if importlib.util.find_spec("PySide6") else "parallel-2026"
        items[:] = [it for it in items if not ("designer" in it.fixturenames and other in it.name)]


@pytest.fixture
def designer(gui, project):
    """Someone at the open panel, with two doors and a lever. `door1` is selected."""
    from designer import Designer

    with Designer(project) as person:
        yield person
