"""Supervises the separate mayapy and keeps the report up to date. It calls nothing in Maya."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import sacbe
from sacbe import Error

from .. import launcher
from . import text, worker
from .checks import CRASHED, FAILED, NOT_RUN, OK, Outcome

REPORT_NAME = "sacbe-self-test.txt"
#: Maya can take minutes to start, and Arnold to load.
SILENCE_LIMIT_SECS = 300.0
_EXIT_LIMIT_SECS = 10.0
_MOST_CRASHES = 5


def find_mayapy() -> str:
    folders = [Path(os.environ.get("MAYA_LOCATION") or sys.prefix, "bin"), Path(sys.executable).parent]
    for program in (folder / ("mayapy.exe" if sys.platform == "win32" else "mayapy") for folder in folders):
        if program.is_file():
            return str(program)
    raise Error(f"there is no mayapy in {folders[0]}; set MAYA_LOCATION to the folder that Maya is installed in")


class Run:
    def __init__(self, mayapy: str, report_file: Path) -> None:
        self.sections = list(worker.SECTIONS)
        self.outcomes: dict[str, Outcome] = {}
        self.is_running = True
        self._mayapy, self._report_file = mayapy, report_file
        self._folder = Path(tempfile.mkdtemp(prefix="sacbe-self-test-"))
        self._children: list[subprocess.Popen[bytes]] = []
        self._lines_read = self._crashes = 0
        try:
            self.write_report()
            self._start_viewer()
            self._start_worker()
        except Error:
            self._clean_up()
            raise

    @property
    def has_passed(self) -> bool:
        return not {FAILED, CRASHED, NOT_RUN} & text.tally(self.sections, self.outcomes).keys()

    @property
    def summary(self) -> str:
        counts = text.counts(self.sections, self.outcomes)
        return (
            f"the self-test {'passed' if self.has_passed else 'FAILED'} ({counts}). Its report is {self._report_file}"
        )

    def wait(self) -> None:
        try:
            while self.is_running:
                time.sleep(0.05)
                self.poll()
        finally:
            self.stop()

    def poll(self) -> None:
        """Never waits."""
        status = self._worker.poll()  # Before reading, so that no last line is missed.
        if self._read_outcomes():
            self._last_news = time.monotonic()
            self.write_report()
        pending = self._pending()
        is_silent = time.monotonic() - self._last_news > (SILENCE_LIMIT_SECS if pending else _EXIT_LIMIT_SECS)
        if status is None and not is_silent:
            return
        self._worker.kill()
        ending = "gave no answer in time" if status is None else f"ended with status {status}"
        if worker.START not in self.outcomes:
            output = (self._folder / "mayapy.log").read_text(errors="replace").strip()
            self.outcomes[worker.START] = Outcome(CRASHED, f"mayapy {ending}: {output.splitlines()[-1:]}")
        elif pending and self.outcomes[worker.START].status == OK:
            self.outcomes[worker.CHECKS[pending[0]].name] = Outcome(CRASHED, f"mayapy {ending}")
            self._crashes += 1
            if pending[1:] and self._crashes < _MOST_CRASHES:
                self.write_report()
                del self.outcomes[worker.START]
                self._start_worker()
                return
        self.stop()

    def stop(self) -> None:
        if self.is_running:
            self._clean_up()
            self.write_report()

    def _clean_up(self) -> None:
        self.is_running = False
        for child in self._children:
            child.kill()
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(1)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _pending(self) -> list[int]:
        return [index for index, check in enumerate(worker.CHECKS) if check.name not in self.outcomes]

    def _read_outcomes(self) -> bool:
        log = self._folder / worker.OUTCOMES
        lines = log.read_bytes().split(b"\n")[self._lines_read : -1] if log.exists() else []
        self._lines_read += len(lines)
        self.outcomes.update({name: Outcome(status, found) for name, status, found in map(json.loads, lines)})
        return bool(lines)

    def write_report(self) -> None:
        try:
            self._report_file.write_text(text.report(self.sections, self.outcomes, self.is_running), encoding="utf-8")
        except OSError as cause:
            self._clean_up()
            raise Error(f"cannot write {self._report_file}: {cause.strerror}") from cause

    def _start_viewer(self) -> None:
        """Here and not in the worker, whose crash would leave it running."""
        try:
            command = [launcher.find_viewer(), "view", "--headless", "--port", "0"]
            self._start(command, worker.VIEWER_LOG, launcher.outside_maya(os.environ))
        except Error as cause:
            (self._folder / worker.VIEWER_LOG).write_text(str(cause), encoding="utf-8")

    def _start_worker(self) -> None:
        packages = [str(Path(__file__).parents[2]), str(Path(sacbe.__file__).parents[1])]
        environment = {
            **{name: value for name, value in os.environ.items() if name != "MAYA_PROJECT"},
            **dict.fromkeys(("MAYA_APP_DIR", "TMPDIR", "TEMP", "TMP"), str(self._folder)),
            **dict.fromkeys(("MAYA_SKIP_USERSETUP_PY", "MAYA_DISABLE_CER", "MAYA_DISABLE_CIP"), "1"),
            "PYTHONPATH": os.pathsep.join(filter(None, [*packages, os.environ.get("PYTHONPATH")])),
        }
        command = [self._mayapy, "-m", worker.__name__, str(self._folder), str(self._pending()[0])]
        self._worker = self._start(command, "mayapy.log", environment)
        self._last_news = time.monotonic()

    def _start(self, command: list[str], log: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        try:
            with (self._folder / log).open("wb") as output:
                child = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=environment,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as cause:
            raise Error(f"cannot start {command[0]}: {cause.strerror}") from cause
        self._children.append(child)
        return child
