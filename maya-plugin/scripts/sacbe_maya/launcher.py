"""Starts a viewer, and finds out where it listens."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sacbe import Error

_PROGRAM = "sacbe.exe" if sys.platform == "win32" else "sacbe"
# Maya points these at its own Python, Qt and colour configuration.
_MAYAS_VARIABLES = ("QT_", "PYTHON", "OCIO", "LD_PRELOAD", "DYLD_INSERT")
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH")


def find_viewer() -> str:
    """`SACBE_VIEWER`, else the one in the Maya module, else the one on `PATH`."""
    bundled = Path(__file__).resolve().parents[2] / "bin" / _PROGRAM
    if bundled.is_file() and not os.access(bundled, os.X_OK):
        bundled.chmod(0o755)  # Some unzippers drop the permission.
    found = os.environ.get("SACBE_VIEWER") or (str(bundled) if bundled.is_file() else shutil.which(_PROGRAM))
    if not found:
        raise Error(f"there is no viewer at {bundled} or on PATH; set SACBE_VIEWER to its path")
    return found


def outside_maya(environment: Mapping[str, str]) -> dict[str, str]:
    """Without Maya's libraries, which are older than the system's and break Vulkan drivers."""
    clean = {name: value for name, value in environment.items() if not name.upper().startswith(_MAYAS_VARIABLES)}
    maya = environment.get("MAYA_LOCATION")
    for name in [name for name in clean if maya and name.upper() in _SEARCH_PATHS]:
        folders = [it for it in clean[name].split(os.pathsep) if it and not Path(it).is_relative_to(str(maya))]
        clean[name] = os.pathsep.join(folders)
    return {name: value for name, value in clean.items() if value}


class Launch:
    """A viewer that is starting. It outlives Maya, and writes to a file, since nobody would empty a pipe."""

    def __init__(self, command: Sequence[str]) -> None:
        descriptor, self._log = tempfile.mkstemp(prefix="sacbe-viewer-", suffix=".log")
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=descriptor,
                stderr=descriptor,
                env=outside_maya(os.environ),
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as cause:
            raise Error(f"cannot start {command[0]}: {cause.strerror}") from cause
        finally:
            os.close(descriptor)

    def url(self) -> str | None:
        """`None` until it listens. Raises if it ended first."""
        has_ended = self.process.poll() is not None
        output = Path(self._log).read_text(encoding="utf-8", errors="replace")
        if has_ended:
            raise Error(f"the viewer ended with status {self.process.returncode}: {output.strip()[-1000:]}")
        listening = re.search(r"^listening on (ws://\S+)\r?\n", output, re.MULTILINE)
        return listening[1] if listening else None
