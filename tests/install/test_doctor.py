"""`sacbe doctor`, under conditions that each test sets up."""

import json
import os
import re
import socket
import sys
import threading

import pytest
from cli_support import run, succeeds
from modules_support import current, small_module
from monado import kill_runtime, under_monado
from viewer_process import wait_for

pytestmark = pytest.mark.usefixtures("user_folder")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs lavapipe and Linux's variables")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def finding(check, port=None):
    """The status, and the message with its remedy."""
    result = run("doctor", "--json", "--port", port or free_port())
    # Under Monado the validation layer adds lines of its own, which `under_monado` reads.
    print(result.stdout, result.stderr)
    has_layer = "XR_ENABLE_API_LAYERS" in os.environ
    report = json.loads(re.search(r"(?ms)^{$.*^}$", result.stdout)[0] if has_layer else result.stdout)
    checks = {it["check"]: it for it in report["checks"]}
    assert list(checks) == ["maya", "module", "gpu", "headset", "audio", "port"]
    assert all(it["remedy"] for it in checks.values() if it["status"] in ("warning", "error"))
    has_error = any(it["status"] == "error" for it in checks.values())
    assert (result.returncode, report["ok"]) == (int(has_error), not has_error)
    return checks[check]["status"], f"{checks[check]['message']} {checks[check]['remedy']}"


def assert_finds(check, status, words, port=None):
    found = finding(check, port)
    assert found[0] == status and words in found[1], found


@pytest.mark.parametrize(
    ("location", "program", "year"),
    [("maya2025", "bin/maya", 2025), ("maya2026/Maya.app/Contents", "MacOS/Maya", 2026)],
)
def test_maya_is_found_by_its_program(tmp_path, monkeypatch, location, program, year):
    monkeypatch.setenv("MAYA_LOCATION", str(tmp_path / location))
    (tmp_path / location / program).parent.mkdir(parents=True)
    assert tmp_path.name not in finding("maya")[1]
    (tmp_path / location / program).touch()
    assert_finds("maya", "ok", f"Maya {year} in {tmp_path.resolve() / f'maya{year}'}")


def test_a_module_that_is_absent_or_of_another_version_is_a_warning_and_a_damaged_one_an_error(tmp_path, user_folder):
    assert_finds("module", "warning", "sacbe maya install")
    version = succeeds("--version").stdout.split()[1]
    succeeds("maya", "install", "--from", small_module(tmp_path, "0.0.1"))
    assert_finds("module", "warning", f"but this program is {version}")
    succeeds("maya", "install", "--from", small_module(tmp_path, version))
    assert_finds("module", "ok", "every file intact")
    (current(user_folder) / "bin/sacbe").write_bytes(b"A VIEWER")
    assert_finds("module", "error", "bin/sacbe is damaged")


@linux_only
def test_no_graphics_driver_is_an_error(tmp_path, monkeypatch):
    for variable in ("VK_DRIVER_FILES", "VK_ICD_FILENAMES"):
        monkeypatch.setenv(variable, str(tmp_path / "absent.json"))
    assert_finds("gpu", "error", "found no graphics card")


@linux_only
def test_a_machine_without_a_headset_or_a_desktop_passes_without_noise(tmp_path, monkeypatch):
    monkeypatch.setenv("XR_RUNTIME_JSON", str(tmp_path / "absent.json"))
    for variable in ("XDG_RUNTIME_DIR", "XR_LOADER_DEBUG", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    port = free_port()
    result = succeeds("doctor", "--port", port)
    assert "no OpenXR runtime" in result.stdout and f"{port} is free" in result.stdout
    assert result.stderr == ""
    assert succeeds("view", "--headless", "--port", 0, "--screenshot", tmp_path / "a.png").stderr == ""
    assert run("view", "--vr", "--port", 0).stderr.count("\n") == 1


@under_monado()
def test_the_headset_is_named_until_its_runtime_ends():
    assert_finds("headset", "ok", "on the OpenXR runtime Monado")
    assert_finds("gpu", "warning", "with multiview. It is a software rasteriser")
    kill_runtime()
    wait_for(lambda: finding("headset")[0] == "warning", "the runtime to be missed")


def test_a_viewer_on_the_port_is_told_from_another_program(start_viewer):
    assert_finds("port", "ok", "a Sacbe viewer is listening", start_viewer().port)
    assert_finds("port", "warning", "token", start_viewer(env={"SACBE_TOKEN": "a long pairing token"}).port)

    def refuse(listener):
        with listener.accept()[0] as client:
            client.recv(4096)
            client.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=refuse, args=[listener], daemon=True).start()
        assert_finds("port", "error", "not a Sacbe viewer", listener.getsockname()[1])
        assert_finds("port", "error", "does not answer", listener.getsockname()[1])
