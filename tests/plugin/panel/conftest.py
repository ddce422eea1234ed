"""The panel's tests run on real Qt, offscreen: on whichever of PySide6 and PySide2 is installed."""

import pytest
from maya_host import IS_STANDIN, standin

pytest.register_assert_rewrite("designer")

if IS_STANDIN:
    standin.reset()  # The panel asks Maya which Qt to import.
else:
    collect_ignore_glob = ["*.py"]  # `mayapy` has no interface.


@pytest.fixture
def designer(gui, project):
    """Someone at the open panel, with two doors and a lever. `door1` is selected."""
    from designer import Designer

    with Designer(project) as person:
        yield person
