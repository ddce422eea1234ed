import os
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent
sys.path.append(str(TESTS / "standin"))

import maya_standin as standin  # noqa: E402


@pytest.fixture(params=standin.PRESETS)
def behaviour(request):
    standin.reset(standin.PRESETS[request.param])
    yield standin.PRESETS[request.param]
    assert standin.violations() == []


@pytest.fixture
def fresh_maya():
    standin.reset()
    yield
    assert standin.violations() == []


@pytest.fixture
def real_scenes():
    folder = Path(os.environ.get("SACBE_SCENES", TESTS.parent.parent / "shared" / "scenes"))
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
