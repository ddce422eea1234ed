import pytest


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    """Maya's user folder, not yet made. Whatever the test starts finds it, and never the real one."""
    folder = tmp_path / "Mis documentos" / "José maya"
    monkeypatch.setenv("MAYA_APP_DIR", str(folder))
    return folder
