"""Builds Maya modules with the script that `cargo xtask dist` uses."""

import json
import os
import platform
import runpy
import sys
import zipfile
from types import SimpleNamespace

import pytest
from viewer_process import ROOT

packaging = SimpleNamespace(**runpy.run_path(str(ROOT / "xtask/package_module.py")))
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
PLATFORM = f"{SYSTEM}-{platform.machine().replace('AMD64', 'x86_64').replace('arm64', 'aarch64')}"
posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX permissions")
SMALL_FILES = {
    "bin/sacbe": b"a viewer",
    "plug-ins/sacbe_plugin.py": b"# a plug-in\n" * 100,
    "icons/añil.svg": b"<svg/>",
}


def small_module(folder, version="0.0.1", files=SMALL_FILES, platform=PLATFORM):
    """Enough for the command line, which runs nothing that it installs."""
    return packaging.write_zip(files, version, platform, folder)


def rezipped(module, change):
    """`change` edits a dict of the archive's entries."""
    with zipfile.ZipFile(module) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    with zipfile.ZipFile(module, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return module


def with_manifest(module, **changes):
    def change(entries):
        name = next(name for name in entries if name.endswith("module.json"))
        entries[name] = json.dumps({**json.loads(entries[name]), **changes})

    return rezipped(module, change)


def contents(folder):
    """Every file below a folder."""
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def current(user_folder):
    """The folder that Maya would load."""
    _, _, _, path = (user_folder / "modules/sacbe.mod").read_text().split()
    return user_folder / "modules" / path


def versions(user_folder):
    return sorted(it.name.partition("-")[0] for it in (user_folder / "modules/sacbe").iterdir() if it.is_dir())
