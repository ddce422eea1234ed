"""Drag this file into a viewport of Maya to install Sacbe.

The zipped module follows the code, in comments. This hands it to the module's own `sacbe maya install`, then loads it.
"""

from __future__ import annotations

import base64
import importlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

from maya import cmds

_PAYLOAD_LINE = b"#:"
_PATIENCE_SECS = 300


class _Refusal(Exception):
    pass


def onMayaDroppedPythonFile(*_: object) -> None:
    try:
        folder = _install(Path(str(cmds.internalVar(userAppDir=True))))
    except (_Refusal, OSError, subprocess.SubprocessError) as cause:
        _tell(f"Sacbe was not installed: {cause}")
        return
    if _has_another_version(folder):
        _tell("Sacbe is installed. Restart Maya to use this version.")
        return
    try:
        _load(folder)
    except RuntimeError as cause:
        _tell(f"Sacbe is installed, but Maya did not load it: {cause}\nRestart Maya, and allow it if Maya asks.")
    else:
        _tell("Sacbe is installed. It has a menu and a shelf, and loads whenever Maya starts.")


def _tell(message: str) -> None:
    if cmds.about(batch=True):
        print(message)
    else:
        cmds.confirmDialog(title="Sacbe", message=message)


def _install(user_folder: Path) -> Path:
    # Not in the system's temporary folder, from which studios often forbid programs to run.
    user_folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix="sacbe-installing-", dir=user_folder))
    try:
        module = scratch / "module.zip"
        try:
            program = _unpack_program(module)
        except (ValueError, KeyError, StopIteration, zipfile.BadZipFile, zlib.error) as cause:
            raise _Refusal("this file is damaged or incomplete. Download it again.") from cause
        result = subprocess.run(
            [str(program), "maya", "install", "--from", str(module), "--to", str(user_folder)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={name: value for name, value in os.environ.items() if not name.startswith(("LD_", "DYLD_"))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            timeout=_PATIENCE_SECS,
            check=False,
        )
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    if result.returncode != 0:
        said = result.stderr.decode(errors="replace").strip().removeprefix("error: ")
        raise _Refusal(said or f"its program ended with status {result.returncode}")
    modules = user_folder / "modules"
    return modules / (modules / "sacbe.mod").read_text(encoding="utf-8").split()[-1]


def _unpack_program(module: Path) -> Path:
    with open(__file__, "rb") as this_file, module.open("wb") as zipped:
        zipped.writelines(base64.b64decode(line[2:]) for line in this_file if line.startswith(_PAYLOAD_LINE))
    with zipfile.ZipFile(module) as archive:
        manifest = next(name for name in archive.namelist() if name.endswith("/module.json"))
        wanted, here = json.loads(archive.read(manifest))["platform"], _platform()
        if wanted != here:
            raise _Refusal(f"this installer is for {wanted}, and this Maya runs on {here}.")
        program = module.with_name("sacbe.exe" if sys.platform == "win32" else "sacbe")
        program.write_bytes(archive.read(manifest.replace("module.json", f"bin/{program.name}")))
    program.chmod(0o700)
    return program


def _platform() -> str:
    """In Rust's words. On Windows, Maya is an x86-64 program whatever the processor."""
    processor = platform.machine().replace("arm64", "aarch64")
    return {"win32": "windows-x86_64", "darwin": f"macos-{processor}"}.get(sys.platform, f"linux-{processor}")


def _has_another_version(folder: Path) -> bool:
    """Python cannot unload an extension, and Maya cannot forget a module."""
    ours = folder.resolve()
    imported = [getattr(sys.modules.get(name), "__file__", None) for name in ("sacbe", "sacbe_maya", "sacbe_startup")]
    known = [entry for entry in sys.path if folder.parent.parts[-2:] == Path(entry).parts[-4:-2]]
    return any(not Path(path).resolve().is_relative_to(ours) for path in imported + known if path)


def _load(folder: Path) -> None:
    for description in cmds.loadModule(scan=True) or []:
        if Path(description).name == "sacbe.mod":
            cmds.loadModule(load=description)
    # Appended: when this returns, Maya removes the first entry, which it takes for this file's folder.
    if folder / "scripts" not in map(Path, sys.path):
        sys.path.append(str(folder / "scripts"))
    importlib.invalidate_caches()
    importlib.import_module("sacbe_startup").switch_on()
